//! The built-in services that work on this machine alone.

use paddock_tests::timing::{project, prose, upstream};
use paddock_tests::toml::binding;
use paddock_tests::{Project, paths};
use serde_json::json;

use crate::hosting::echo_bindings;
use crate::report::Report;
use crate::stage::{SERIAL, Stage, fill, words};

pub fn builtin(name: &str, grants: &str) -> String {
    binding("S", &paths::builtin(name), grants)
}

/// The bridge, secrets and the directory.
pub fn host(report: &Report) {
    report.calls("builtin/mcp/call", (10_000, "bytes"), |bytes| {
        let (project, text) = (project(&upstream::bridge()), words(bytes));
        Stage::new(project, upstream::BRIDGED, json!({ "text": text }), &text)
    });
    report.calls("builtin/secrets/list", (20, "secrets"), |count| {
        let project = project(&builtin("secrets", "secret-store = true"));
        let secret =
            |at| json!({ "name": format!("KEY{at}"), "value": format!("a-value-of-{at}") });
        fill(&project, "UserSecretsService_ToStoreSecret", (1..=count).map(secret));
        Stage::new(project, "UserSecretsService_ToListSecrets", json!({}), &format!("KEY{count}"))
    });
    report.calls("builtin/services/hierarchy", (20, "bindings"), |count| {
        let project = project(&(echo_bindings(count) + &builtin("services", "directory = true")));
        Stage::new(
            project,
            "ServicesService_ToGetServiceHierarchy",
            json!({}),
            &format!("B{count}"),
        )
    });
}

/// A service whose root has files `n1.md`, `n2.md` and so on, of which the last mentions a kestrel.
fn with_notes(service: &str, files: usize, text: &str) -> Project {
    let root = format!("fs = [{{ host = './notes', guest = '/{service}', write = true }}]");
    let project = project(&builtin(service, &root));
    (1..files).for_each(|at| project.write(&format!("notes/n{at}.md"), text));
    project.with_file(&format!("notes/n{files}.md"), format!("{text}\n\nA kestrel hovers.\n"))
}

pub fn notes(report: &Report) {
    let query = json!({ "query": "kestrel gate" });
    report.calls("builtin/wiki/read", (10_000, "bytes"), |bytes| {
        let project = with_notes("wiki", 1, &prose(bytes));
        Stage::new(project, "WikiService_ToReadArticle", json!({ "name": "n1" }), &prose(bytes))
    });
    report.calls("builtin/wiki/save", (10_000, "bytes"), |bytes| {
        let article = json!({ "name": "n1", "content": prose(bytes) });
        Stage::new(with_notes("wiki", 1, ""), "WikiService_ToSaveArticle", article, "n1.md")
    });
    report.calls("builtin/wiki/search", (100, "articles"), |count| {
        let project = with_notes("wiki", count, &prose(2000));
        Stage::new(project, "WikiService_ToSearchWiki", query.clone(), "kestrel hovers")
    });
    let ten_notes: String = (0..10).map(|at| format!("- Note {at}: {}\n", prose(70))).collect();
    report.calls("builtin/memory/search", (1000, "notes"), |count| {
        let project = with_notes("memory", count / 10, &ten_notes);
        Stage::new(project, "MemoryService_ToSearch", query.clone(), "kestrel hovers")
    });
    report.calls("builtin/memory/store", (1000, "notes"), |count| {
        let note = json!({ "content": format!("Foal {SERIAL} was born") });
        let project = with_notes("memory", count / 10, &ten_notes);
        Stage::new(project, "MemoryService_ToStore", note, r#""added":true"#)
    });
}

fn with_tasks(count: usize) -> Project {
    let project = project(&(builtin("task", "services = ['B1.*']") + &echo_bindings(1)));
    let task = |at| {
        let arguments = json!({ "text": "done" });
        json!({ "name": format!("t{at}"), "method": "B1.ToEcho", "arguments": arguments, "delay": "24h" })
    };
    fill(&project, "TaskService_ToCreate", (1..=count).map(task));
    project
}

/// Tasks and the shell.
pub fn workers(report: &Report) {
    report.calls("builtin/task/list", (20, "tasks"), |count| {
        Stage::new(with_tasks(count), "TaskService_ToList", json!({}), &format!("t{count}"))
    });
    report.calls("builtin/task/run", (20, "tasks"), |count| {
        Stage::new(with_tasks(count), "TaskService_ToRun", json!({ "name": "t1" }), "succeeded")
    });
    report.calls("builtin/shell/exec", (2000, "bytes"), |bytes| {
        let grants = "fs = [{ host = './work' }]\nprocess = { programs = ['sh'] }";
        let project = project(&builtin("shell", grants)).with_folder("work");
        let command = json!({ "command": "cat", "input": words(bytes), "check": true });
        Stage::new(project, "ShellService_ToExec", command, &words(bytes))
    });
}
