//! `builtin:task`.

mod downtime;
mod managing;
mod sharing;

use crate::prelude::*;

const COUNT: &str = "R.ToCount";

/// The service as `Tasks`, which may call the tools of the rogue `R`.
fn tasks(more: &str, rogue_more: &str) -> Project {
    let tasks = binding("Tasks", &paths::builtin("task"), &format!("services = ['R.*']\n{more}"));
    Project::new(&(tasks + &binding("R", "rogue", rogue_more) + &binding("Other", "rogue", "")))
}

#[track_caller]
fn call(client: &mut Client, method: &str, arguments: Value) -> Reply {
    client.call(&format!("TaskService_{method}"), arguments)
}

#[track_caller]
fn on(client: &mut Client, method: &str, name: &str) -> Value {
    call(client, method, json!({ "name": name })).data()
}

/// The oldest first.
#[track_caller]
fn outcomes(client: &mut Client, name: &str) -> Vec<String> {
    let history = call(client, "ToGetHistory", json!({ "name": name, "limit": 1000 })).data();
    each(&history["runs"], "outcome").into_iter().rev().map(Into::into).collect()
}

#[track_caller]
fn await_outcome(client: &mut Client, name: &str, outcome: &str) {
    eventually(&format!("a run of {name} is {outcome}"), || {
        outcomes(client, name).iter().any(|it| it == outcome)
    });
}

/// Waits for a new task to run. Wake-ups keep their order, so every timer that was due has fired.
#[track_caller]
fn await_due_timers(client: &mut Client) {
    let marker = json!({ "name": "marker", "method": "R.ToRelease", "delay": "1200ms" });
    call(client, "ToCreate", marker).success();
    await_outcome(client, "marker", "succeeded");
}

fn kill(client: Client) {
    client.process.signal("KILL");
    client.process.wait();
}
