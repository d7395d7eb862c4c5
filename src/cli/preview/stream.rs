//! An answer of many messages, each sent as soon as it is known.
//!
//! A message is the lengths of its JSON and of its pixels, as little-endian `u32`s, and then both.

use std::collections::HashMap;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use serde_json::{Value as Json, json};
use tiny_http::Request;

use super::guard;
use crate::bake::batch::contain;
use crate::diagnostic::{ErrorKind, Result};

pub struct Stream {
    socket: Mutex<Box<dyn Write + Send>>,
    is_unwanted: Arc<AtomicBool>,
}

/// The latest stream of each lane, such as one tab's stage. It makes the one before unwanted.
#[derive(Default)]
pub struct Lanes(Mutex<HashMap<String, Weak<AtomicBool>>>);

impl Lanes {
    /// Answers `request` with what `work` sends, and then with its error, if any.
    pub fn answer(&self, request: Request, lane: &str, work: impl FnOnce(&Stream) -> Result<()>) {
        // tiny_http's own streaming holds small messages back.
        let stream = Stream { socket: request.into_writer().into(), is_unwanted: self.enter(lane) };
        let headers = guard::HEADERS.map(|(name, value)| format!("{name}: {value}\r\n")).concat();
        let kind = "Content-Type: application/octet-stream\r\nTransfer-Encoding: chunked";
        stream.write(&[format!("HTTP/1.1 200 OK\r\n{headers}{kind}\r\n\r\n").as_bytes()]);
        if let Err(error) = contain(|| work(&stream))
            && error.kind != ErrorKind::Cancelled
        {
            stream.send(json!({ "is": "error", "text": error.to_string() }), &[]);
        }
        stream.write(&[b"0\r\n\r\n"]);
    }

    fn enter(&self, lane: &str) -> Arc<AtomicBool> {
        let (mut lanes, is_unwanted) = (self.0.lock().unwrap(), Arc::default());
        lanes.retain(|_, stream| stream.strong_count() > 0);
        if let Some(earlier) =
            lanes.insert(lane.into(), Arc::downgrade(&is_unwanted)).and_then(|it| it.upgrade())
        {
            earlier.store(true, Ordering::Relaxed);
        }
        is_unwanted
    }
}

impl Stream {
    pub fn send(&self, message: Json, pixels: &[&[u8]]) {
        let (text, count) = (message.to_string(), pixels.iter().map(|it| it.len()).sum::<usize>());
        let lengths = [text.len(), count].map(|length| (length as u32).to_le_bytes()).concat();
        let chunk = format!("{:x}\r\n", lengths.len() + text.len() + count);
        self.write(&[&[chunk.as_bytes(), &lengths, text.as_bytes()], pixels, &[b"\r\n"]].concat());
    }

    /// Whether a newer request has replaced it, or the page has stopped listening.
    pub fn is_unwanted(&self) -> bool {
        self.is_unwanted.load(Ordering::Relaxed)
    }

    fn write(&self, parts: &[&[u8]]) {
        let mut socket = self.socket.lock().unwrap();
        if parts
            .iter()
            .try_for_each(|part| socket.write_all(part))
            .and_then(|()| socket.flush())
            .is_err()
        {
            self.is_unwanted.store(true, Ordering::Relaxed);
        }
    }
}
