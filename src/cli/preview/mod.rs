//! `preview`: an editor for recipes, served on loopback.
//!
//! The page owns what is not saved, and each request brings it along as a [`draft`]. So the server
//! keeps nothing but caches, and each request has a thread that waits for no other's bake.
//!
//! | Request | Module |
//! |---|---|
//! | The values and pictures of a draft | [`show`], with [`describe`] and [`picture`] |
//! | Writing it, and dropped pictures | [`save`], with [`rewrite`] |
//! | Making the files | [`bake`] |
//! | What there is to open | [`catalog`], [`thumbnail`] |

mod bake;
mod catalog;
mod describe;
mod draft;
mod folders;
mod guard;
mod meter;
mod picture;
mod rewrite;
mod routes;
mod save;
mod show;
mod stream;
mod thumbnail;
mod tree;
mod workspace;

use std::convert::Infallible;
use std::io::IsTerminal;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use tiny_http::Server;

use self::guard::Secret;
use self::routes::Routes;
use self::thumbnail::Thumbnails;
use self::workspace::Workspace;
use super::args::Preview;
use super::print;
use crate::bake::batch::DEFAULT_FOLDER;
use crate::diagnostic::{Diagnostic, Result};
use crate::load::Library;

const USUAL_PORT: u16 = 7878;

pub fn serve(arguments: Preview) -> Result<Infallible> {
    // A file that is broken can be mended while the page is open. A mistyped name cannot.
    let is_missing = |path: &&PathBuf| !path.exists() && *path != DEFAULT_FOLDER;
    for path in arguments.work.paths.iter().filter(is_missing) {
        Library::new().first_job(path, &[])?;
    }
    let server = listen(arguments.port)
        .map_err(|error| Diagnostic::error(format!("cannot listen on 127.0.0.1: {error}")))?;
    let (secret, thumbnails) = (Secret::new()?, Thumbnails::new(arguments.work.threads())?);
    let url = format!("http://{}/{secret}/", server.server_addr());
    let (workspace, changes) = Workspace::new(arguments)?;
    let (baker, lanes) = Default::default();
    let routes = Arc::new(Routes { workspace, secret, thumbnails, baker, lanes });

    print::message(&format!("preview at {url} (Ctrl+C stops)"));
    if !std::io::stdout().is_terminal() {
        print::output(&format!("{url}\n"))?;
    }
    let shared = routes.clone();
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let routes = shared.clone();
            thread::spawn(move || routes.respond(request));
        }
    });
    routes.workspace.follow_changes(changes)
}

fn listen(port: Option<u16>) -> Result<Server, Box<dyn std::error::Error + Send + Sync>> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
    // Connections inherit this. Without it a body waits 40 ms for its header to be acknowledged.
    socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
    Server::from_listener(listener, None)
}
