//! Keeps other users of the machine out, and other web pages.
//!
//! Anybody here can connect to loopback, and so can any page that the user has open.

use std::fmt;

use tiny_http::{Method, Request};

use crate::diagnostic::{Diagnostic, Result};

/// The first part of every address. Each run has its own, since another user could take over the
/// port between runs and hear it from a tab that is still open.
pub struct Secret(String);

impl Secret {
    pub fn new() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|error| Diagnostic::error(format!("cannot make a secret: {error}")))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// What follows the secret, less any query.
    pub fn path_within<'a>(&self, url: &'a str) -> Option<&'a str> {
        let (given, path) = url.split('?').next()?.strip_prefix('/')?.split_once('/')?;
        // Hashes are compared in constant time.
        (blake3::hash(given.as_bytes()) == blake3::hash(self.0.as_bytes())).then_some(path)
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Sent with every response. The page may load only from us, and nothing of ours may be framed by
/// or embedded in another.
pub const HEADERS: [(&str, &str); 6] = [
    ("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

/// Whether the request comes from our own page, or from the address bar.
pub fn admits(request: &Request, is_page: bool) -> bool {
    let header = |name: &'static str| {
        let found = request.headers().iter().find(|header| header.field.equiv(name));
        found.map(|header| header.value.as_str())
    };
    // A site that points its own name at loopback still sends that name. The port is free, so that
    // the page works through a tunnel.
    let Some(host) = header("Host") else { return false };
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    let is_loopback = matches!(name, "127.0.0.1" | "localhost");

    let is_our_origin = |origin: &str| origin.strip_prefix("http://") == Some(host);
    let is_allowed = if *request.method() == Method::Get {
        let is_our_site = matches!(header("Sec-Fetch-Site"), None | Some("same-origin" | "none"));
        // A link on another site may open the page, which gives that site nothing.
        header("Origin").is_none_or(is_our_origin) && (is_our_site || is_page)
    } else {
        header("Origin").is_some_and(is_our_origin)
    };
    is_loopback && is_allowed
}
