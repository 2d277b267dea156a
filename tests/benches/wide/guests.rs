//! Calls into guests, and what guests ask of the host.

use std::cell::LazyCell;

use paddock_tests::timing::{project, quotes};
use paddock_tests::toml::binding;
use paddock_tests::{Project, Server, paths};
use serde_json::{Value, json};

use crate::report::Report;
use crate::stage::{SERIAL, Stage, fill, words};

const ECHO: &str = "EchoService_Echo_ToEcho";

pub fn echoes(report: &Report) {
    for (guest, component, tool) in [("sdk", "echo", ECHO), ("plain", "plain_echo", "Echo_echo")] {
        for (length, bytes) in [("short", 100), ("long", 1_000_000)] {
            report.calls(&format!("echo/{guest}/{length}"), (bytes, "bytes"), |bytes| {
                let (project, text) = (project(&binding("Echo", component, "")), quotes(bytes));
                Stage::new(project, tool, json!({ "text": text }), &text)
            });
        }
    }
}

/// Text in, and structured data out.
pub fn languages(report: &Report) {
    for language in ["rust", "c", "python", "typescript"] {
        for (length, bytes) in [("short", 100), ("long", 100_000)] {
            report.calls(&format!("language/{language}/{length}"), (bytes, "bytes"), |bytes| {
                let project =
                    project(&binding("S", paths::sampler(language).to_str().unwrap(), ""));
                let text = words(bytes);
                Stage::new(project, "SamplerService_S_ToMeasure", json!({ "text": text }), &text)
            });
        }
    }
}

/// The times include the Node server that sends each body back.
pub fn requests(report: &Report) {
    let server = LazyCell::new(|| Server::web(json!({})));
    for (import, whole) in [("wasi", false), ("whole", true)] {
        report.calls(&format!("guest-http/{import}"), (10_000, "bytes"), |bytes| {
            let (url, body) = (server.url("/"), words(bytes));
            let project = project(&binding("P", "probe", &format!("http = ['{url}']")));
            let request = json!({ "url": url, "method": "POST", "body": body, "whole": whole });
            Stage::new(project, "ProbeService_P_ToFetch", request, &body)
        });
    }
}

pub fn files(report: &Report) {
    let root = "fs = [{ host = './root', guest = '/root', write = true }]";
    let probe = || project(&binding("P", "probe", root)).with_folder("root");
    report.calls("file/read", (100_000, "bytes"), |bytes| {
        let project = probe().with_file("root/a", words(bytes));
        Stage::new(
            project,
            "ProbeService_P_ToReadFile",
            json!({ "path": "/root/a" }),
            &words(bytes),
        )
    });
    report.calls("file/write", (100_000, "bytes"), |bytes| {
        let file = json!({ "path": "/root/a", "content": words(bytes) });
        Stage::new(probe(), "ProbeService_P_ToWriteFile", file, "")
    });
    report.calls("file/list", (100, "files"), |count| {
        let project = (1..=count).fold(probe(), |it, at| it.with_file(&format!("root/f{at}"), ""));
        let last = format!("f{count}");
        Stage::new(project, "ProbeService_P_ToListFolder", json!({ "path": "/root" }), &last)
    });
}

fn keeper(grants: &str) -> Project {
    project(&(binding("K", "keeper", grants) + &binding("Echo", "echo", "")))
}

fn keeper_holding(keys: usize, bytes: usize) -> Project {
    let (project, batch) = (keeper(""), json!({ "prefix": "k", "count": keys, "bytes": bytes }));
    fill(&project, "KeeperService_K_ToFill", [batch]);
    project
}

/// A timer that is not due while the benchmark runs.
fn distant_timer(name: usize) -> Value {
    json!({ "name": format!("t{name}"), "when": { "after": 86_400_000 } })
}

pub fn keeper_with_timers(count: usize) -> Project {
    let project = keeper("");
    fill(&project, "KeeperService_K_ToSetTimer", (1..=count).map(distant_timer));
    project
}

/// The store, timers, processes and other services.
pub fn lasting(report: &Report) {
    let stage = |project, method: &str, arguments, expected: &str| {
        Stage::new(project, &format!("KeeperService_K_{method}"), arguments, expected)
    };
    report.calls("store/get", (10_000, "bytes"), |bytes| {
        stage(keeper_holding(1, bytes), "ToWeigh", json!({ "key": "k00000" }), &bytes.to_string())
    });
    report.calls("store/update", (1000, "other keys"), |keys| {
        stage(keeper_holding(keys, 100), "ToIncrement", json!({ "key": "n", "times": 1 }), "")
    });
    report.calls("store/batch", (100, "keys"), |keys| {
        let batch = json!({ "prefix": format!("{SERIAL}/"), "count": keys, "bytes": 20 });
        stage(keeper(""), "ToFill", batch, "")
    });
    report.calls("store/scan", (100, "keys"), |keys| {
        let last = format!("k{:05}", keys - 1);
        stage(keeper_holding(keys, 100), "ToScan", json!({ "prefix": "k" }), &last)
    });
    report.calls("timers/set", (90, "timers"), |count| {
        stage(keeper_with_timers(count), "ToSetTimer", distant_timer(0), "")
    });
    report.calls("timers/list", (90, "timers"), |count| {
        stage(keeper_with_timers(count), "ToListTimers", json!({}), &format!("t{count}"))
    });
    report.calls("process/run", (10_000, "bytes"), |bytes| {
        let command = json!({ "program": "printf", "args": [format!("%{bytes}s"), "end"] });
        let project = keeper("process = { programs = ['printf'] }");
        stage(project, "ToRun", json!({ "command": command }), &(" ".repeat(bytes - 3) + "end"))
    });
    report.calls("services/call", (1000, "bytes"), |bytes| {
        let call = json!({ "method": "Echo.ToEcho", "arguments": { "text": words(bytes) } });
        stage(keeper("services = ['Echo.*']"), "ToCall", call, &words(bytes))
    });
}
