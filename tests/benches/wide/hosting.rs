//! The host's own work: lists, reloads, wake-ups and commands.
//!
//! A run names its whole host or project, since a closure keeps only the parts that it names.

use std::time::Duration;

use paddock_tests::timing::{output_of, project, timed};
use paddock_tests::toml::binding;
use paddock_tests::{Project, assert_has, paths};
use serde_json::json;

use crate::door::{Door, INTERFACES};
use crate::guests::keeper_with_timers;
use crate::report::Report;
use crate::stage::fill;

/// `B1`, `B2` and so on.
pub fn echo_bindings(count: usize) -> String {
    (1..=count).map(|at| binding(&format!("B{at}"), "echo", "")).collect()
}

pub fn tool_lists(report: &Report) {
    for (name, interface) in INTERFACES {
        report.row(&format!("tools-list/{name}"), (50, "bindings"), |count| {
            let mut door = Door::open(project(&echo_bindings(count)), interface);
            move || {
                let (tools, elapsed) = door.list();
                assert_eq!(tools, count);
                elapsed
            }
        });
    }
}

/// From asking for a reload, after an edit to one binding, until it is done.
pub fn reloads(report: &Report) {
    report.row("reload/json", (100, "bindings"), |count| {
        let others = echo_bindings(count - 1);
        let project = project(&others);
        let (host, mut edition) = (project.serve_http(), 0);
        move || {
            let host = &host;
            edition += 1;
            let description = format!("edition {edition}");
            let edited = binding("Edited", "echo", &format!("description = '{description}'"));
            project.replace("paddock.toml", edited + &others);
            let (response, elapsed) = timed(|| host.operator.post("/api/reload"));
            response.expect(200);
            assert_has!(host.operator.status("Edited"), description);
            elapsed
        }
    });
}

/// From setting a timer that is due at once to the event that its wake-up emits.
pub fn wake_ups(report: &Report) {
    report.row("timers/wake/json", (90, "timers"), |count| {
        let project = keeper_with_timers(count);
        let host = project.serve_http();
        let mut events = host.operator.events();
        move || {
            let (host, _project) = (&host, &project);
            // A binding wakes 100 times a second at most.
            std::thread::sleep(Duration::from_millis(12));
            let timer =
                json!({ "name": "now", "when": { "after": 0 }, "plan": { "emit": "woke" } });
            let wake = || {
                host.operator.call("KeeperService_K_ToSetTimer", timer).expect(200);
                events.receive(|it| it["name"] == "woke")
            };
            timed(wake).1
        }
    });
}

/// Runs the command, whose output must hold `expected`.
fn command(project: &Project, words: &[&str], expected: &str) -> Duration {
    let (output, elapsed) = output_of(&mut project.command(words));
    assert_has!(output, expected);
    elapsed
}

pub fn commands(report: &Report) {
    let echo = |count| project(&echo_bindings(count));
    let alone: [(&[&str], _); 5] = [
        (&["check"], ""),
        (&["status"], "B10"),
        (&["trust"], ""),
        (&["secret", "list"], ""),
        (&["client", "list"], ""),
    ];
    for (words, expected) in alone {
        report.row(&format!("command/{}", words.join("-")), (10, "bindings"), |count| {
            let project = echo(count);
            move || command(&project, words, expected)
        });
    }
    let beside_a_host: [(&[&str], _); 4] = [
        (&["call", "B1.ToEcho", r#"{"text":"hello"}"#], "hello"),
        (&["tools"], "B10"),
        (&["status"], "B10"),
        (&["restart", "B1"], ""),
    ];
    for (words, expected) in beside_a_host {
        report.row(&format!("command/{}/running", words[0]), (10, "bindings"), |count| {
            let project = echo(count);
            let host = project.serve_http();
            move || {
                let _host = &host;
                command(&project, words, expected)
            }
        });
    }
    report.row("command/call/empty-cache", (10, "bindings"), |count| {
        move || {
            let project = Project::cold(&echo_bindings(count));
            command(&project, &["call", "B1.ToEcho", r#"{"text":"hello"}"#], "hello")
        }
    });
    report.row("command/inspect", (10, "bindings"), |count| {
        let (project, component) = (echo(count), paths::guest("echo"));
        move || command(&project, &["inspect", component.to_str().unwrap()], "EchoService")
    });
    report.row("command/logs", (1000, "calls"), |count| {
        let project = echo(1);
        fill(&project, "EchoService_B1_ToEcho", vec![json!({ "text": "hello" }); count]);
        move || command(&project, &["logs"], "ToEcho")
    });
    report.row("command/data-export", (1000, "keys"), |count| {
        let project = project(&binding("K", "keeper", ""));
        let batch = json!({ "prefix": "k", "count": count, "bytes": 100 });
        fill(&project, "KeeperService_K_ToFill", [batch]);
        move || command(&project, &["data", "export", "K"], &format!("k{:05}", count - 1))
    });
}
