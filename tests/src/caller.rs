//! Someone who makes requests of a running host, each with the same headers.

use std::net::SocketAddr;
use std::path::PathBuf;

use serde_json::Value;

use crate::{Connection, HttpClient, Response, Stream};

#[derive(Clone)]
enum Address {
    Tcp(SocketAddr),
    Unix(PathBuf),
}

/// Makes each request on a connection of its own.
#[derive(Clone)]
pub struct Caller {
    address: Address,
    headers: Vec<(String, String)>,
}

impl Caller {
    pub fn at(address: SocketAddr) -> Self {
        Self { address: Address::Tcp(address), headers: Vec::new() }
            .with("host", &address.to_string())
    }

    pub fn on_socket(path: PathBuf) -> Self {
        Self { address: Address::Unix(path), headers: Vec::new() }.with("host", "localhost")
    }

    /// The same caller with this header, in place of any of that name.
    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut caller = self.clone();
        caller.headers.retain(|(it, _)| !it.eq_ignore_ascii_case(name));
        caller.headers.push((name.to_owned(), value.to_owned()));
        caller
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.with("authorization", &format!("Bearer {token}"))
    }

    pub fn in_session(&self, key: &str) -> Self {
        self.with("paddock-session", key)
    }

    #[track_caller]
    pub fn connect(&self) -> Connection {
        let connection = match &self.address {
            Address::Tcp(address) => Connection::tcp(*address),
            Address::Unix(path) => Connection::unix(path),
        };
        connection.expect("the host is listening")
    }

    /// A request's line and headers, with the empty line after them.
    pub fn head(&self, method: &str, path: &str) -> String {
        let headers = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n"));
        format!("{method} {path} HTTP/1.1\r\n{}\r\n", headers.collect::<String>())
    }

    /// A whole request, as it is sent.
    pub fn request(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
        let sized = self.with("content-length", &body.as_ref().len().to_string());
        [sized.head(method, path).as_bytes(), body.as_ref()].concat()
    }

    /// Sends a request, and leaves its response to be read.
    #[track_caller]
    pub fn begin(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Connection {
        let mut connection = self.connect();
        connection.write(self.request(method, path, body));
        connection
    }

    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Response {
        self.begin(method, path, body).response()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Response {
        self.send("GET", path, "")
    }

    /// With no body.
    #[track_caller]
    pub fn post(&self, path: &str) -> Response {
        self.send("POST", path, "")
    }

    /// Sends `POST /api/tools/<tool>`.
    #[track_caller]
    pub fn begin_call(&self, tool: &str, arguments: Value) -> Connection {
        self.begin("POST", &format!("/api/tools/{tool}"), arguments.to_string())
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Response {
        self.begin_call(tool, arguments).response()
    }

    /// The text of a call with no arguments.
    #[track_caller]
    pub fn ask(&self, tool: &str) -> String {
        self.call(tool, serde_json::json!({})).output()
    }

    /// `/api/events`, which hears everything from when this returns.
    #[track_caller]
    pub fn events(&self) -> Stream {
        let stream = self.begin("GET", "/api/events", "").stream();
        stream.response.expect(200);
        stream
    }

    /// One binding's entry in `/api/services`, or null.
    #[track_caller]
    pub fn status(&self, binding: &str) -> Value {
        let status = self.get("/api/services").json();
        let mut bindings = status["bindings"].as_array().into_iter().flatten();
        bindings.find(|it| it["name"] == binding).cloned().unwrap_or_default()
    }

    /// An MCP client of this revision, after its greeting.
    #[track_caller]
    pub fn mcp(&self, revision: &str) -> HttpClient {
        HttpClient::greeted(self, revision, serde_json::json!({}))
    }
}
