//! Reads and sets fields by the paths that Unity's overrides name them with.

use super::{MAX_DEPTH, Yaml};

/// An override cannot make a list longer than this.
const MAX_LIST: usize = 4096;

impl Yaml {
    /// The field at a property path, such as `m_Bursts.Array.data[0].time`.
    pub(super) fn property(&self, path: &str) -> Option<&Self> {
        let found = steps(path).try_fold(self, |field, step| match index(step) {
            Some(index) => field.children().nth(index),
            None => Some(field.get(step)),
        });
        found.filter(|field| field.is_present())
    }

    /// Sets the field at a property path, making room for it.
    pub(super) fn set(&mut self, path: &str, value: Self) {
        let mut field = self;
        for step in steps(path).take(MAX_DEPTH) {
            let at = if step == "size" && path.ends_with(".Array.size") {
                return field.resize(value.integer().unwrap_or(0).max(0) as usize);
            } else if let Some(index) = index(step) {
                field.resize(field.list_length().max(index.saturating_add(1)));
                index
            } else {
                field.entries.iter().position(|(key, _)| key == step).unwrap_or_else(|| {
                    field.entries.push((step.to_owned(), Self::default()));
                    field.entries.len() - 1
                })
            };
            let Some((_, inner)) = field.entries.get_mut(at) else { return };
            field = inner;
        }
        *field = value;
    }

    /// A list of bytes is written as one hexadecimal number.
    pub(super) fn byte_list(&self) -> Vec<u8> {
        let items = self.children().map(|item| item.integer().unwrap_or(0) as u8);
        self.bytes().into_iter().chain(items).collect()
    }

    fn list_length(&self) -> usize {
        self.entries.len() + self.text.len() / 2
    }

    /// As in Unity, a list grows by repeating its last item.
    fn resize(&mut self, length: usize) {
        let bytes = std::mem::take(&mut self.text);
        let bytes = Self::scalar(bytes).bytes().into_iter();
        self.entries.extend(bytes.map(|byte| (String::new(), Self::scalar(byte))));
        let last = self.entries.last().cloned().unwrap_or_default();
        self.entries.resize(length.min(MAX_LIST.max(self.entries.len())), last);
    }
}

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split('.').filter(|step| *step != "Array")
}

fn index(step: &str) -> Option<usize> {
    step.strip_prefix("data[")?.strip_suffix(']')?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Source;

    #[test]
    fn an_override_reaches_into_lists_and_lengthens_them() {
        let text = "m: {list: [{a: 1, b: 2}]}\nstreams: 000103";
        let mut fields = Yaml::parse(&Source::new("a.prefab", text), 0..text.len()).unwrap();
        fields.set("m.list.Array.data[1].a", Yaml::scalar(5));
        let second = fields.property("m.list.Array.data[1]").unwrap();
        assert_eq!([second.int("a", 0), second.int("b", 0)], [5, 2]);
        fields.set("m.list.Array.size", Yaml::scalar(1));
        assert!(fields.property("m.list.Array.data[1]").is_none());
        fields.set("streams.Array.data[3]", Yaml::scalar(34));
        assert_eq!(fields.get("streams").byte_list(), [0, 1, 3, 34]);
    }
}
