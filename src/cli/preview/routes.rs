//! The server's addresses, all below the secret.

use std::io::{Cursor, Read};
use std::path::Path;

use include_dir::{Dir, include_dir};
use percent_encoding::percent_decode_str;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tiny_http::{Header, Method, Request, Response};

use super::bake::Baker;
use super::draft::Draft;
use super::guard::{self, Secret};
use super::show::Show;
use super::stream::{Lanes, Stream};
use super::thumbnail::Thumbnails;
use super::workspace::Workspace;
use super::{catalog, picture, save};
use crate::bake::batch::contain;
use crate::cli::PLAYER;
use crate::diagnostic::{Diagnostic, Result};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/preview");

const MAX_JSON_BYTES: u64 = 4 << 20;
const MAX_DROPPED_BYTES: u64 = 256 << 20;
const FORBIDDEN: &str = "Open the whole address that `flipbake preview` printed.\n";
const TEXT: &str = "text/plain; charset=utf-8";

pub struct Routes {
    pub workspace: Workspace,
    pub secret: Secret,
    pub thumbnails: Thumbnails,
    pub baker: Baker,
    pub lanes: Lanes,
}

/// A content type and a body, or an HTTP status.
type Answer = Result<(&'static str, Vec<u8>), u16>;

impl Routes {
    pub fn respond(&self, mut request: Request) {
        let url = request.url().to_owned();
        let Some(path) =
            self.secret.path_within(&url).filter(|path| guard::admits(&request, path.is_empty()))
        else {
            return reply(request, Err(403));
        };
        let parts: Vec<_> =
            path.split('/').map(|part| percent_decode_str(part).decode_utf8_lossy()).collect();
        let parts: Vec<_> = parts.iter().map(AsRef::as_ref).collect();
        let workspace = &self.workspace;
        let answer = match (request.method(), &parts[..]) {
            (Method::Get, _) => self.get(&parts).ok_or(404),
            (Method::Post, ["show", lane]) => {
                return self.stream(request, lane, |it: Show, to| it.answer(workspace, to));
            }
            (Method::Post, ["glimpse", lane]) => {
                return self.stream(request, lane, |it: Show, to| it.glimpse(workspace, to));
            }
            (Method::Post, ["bake", lane]) => {
                return self.stream(request, lane, |it, to| self.baker.bake(&it, workspace, to));
            }
            (Method::Post, ["save"]) => {
                read(&mut request).and_then(|it| outcome(|| save::save(it, workspace)))
            }
            (Method::Post, ["files"]) => {
                read(&mut request).and_then(|it| as_json(catalog::files(&it, workspace)))
            }
            (Method::Post, ["drop", recipe, name]) => {
                outcome(|| self.take_drop(&mut request, recipe, name))
            }
            _ => Err(405),
        };
        reply(request, answer);
    }

    fn get(&self, parts: &[&str]) -> Option<(&'static str, Vec<u8>)> {
        Some(match parts {
            [""] => asset(&PAGE, "index.html")?,
            ["preview", path @ ..] => asset(&PAGE, &path.join("/"))?,
            ["player", name] => asset(&PLAYER, name)?,
            ["schema"] => as_json(crate::recipe::schema()).ok()?,
            ["listing", seen] => {
                as_json(catalog::listing(&self.workspace, seen.parse().ok()?)).ok()?
            }
            ["thumbnail", name] => ("image/gif", self.thumbnails.get(name)?),
            ["texture", digest] => {
                ("image/png", picture::texture(&self.workspace.library(), digest)?)
            }
            ["file", path] => {
                ("application/octet-stream", self.baker.file(Path::new(path), &self.workspace)?)
            }
            _ => return None,
        })
    }

    fn stream<T: DeserializeOwned>(
        &self,
        mut request: Request,
        lane: &str,
        work: impl FnOnce(T, &Stream) -> Result<()>,
    ) {
        match read(&mut request) {
            Ok(asked) => self.lanes.answer(request, lane, |stream| work(asked, stream)),
            Err(status) => reply(request, Err(status)),
        }
    }

    fn take_drop(&self, request: &mut Request, recipe: &str, name: &str) -> Result<String> {
        let mut bytes = Vec::new();
        let is_whole = request.as_reader().take(MAX_DROPPED_BYTES).read_to_end(&mut bytes).is_ok();
        if !is_whole || request.body_length() != Some(bytes.len()) {
            let limit = MAX_DROPPED_BYTES >> 20;
            return Err(Diagnostic::error(format!(
                "`{name}` is cut short, or over the limit of {limit} MiB"
            )));
        }
        save::keep_picture(
            &Draft { file: recipe.into(), ..Draft::default() },
            name,
            &bytes,
            &self.workspace,
        )
    }
}

fn read<T: DeserializeOwned>(request: &mut Request) -> Result<T, u16> {
    let mut bytes = Vec::new();
    request.as_reader().take(MAX_JSON_BYTES).read_to_end(&mut bytes).or(Err(400u16))?;
    serde_json::from_slice(&bytes).or(Err(400))
}

fn as_json(value: impl Serialize) -> Answer {
    Ok(("application/json", serde_json::to_vec(&value).or(Err(500u16))?))
}

/// The result, or `{ error }`.
fn outcome<T: Serialize>(work: impl FnOnce() -> Result<T>) -> Answer {
    contain(work).map_or_else(|error| as_json(json!({ "error": error.to_string() })), as_json)
}

fn reply(request: Request, answer: Answer) {
    let (status, (kind, body)) = match answer {
        Ok(content) => (200, content),
        Err(403) => (403, (TEXT, FORBIDDEN.into())),
        Err(status) => (status, (TEXT, Vec::new())),
    };
    let headers = (guard::HEADERS.into_iter().chain([("Content-Type", kind)]))
        .filter_map(|(name, value)| Header::from_bytes(name, value).ok())
        .collect();
    let length = Some(body.len());
    let response = Response::new(status.into(), headers, Cursor::new(body), length, None);
    // The browser may have stopped listening.
    let _ = request.respond(response.with_chunked_threshold(usize::MAX));
}

fn asset(folder: &Dir, name: &str) -> Option<(&'static str, Vec<u8>)> {
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some((kind, folder.get_file(name)?.contents().into()))
}
