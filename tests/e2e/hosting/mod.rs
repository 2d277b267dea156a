//! A host that stays up: who may reach it, over HTTP and on its socket, and what they get.

mod access;
mod bounds;
mod clients;
mod commands;
mod crowd;
mod ending;
mod modules;
mod openapi;
mod privacy;
mod public;
mod routes;
mod sessions;
mod tickets;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::prelude::*;

const COUNT: &str = "RogueService_R_ToCount";
const AWAIT: &str = "RogueService_R_ToAwaitTcp";

/// The rogue as `R`.
fn rogue(more: &str) -> String {
    binding("R", "rogue", more)
}

fn client(name: &str, methods: &[&str]) -> String {
    format!("[clients.{name}]\nmethods = {}\n", json!(methods))
}

/// Begins a call of `R`, and waits until it is held at the latch.
#[track_caller]
fn hold(caller: &Caller, latch: &mut Latch) -> Connection {
    let call = caller.begin_call(AWAIT, latch.arguments());
    latch.await_guest();
    call
}

/// Each session that a binding's status lists, as `client key initialization`.
#[track_caller]
fn sessions(host: &HttpHost, binding: &str) -> Vec<String> {
    let all = &host.operator.status(binding)["sessions"];
    let [clients, keys, states] = ["client", "key", "initialization"].map(|it| each(all, it));
    (0..keys.len()).map(|at| [clients[at], keys[at], states[at]].join(" ")).collect()
}

fn permissions(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}
