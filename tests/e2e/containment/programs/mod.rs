//! Native programs, inside the boundary and outside it.

mod files;
mod layouts;
mod neighbours;
mod real_servers;

use super::*;

const ROOTS: &str = "fs = [{ host = './open', write = true }, { host = './shelf' }]";
const UNCONFINED: &str = "confine = false";

/// The server that checks nothing, as `M`, with `open` to write, `shelf` to read and `outside`.
fn careless(more: &str) -> Project {
    let command = toml::program(&["node", paths::node("careless.mjs").to_str().unwrap(), "{}"]);
    furnished(&(command + more))
}

/// The same folders for any upstream.
fn furnished(upstream_lines: &str) -> Project {
    Project::new(&bridge("M", ROOTS, upstream_lines))
        .with_file("open/file", "open")
        .with_file("shelf/file", "shelf")
        .with_file("outside/file", "outside")
}

#[track_caller]
fn at(client: &mut Client, tool: &str, path: impl AsRef<Path>) -> Reply {
    relay(client, tool, json!({ "path": path.as_ref() }))
}

#[track_caller]
fn assert_stopped(reply: &Reply) {
    let error = reply.error();
    assert!(
        ["EACCES", "EPERM", "EXDEV", "EROFS"].iter().any(|code| error.contains(code)),
        "{error}"
    );
}
