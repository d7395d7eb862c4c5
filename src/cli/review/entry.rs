//! One name on the page, with its flipbook in each folder.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;

use super::contents::Contents;
use super::folder::Flipbook;
use super::strip::{Strip, shrunk};
use crate::cli::print::counted;
use crate::diagnostic::{Diagnostic, Result};
use crate::scene::Map;

/// The most pixels on a page, and in one entry, with all maps and frames. Past these, flipbooks are
/// shown smaller.
const PAGE_PIXELS: u64 = 1 << 28;
const ENTRY_PIXELS: u64 = 1 << 27;

/// In the page's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Changed,
    New,
    Removed,
    Same,
}

pub struct Entry {
    pub name: String,
    /// `None` where there is no other folder.
    pub status: Option<Status>,
    /// The older first. One that is the same is there once.
    pub versions: Vec<Version>,
    /// How many times smaller it is shown.
    pub shrink: u32,
}

pub struct Version {
    pub flipbook: Flipbook,
    pub strips: Result<BTreeMap<Map, Strip>>,
}

impl Entry {
    pub fn all(
        mut before: Option<BTreeMap<String, Flipbook>>,
        mut after: BTreeMap<String, Flipbook>,
    ) -> Vec<Self> {
        let is_compared = before.is_some();
        let names: BTreeSet<_> =
            before.iter().flatten().chain(&after).map(|it| it.0.clone()).collect();
        let pair =
            |name| (before.as_mut().and_then(|all| all.remove(&name)), after.remove(&name), name);
        let pairs: Vec<_> = names.into_iter().map(pair).collect();
        let mut entries: Vec<_> = pairs
            .into_par_iter()
            .map(|(before, after, name)| Self::new(name, before, after, is_compared))
            .collect();
        fit(&mut entries);
        entries.par_iter_mut().with_max_len(1).for_each(Self::decode);
        entries.sort_by_key(|entry| entry.status);
        entries
    }

    fn new(
        name: String,
        before: Option<Flipbook>,
        after: Option<Flipbook>,
        is_compared: bool,
    ) -> Self {
        let status = match (&before, &after) {
            (None, _) => Status::New,
            (_, None) => Status::Removed,
            (Some(before), Some(after)) => match (&before.contents, &after.contents) {
                (Ok(before), Ok(after)) if before.has_the_files_of(after) => Status::Same,
                _ => Status::Changed,
            },
        };
        let flipbooks = before.filter(|_| status != Status::Same).into_iter().chain(after);
        let versions = flipbooks.map(|flipbook| Version { flipbook, strips: Ok(BTreeMap::new()) });
        Self {
            name,
            status: is_compared.then_some(status),
            versions: versions.collect(),
            shrink: 1,
        }
    }

    /// Files that differ may yet hold the same texels, as when an encoder has changed.
    fn decode(&mut self) {
        for Version { flipbook, strips } in &mut self.versions {
            *strips = flipbook.contents.as_ref().map_err(Clone::clone).and_then(|contents| {
                let strip = |(&map, _)| Ok((map, Strip::of(contents, map, self.shrink)?));
                contents.maps.par_iter().map(strip).collect::<Vec<_>>().into_iter().collect()
            });
        }
        if matches!(&self.versions[..], [before, after] if before.is_same_as(after)) {
            self.versions.remove(0);
            self.status = Some(Status::Same);
        }
    }

    fn pixels(&self, shrink: u32) -> u64 {
        let pixels = |it: &Contents| {
            let [width, height] = shrunk(it.size, shrink).map(u64::from);
            width * height * (it.frames() * it.maps.len()) as u64
        };
        self.versions.iter().flat_map(|version| &version.flipbook.contents).map(pixels).sum()
    }

    pub fn faults(&self) -> impl Iterator<Item = &Diagnostic> {
        self.versions.iter().filter_map(|version| version.strips.as_ref().err())
    }
}

impl Version {
    /// `None` if it cannot be read.
    pub fn read(&self) -> Option<(&Contents, &BTreeMap<Map, Strip>)> {
        self.flipbook.contents.as_ref().ok().zip(self.strips.as_ref().ok())
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.read().zip(other.read()).is_some_and(|((own, own_strips), (other, strips))| {
            let digest = |strip: &Strip| strip.digest;
            own.is_laid_out_as(other)
                && own_strips.values().map(digest).eq(strips.values().map(digest))
        })
    }
}

/// Shrinks the largest entries until all fit. What has not changed gives way first.
fn fit(entries: &mut [Entry]) {
    for limit in
        std::iter::successors(Some(ENTRY_PIXELS), |limit| (*limit > 0).then(|| limit * 4 / 5))
    {
        for entry in entries.iter_mut() {
            let is_minor = entry.status == Some(Status::Same) && limit < ENTRY_PIXELS;
            let limit = if is_minor { limit / 16 } else { limit };
            while entry.pixels(entry.shrink) > limit.max(entry.pixels(u32::MAX)) {
                entry.shrink += 1;
            }
        }
        if entries.iter().map(|entry| entry.pixels(entry.shrink)).sum::<u64>() <= PAGE_PIXELS {
            return;
        }
    }
}

/// "12 flipbooks: 1 changed, 11 same".
pub fn summary(entries: &[Entry]) -> String {
    let count = |is: &dyn Fn(&Entry) -> bool| entries.iter().filter(|entry| is(entry)).count();
    let counts = [
        (count(&|it| it.status == Some(Status::Changed)), "changed"),
        (count(&|it| it.status == Some(Status::New)), "new"),
        (count(&|it| it.status == Some(Status::Removed)), "removed"),
        (count(&|it| it.status == Some(Status::Same)), "same"),
        (count(&|it| it.shrink > 1), "shown smaller to fit the page"),
    ];
    let counts =
        counts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!(", {count} {what}"));
    counted(entries.len(), "flipbook") + &counts.collect::<String>().replacen(',', ":", 1)
}
