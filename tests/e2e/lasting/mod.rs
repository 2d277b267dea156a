//! What outlasts a call: stored data, timers, processes, calls between services, and events.

mod crash;
mod cron;
mod cycles;
mod data;
mod durability;
mod events;
mod process_endings;
mod process_grants;
mod processes;
mod services;
mod sources;
mod store;
mod timers;
mod wake_ups;

use std::path::PathBuf;
use std::sync::Once;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::prelude::*;

const SHELL: &str = "process.programs = ['sh']\n";

/// A project whose keeper and warden are compiled already.
fn project(config: &str) -> Project {
    static COMPILED: Once = Once::new();
    COMPILED
        .call_once(|| drop(Project::new(&(keeper("A", "") + &warden("B", ""))).run(&["check"])));
    Project::new(config)
}

fn keeper(name: &str, more: &str) -> String {
    binding(name, "keeper", more)
}

fn warden(name: &str, more: &str) -> String {
    binding(name, "warden", more)
}

/// A way to call a keeper: through a running host, or by a command with a host of its own.
trait Keeping {
    /// The text of a call that must succeed.
    #[track_caller]
    fn text(&self, method: &str, arguments: Value) -> String;

    /// The same, parsed. It is null for a method that returns nothing.
    #[track_caller]
    fn answer(&self, method: &str, arguments: Value) -> Value {
        let text = self.text(method, arguments);
        if text.is_empty() { Value::Null } else { serde_json::from_str(&text).expect(&text) }
    }

    #[track_caller]
    fn put(&self, binding: &str, key: &str, value: &str) {
        let changes = json!({ "changes": [[key, value]] });
        assert_eq!(self.answer(&format!("{binding}.ToCommit"), changes), true);
    }

    #[track_caller]
    fn entries(&self, binding: &str) -> Value {
        self.answer(&format!("{binding}.ToList"), json!({ "prefix": "" }))
    }

    /// Returns when it is due.
    #[track_caller]
    fn set_timer(&self, binding: &str, name: &str, when: Value, plan: Value) -> u64 {
        let timer = json!({ "name": name, "when": when, "plan": plan });
        number(&self.answer(&format!("{binding}.ToSetTimer"), timer))
    }

    #[track_caller]
    fn timers(&self, binding: &str) -> Value {
        self.answer(&format!("{binding}.ToListTimers"), json!({}))
    }

    /// The record of each attempt at a wake-up, the oldest first.
    #[track_caller]
    fn wake_ups(&self, binding: &str) -> Value {
        let records = self.answer(&format!("{binding}.ToList"), json!({ "prefix": "woke/" }));
        let records = records.as_object().unwrap().values();
        records.map(|it| serde_json::from_str::<Value>(it.as_str().unwrap()).unwrap()).collect()
    }

    /// The same, once no timer is left.
    #[track_caller]
    fn all_wake_ups(&self, binding: &str) -> Value {
        eventually("every timer is spent", || self.timers(binding) == json!([]));
        self.wake_ups(binding)
    }

    /// Starts a script that outlasts the call, and returns its id.
    #[track_caller]
    fn start(&self, binding: &str, script: &str) -> Value {
        let command = json!({ "program": "sh", "args": ["-c", script], "keep": true });
        self.answer(&format!("{binding}.ToStart"), json!({ "command": command }))
    }
}

impl Keeping for Caller {
    fn text(&self, method: &str, arguments: Value) -> String {
        self.call(method, arguments).output()
    }
}

impl Keeping for HttpHost {
    fn text(&self, method: &str, arguments: Value) -> String {
        self.operator.text(method, arguments)
    }
}

impl Keeping for Project {
    fn text(&self, method: &str, arguments: Value) -> String {
        self.run(&["call", "--standalone", method, &arguments.to_string()]).success()
    }
}

/// Asserts that a call fails with this kind of error, and returns the message.
#[track_caller]
fn refusal(host: &HttpHost, method: &str, arguments: Value, kind: &str) -> String {
    let status = match kind {
        "invalid" => 400,
        "denied" => 403,
        "not-found" => 404,
        "unavailable" => 503,
        "timed-out" => 504,
        _ => 500,
    };
    host.operator.call(method, arguments).problem(status, kind)
}

#[track_caller]
fn edit(project: &Project, host: &HttpHost, config: &str) {
    project.replace("paddock.toml", config);
    host.operator.post("/api/reload").expect(200);
}

/// The database of a binding that has stored something.
#[track_caller]
fn database(project: &Project, key: &str) -> PathBuf {
    let mut files = project.files("home/data/configs").into_keys();
    let file = files.find(|it| it.ends_with(&format!("/bindings/{key}/store.db")));
    project.path(&file.expect("the binding has a database"))
}

fn after(ms: u64) -> Value {
    json!({ "after": ms })
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64
}

#[track_caller]
fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// One field of each object in a list, of any type.
#[track_caller]
fn column(list: &Value, field: &str) -> Value {
    list.as_array().expect("it is a list").iter().map(|it| it[field].clone()).collect()
}
