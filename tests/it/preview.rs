//! Who the preview's server answers. tests/browser drives its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use crate::common::{Project, Running, small_project, small_recipe};

struct Server {
    _running: Running,
    /// As in `127.0.0.1:1234`.
    host: String,
    secret: String,
}

impl Server {
    fn start(project: &Project) -> Self {
        Self::start_on(project, &[])
    }

    fn start_on(project: &Project, paths: &[&str]) -> Self {
        let mut command = project.command(&[&["preview", "--port", "0"], paths].concat());
        let mut running =
            Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let url = BufReader::new(running.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, secret) = url["http://".len()..].trim_end_matches('/').split_once('/').unwrap();
        assert!(host.starts_with("127.0.0.1:"));
        Self { _running: running, host: host.into(), secret: secret.into() }
    }

    /// The whole response. `HOST` and `SECRET` stand for the server's own.
    fn ask(&self, request: &str, headers: &str, body: &str) -> String {
        let request = request.replace("SECRET", &self.secret);
        let headers = headers.replace("HOST", &self.host).replace('\n', "\r\n");
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let end = format!("Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(format!("{request} HTTP/1.1\r\n{headers}\r\n{end}").as_bytes()).unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        String::from_utf8_lossy(&response).into()
    }
}

fn status(response: &str) -> &str {
    response.split(' ').nth(1).unwrap()
}

#[test]
fn other_sites_can_neither_read_nor_write() {
    let project = Project::new();
    let server = Server::start(&project);
    let new = |name| format!(r#"{{ "draft": {{ "file": "{name}" }} }}"#);
    for headers in [
        "Host: other.example\nOrigin: http://other.example",
        "Host: localhost.other.example:80",
        "Host: HOST\nOrigin: http://other.example",
        "Host: HOST\nOrigin: http://127.0.0.1:1",
        "Host: HOST\nOrigin: null",
        "Host: HOST\nSec-Fetch-Site: cross-site",
        "Host: HOST\nSec-Fetch-Site: same-site",
    ] {
        assert_eq!(status(&server.ask("GET /SECRET/listing/0", headers, "")), "403", "{headers}");
        assert_eq!(status(&server.ask("POST /SECRET/save", headers, &new("fire-flow"))), "403");
    }

    let page = server.ask("GET /SECRET/", "Host: HOST", "");
    assert!(page.contains("frame-ancestors 'none'") && !page.contains("Access-Control"));
    let ours = "Host: HOST\nOrigin: http://HOST";
    assert_eq!(status(&server.ask("POST /SECRET/save", ours, "not JSON")), "400");
    assert_eq!(status(&server.ask("POST /SECRET/save", ours, &new("fire-distort"))), "200");
    assert!(project.exists("recipes/fire-distort.toml"));
    assert!(!project.exists("recipes/fire-flow.toml"));
}

#[test]
fn every_request_needs_this_runs_secret() {
    let project = Project::new();
    let (server, other) = (Server::start(&project), Server::start(&project));
    let (ours, new) = ("Host: HOST\nOrigin: http://HOST", r#"{ "draft": { "file": "ramp" } }"#);
    for prefix in [
        String::new(),
        "/".into(),
        format!("/{}", other.secret),
        format!("/{}", &server.secret[..31]),
    ] {
        for path in ["", "preview/main.js", "schema", "listing/0", "thumbnail/ramp"] {
            assert_eq!(status(&server.ask(&format!("GET {prefix}/{path}"), ours, "")), "403");
        }
        for path in ["save", "files", "show/a", "bake/a", "drop/ramp/a.png"] {
            assert_eq!(status(&server.ask(&format!("POST {prefix}/{path}"), ours, new)), "403");
        }
    }
    assert!(!project.exists("recipes") && !project.exists("out"));
}

#[test]
fn only_the_folders_that_are_named_are_reached() {
    let project = small_project();
    project.write("recipes/a.toml", small_recipe("")).write("private/b.toml", small_recipe(""));
    let server = Server::start_on(&project, &["recipes"]);
    let post = |path: &str, body: &str| {
        server.ask(&format!("POST /SECRET/{path}"), "Host: HOST\nOrigin: http://HOST", body)
    };
    let edit = |file: &str, key: &str, value: &str| {
        format!(
            r#"{{ "draft": {{ "file": "{file}", "edits": [{{ "key": ["{key}"], "value": {value} }}] }} }}"#
        )
    };
    for refused in [
        edit("private/b.toml", "seed", "1"),
        edit("recipes/a.toml", "extends", r#""../private/b.toml""#),
    ] {
        assert!(post("save", &refused).contains("outside the folders"), "{refused}");
    }
    assert!(post("bake/a", r#"{ "file": "private/b.toml" }"#).contains("outside the folders"));
    assert!(!post("files", "{}").contains("private"));
    assert!(post("save", &edit("recipes/a.toml", "seed", "1")).contains(r#""seed":1"#));
}

#[test]
fn no_file_on_disk_is_served() {
    let project = small_project();
    project.write("recipes/a.toml", small_recipe("")).write("notes.html", "private");
    let server = Server::start(&project);
    for path in [
        "notes.html",
        "../notes.html",
        "recipes/a.toml",
        "thumbnail/fx.shader",
        "file/notes.html",
        "preview/../../Cargo.toml",
    ] {
        assert_eq!(
            status(&server.ask(&format!("GET /SECRET/{path}"), "Host: HOST", "")),
            "404",
            "{path}"
        );
    }
}

#[test]
fn a_mistyped_path_ends_the_preview_at_once() {
    Project::new().run(&["preview", "fire-distrot"]).fails("fire-distort");
}
