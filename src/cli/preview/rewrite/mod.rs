//! Changes keys in a recipe's text, and leaves all else in it as it was.
//!
//! No comment is lost, and each hint, a statement that is commented out, still works when it is
//! uncommented. So it works on lines: a tree would move comments along with the table below them.

mod inline;
mod statement;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde_json::Value as Json;
use toml_edit::Key;

use self::statement::{Statement, statements};

/// The tables whose entries the user names. Each entry gets a heading.
const NAMED_TABLES: [&str; 5] = ["layers", "variants", "children", "sub_emitters", "emitters"];

pub struct Text {
    text: String,
    line_end: &'static str,
}

/// TOML tells 1 from 1.0, and neither a recipe nor the page does.
pub fn is_same(one: &Json, other: &Json) -> bool {
    match (one, other) {
        (Json::Number(one), Json::Number(other)) => one.as_f64() == other.as_f64(),
        (Json::Array(one), Json::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        (Json::Object(one), Json::Object(other)) => {
            let is_in_other = |(key, value)| other.get(key).is_some_and(|it| is_same(value, it));
            one.len() == other.len() && one.iter().all(is_in_other)
        }
        _ => one == other,
    }
}

impl Text {
    /// `text` must be TOML.
    pub fn new(text: &str) -> Self {
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let missing = if text.is_empty() || text.ends_with('\n') { "" } else { line_end };
        Self { text: format!("{text}{missing}"), line_end }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// `old` is the value that the text gives now.
    pub fn set(&mut self, key: &[String], old: Option<&Json>, new: &Json) {
        if old.is_some_and(|old| is_same(old, new)) {
            return;
        }
        let live = self.live();
        if let Some(pair) = live.iter().find(|it| !it.is_heading() && key.starts_with(&it.key)) {
            return self.change_pair(pair, key, Some(new));
        }
        let has_heading = |key: &[String]| live.iter().any(|it| it.is_heading() && it.key == key);
        match (old, new) {
            (Some(Json::Object(old)), Json::Object(new)) if !new.is_empty() => {
                let gone = old.keys().filter(|name| !new.contains_key(*name));
                gone.for_each(|name| self.remove(&below(key, name)));
                new.iter().for_each(|(name, new)| self.set(&below(key, name), old.get(name), new));
            }
            (Some(Json::Array(old)), Json::Array(new))
                if has_heading(&below(key, 0)) && is_list_of_tables(new) =>
            {
                self.set_tables(key, old.clone(), new);
            }
            _ => {
                self.remove(key);
                self.insert(key, new);
            }
        }
    }

    /// A line with a comment becomes a hint.
    pub fn remove(&mut self, key: &[String]) {
        let all = statements(&self.text);
        let holds_hint = |heading: &Statement| {
            all.iter().any(|it| it.table() == heading.key && (it.is_hint || it.has_remark))
        };
        for statement in all.iter().rev().filter(|it| !it.is_hint) {
            if !statement.key.starts_with(key) {
                if !statement.is_heading() && key.starts_with(&statement.key) {
                    self.change_pair(statement, key, None);
                }
            } else if statement.has_remark || statement.is_heading() && holds_hint(statement) {
                self.comment_out(statement);
            } else {
                self.delete(statement);
            }
        }
    }

    fn live(&self) -> Vec<Statement> {
        statements(&self.text).into_iter().filter(|it| !it.is_hint).collect()
    }

    fn splice(&mut self, range: Range<usize>, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\n', self.line_end);
        self.text.replace_range(range, &text);
    }

    fn comment_out(&mut self, Statement { lines, .. }: &Statement) {
        let each = self.text[lines.clone()].split_inclusive('\n');
        self.splice(lines.clone(), &each.map(|line| format!("# {line}")).collect::<String>());
    }

    fn uncomment(&mut self, hint: &Statement) {
        let mark =
            hint.lines.start + self.text[hint.lines.start..hint.start].find('#').unwrap_or(0);
        self.splice(mark..hint.start, "");
    }

    /// A heading takes the empty line above it along.
    fn delete(&mut self, statement: &Statement) {
        let Range { start, end } = statement.lines;
        let has_gap =
            statement.is_heading() && self.text[..start].ends_with(&self.line_end.repeat(2));
        self.splice(start - if has_gap { self.line_end.len() } else { 0 }..end, "");
    }

    fn change_pair(&mut self, pair: &Statement, key: &[String], new: Option<&Json>) {
        let (range, within) = (pair.value.clone().unwrap_or_default(), &key[pair.key.len()..]);
        let mut value = self.text[range.clone()].parse().unwrap_or_else(|_| "".into());
        match new {
            Some(_) => inline::change(&mut value, within, new),
            None if inline::is_emptied(&mut value, within) => return self.remove(&pair.key),
            None => {}
        }
        self.splice(range, value.to_string().trim());
    }

    /// For `[[heading]]` tables. The one that has gone is the first that differs.
    fn set_tables(&mut self, key: &[String], mut old: Vec<Json>, new: &[Json]) {
        while old.len() > new.len() {
            let gone = old.iter().zip(new).take_while(|(old, new)| is_same(old, new)).count();
            old.remove(gone);
            self.remove(&below(key, gone));
        }
        for (index, table) in new.iter().enumerate() {
            let entry = below(key, index);
            if index >= old.len() {
                self.add_heading(&entry, &format!("[[{}]]", dotted(key)));
            }
            let old = old.get(index).and_then(Json::as_object).cloned().unwrap_or_default();
            let gone = old.keys().filter(|name| table.get(name).is_none());
            gone.for_each(|name| self.remove(&below(&entry, name)));
            for (name, value) in table.as_object().into_iter().flatten() {
                self.set(&below(&entry, name), old.get(name), value);
            }
        }
    }

    /// For a key that the text does not give.
    fn insert(&mut self, key: &[String], value: &Json) {
        let all = statements(&self.text);
        let headings = all.iter().filter(|it| it.is_heading() && !it.is_hint);
        let holders = headings.filter(|it| it.key.len() < key.len() && key.starts_with(&it.key));
        let table = &key[..holders.map(|it| it.key.len()).max().unwrap_or(0)];

        let is_hint_for =
            |it: &&Statement| it.is_hint && !it.is_heading() && key.starts_with(&it.key);
        if let Some(hint) = all.iter().filter(is_hint_for).find(|it| it.table() == table) {
            let nested = key[hint.key.len()..].iter().rev();
            let value =
                nested.fold(value.clone(), |value, name| serde_json::json!({ name: value }));
            self.splice(
                hint.value.clone().unwrap_or_default(),
                &inline::written(&value).to_string(),
            );
            return self.uncomment(hint);
        }

        let depth = heading_depth(key, value.is_object(), &all).filter(|&it| it > table.len());
        match (value, depth) {
            (Json::Array(tables), _) if key.len() == 1 && is_list_of_tables(tables) => {
                self.set_tables(key, Vec::new(), tables);
            }
            (_, Some(depth)) => {
                self.add_heading(&key[..depth], &format!("[{}]", dotted(&key[..depth])));
                match value.as_object().filter(|_| depth == key.len()) {
                    Some(entries) => {
                        entries.iter().for_each(|(name, it)| self.insert(&below(key, name), it))
                    }
                    None => self.insert(key, value),
                }
            }
            (_, None) => {
                let in_table = all.iter().filter(|it| it.table() == table && !it.is_hint);
                let first_heading = all.iter().find(|it| it.is_heading()).map(|it| it.lines.start);
                let at = in_table.map(|it| it.lines.end).max().or(first_heading);
                let at = at.unwrap_or(self.text.len());
                let line =
                    format!("{} = {}\n", dotted(&key[table.len()..]), inline::written(value));
                self.splice(at..at, &line);
            }
        }
    }

    /// In its hint's place, after its siblings, or at the end: it must take no line from another table.
    fn add_heading(&mut self, key: &[String], heading: &str) {
        let all = statements(&self.text);
        let takes_no_pair =
            |at: usize| all[at..].iter().find(|it| !it.is_hint).is_none_or(Statement::is_heading);
        let hint = all.iter().position(|it| it.is_hint && it.is_heading() && it.key == key);
        if let Some(at) = hint.filter(|&at| takes_no_pair(at)) {
            return self.uncomment(&all[at]);
        }
        let parent = &key[..key.len() - 1];
        let last = all.iter().rposition(|it| !parent.is_empty() && it.table().starts_with(parent));
        let last = last.filter(|&at| at + 1 < all.len() && takes_no_pair(at + 1));
        let end = last.map_or(self.text.len(), |at| all[at].lines.end);
        self.splice(end..end, &format!("\n{heading}\n"));
    }
}

/// How many parts of `key` should be a heading, if any can be.
fn heading_depth(key: &[String], is_table: bool, all: &[Statement]) -> Option<usize> {
    let is_usual = |depth: usize| {
        let is_named = depth >= 2 && NAMED_TABLES.contains(&&*key[depth - 2]);
        is_named || depth == 1 && (key.len() == 1 || !NAMED_TABLES.contains(&&*key[0]))
    };
    let within = |depth: usize| all.iter().filter(move |it| it.key.starts_with(&key[..depth]));
    // TOML lets either headings or dotted keys define a table, and never both.
    let has_headings = |depth| within(depth).any(Statement::is_heading);
    let is_dotted = |depth| within(depth).any(|it| it.heading_parts < depth);
    let deepest = key.len().saturating_sub(usize::from(!is_table));
    (1..=deepest).rev().find(|&depth| (is_usual(depth) || has_headings(depth)) && !is_dotted(depth))
}

fn is_list_of_tables(items: &[Json]) -> bool {
    !items.is_empty() && items.iter().all(Json::is_object)
}

fn below(key: &[String], name: impl ToString) -> Vec<String> {
    [key, &[name.to_string()]].concat()
}

pub fn dotted(key: &[String]) -> String {
    key.iter().map(|part| Key::new(part).to_string()).collect::<Vec<_>>().join(".")
}
