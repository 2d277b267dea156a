//! `builtin:shell`.

mod boundary;
mod endings;
mod exec;
mod sessions;

use crate::prelude::*;

/// The service as `Shell`, with `open` to write, `shelf` to read, and `outside` beside them.
fn shell(more: &str) -> Project {
    shell_with("", more)
}

/// The same, with more lines in its `process`.
fn shell_with(process: &str, more: &str) -> Project {
    let roots = "fs = [{ host = './open', write = true }, { host = './shelf' }]";
    let lines = format!("{roots}\nprocess.programs = ['sh']\n{process}\n{more}");
    Project::new(&binding("Shell", &paths::builtin("shell"), &lines))
        .with_file("open/file", "open")
        .with_file("shelf/file", "shelf")
        .with_file("outside/file", "outside")
}

#[track_caller]
fn call(client: &mut Client, method: &str, arguments: Value) -> Reply {
    client.call(&format!("ShellService_{method}"), arguments)
}

#[track_caller]
fn exec(client: &mut Client, command: &str) -> Value {
    call(client, "ToExec", json!({ "command": command })).data()
}

/// Starts a session, and returns its id.
#[track_caller]
fn start(client: &mut Client, command: &str) -> Value {
    call(client, "ToStart", json!({ "command": command })).data()["id"].take()
}

/// Reads from a cursor, as soon as there is output.
#[track_caller]
fn read(client: &mut Client, id: &Value, cursor: impl Into<Value>) -> Value {
    call(client, "ToRead", json!({ "id": id, "cursor": cursor.into(), "wait_ms": HOUR_MS })).data()
}

#[track_caller]
fn wait(client: &mut Client, id: &Value) -> Value {
    call(client, "ToWait", json!({ "id": id, "wait_ms": HOUR_MS })).data()
}
