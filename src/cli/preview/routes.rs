//! The server's few addresses. None of them names a file on disk.

use std::io::{Cursor, Read};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use tiny_http::{Header, Method, Request, Response};

use super::guard;
use super::mailbox::{Mailbox, Message};
use super::state::{Board, State};
use super::thumbnail::Thumbnails;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/preview");
static PLAYER: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/player");

const MAX_COMMAND_BYTES: u64 = 64 << 10;

pub struct Routes {
    pub board: Arc<Board>,
    pub mailbox: Arc<Mailbox>,
    pub thumbnails: Thumbnails,
}

/// A content type and a body, or an HTTP status.
type Answer = Result<(&'static str, Arc<[u8]>), u16>;

impl Routes {
    pub fn respond(&self, mut request: Request) {
        let (status, (kind, body)) = match self.answer(&mut request) {
            Ok(content) => (200, content),
            Err(status) => (status, ("text/plain", Arc::default())),
        };
        let headers = (guard::HEADERS.into_iter().chain([("Content-Type", kind)]))
            .filter_map(|(name, value)| Header::from_bytes(name, value).ok())
            .collect();
        let length = Some(body.len());
        let response = Response::new(status.into(), headers, Cursor::new(body), length, None);
        // The browser may have stopped listening.
        let _ = request.respond(response.with_chunked_threshold(usize::MAX));
    }

    fn answer(&self, request: &mut Request) -> Answer {
        if !guard::admits(request) {
            return Err(403);
        }
        let url = request.url().to_owned();
        let path = url.split('?').next().unwrap_or_default().trim_start_matches('/');
        match (request.method(), path.split_once('/').unwrap_or(("", path))) {
            (Method::Post, ("", "command")) => self.command(request),
            (Method::Get, (route, name)) => self.get(route, name).ok_or(404),
            _ => Err(405),
        }
    }

    fn command(&self, request: &mut Request) -> Answer {
        let command = serde_json::from_reader(request.as_reader().take(MAX_COMMAND_BYTES));
        self.mailbox.send(Message::Command(command.or(Err(400u16))?));
        Ok(("text/plain", Arc::default()))
    }

    fn get(&self, route: &str, name: &str) -> Option<(&'static str, Arc<[u8]>)> {
        Some(match route {
            "" => return page_file(&PAGE, if name.is_empty() { "index.html" } else { name }),
            "player" => return page_file(&PLAYER, name),
            "state" => ("application/json", self.board.after(name.parse().ok()?).into()),
            "thumbnail" => ("image/gif", self.thumbnails.get(name)?),
            "pixels" => {
                let id: u64 = name.parse().ok()?;
                let pixels = |state: &State| {
                    let mut pictures = state.still.iter().chain(&state.flipbook);
                    pictures.find(|picture| picture.id == id).map(|picture| picture.pixels.clone())
                };
                ("application/octet-stream", self.board.read(pixels)?)
            }
            _ => return None,
        })
    }
}

fn page_file(folder: &Dir, name: &str) -> Option<(&'static str, Arc<[u8]>)> {
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some((kind, folder.get_file(name)?.contents().into()))
}
