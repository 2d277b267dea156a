//! A binding's boundary: what passes through it and what is stopped.

mod files;
mod http;
mod isolation;
mod limits;
mod sockets;
mod whole_http;

use crate::prelude::*;

/// Calls a method of the probe that is bound as `A`.
#[track_caller]
fn attempt(client: &mut Client, method: &str, arguments: Value) -> Reply {
    client.call(&format!("ProbeService_A_{method}"), arguments)
}

#[track_caller]
fn read(client: &mut Client, path: impl Into<Value>) -> Reply {
    attempt(client, "ToReadFile", json!({ "path": path.into() }))
}

#[track_caller]
fn fetch(client: &mut Client, url: &str) -> Reply {
    attempt(client, "ToFetch", json!({ "url": url }))
}

#[track_caller]
fn connect(client: &mut Client, host: &str, port: u16) -> Reply {
    attempt(client, "ToConnect", json!({ "host": host, "port": port, "send": "hello" }))
}

#[track_caller]
fn assert_denied(reply: &Reply) {
    assert_has!(reply.error(), "binding A was denied");
}
