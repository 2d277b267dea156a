//! What keeps a stranger's service from costing more than it was granted.

mod audit;
mod cancelling;
mod denials;
mod ending;
mod fairness;
mod limits;
mod programs;
mod roots;
mod secrets;
mod supervision;

use std::path::{Path, PathBuf};

use crate::prelude::*;

const COUNT: &str = "RogueService_R_ToCount";

/// A project with one binding of `rogue`, named `R`.
fn rogue(more: &str) -> Project {
    Project::new(&binding("R", "rogue", more))
}

/// Calls a method of the rogue that is bound as `R`.
#[track_caller]
fn provoke(client: &mut Client, method: &str, arguments: Value) -> Reply {
    client.call(&format!("RogueService_R_{method}"), arguments)
}

/// Begins a call of `R` that sleeps or computes, and waits until the guest is in it.
#[track_caller]
fn dawdle(client: &mut Client, ms: u64, spin: bool) -> u64 {
    let id = client.begin("RogueService_R_ToDawdle", json!({ "ms": ms, "spin": spin }));
    client.process.await_log("[R] rogue dawdling");
    id
}

/// Calls a tool of the upstream that is bridged as `M`.
#[track_caller]
fn relay(client: &mut Client, tool: &str, arguments: Value) -> Reply {
    client.call("McpService_M_ToCallTool", json!({ "name": tool, "arguments": arguments }))
}

/// Every file in a folder and below it.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
