//! An export with each tab in a file of its own, where it can be edited.

use std::collections::BTreeMap;

use super::Document;
use super::document::Feed;
use super::pass::Passes;
use crate::frontends::Generated;

/// `None` for a plain file, which is already text.
pub fn tabs_as_files(document: &Document, passes: &Passes) -> Option<Generated> {
    let (mut export, mut library) = (document.export.clone()?, Vec::<(String, String)>::new());
    for (index, pass) in export["renderpass"].as_array_mut()?.iter_mut().enumerate() {
        let title = pass["name"].as_str().filter(|it| !it.is_empty()).or(pass["type"].as_str())?;
        let stem: String = title.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
        let mut file = format!("{stem}.glsl");
        if stem.is_empty() || library.iter().any(|(other, _)| other.eq_ignore_ascii_case(&file)) {
            file = format!("{stem}_{index}.glsl");
        }
        let code = std::mem::replace(&mut pass["code"], format!("#include \"{file}\"").into());
        library.push((file, code.as_str()?.to_owned()));
    }
    let links = passes.channels().filter_map(|channel| match &channel.input.feed {
        Feed::Media(path) => Some((path.clone(), channel.media.first()?.clone())),
        _ => None,
    });
    let (text, links) = (format!("{export:#}\n"), BTreeMap::from_iter(links));
    Some(Generated { extension: "json", text, links, library })
}
