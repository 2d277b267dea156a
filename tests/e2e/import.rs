//! `paddock import`, with real servers.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::prelude::*;

const TOKEN: &str = "q7Zp2Lx9Vb4Nc8Rt1Ky6Wd3H";

fn without_a_config() -> Project {
    let project = Project::new("");
    fs::remove_file(project.path("paddock.toml")).unwrap();
    project
}

fn import(project: &Project, servers: Value, flags: &[&str]) -> Outcome {
    project.write("client.json", json!({ "mcpServers": servers }).to_string());
    project.run_bare(&[&["import", "client.json"], flags].concat())
}

fn files(folders: &[&str]) -> Value {
    let script = paths::reference_server("filesystem");
    let arguments = [&[script.to_str().unwrap()], folders].concat();
    json!({ "command": "node", "args": arguments })
}

fn mock_with(options: Value, env: Value) -> Value {
    let arguments = json!([paths::node("mock/main.mjs"), options.to_string()]);
    json!({ "command": "node", "args": arguments, "env": env })
}

/// What the mock behind a binding was started with.
fn described(project: &Project, binding: &str) -> String {
    project.call(&format!("{binding}.ToDescribe"), json!({})).success()
}

#[test]
fn the_printed_entry_serves_the_imported_servers() {
    let remote = Server::mock(json!({ "token": TOKEN }));
    let project = without_a_config().with_file("docs/a.txt", "Hello");
    let headers = json!({ "Authorization": format!("Bearer {TOKEN}") });
    let servers = json!({
        "my files": files(&["./docs"]),
        "remote": { "url": remote.url("/mcp"), "headers": headers },
        "off": { "command": "node", "disabled": true },
        "paddock": { "command": paths::binary(), "args": ["serve"] },
    });
    let outcome = import(&project, servers, &[]);
    let entry = &outcome.json()["mcpServers"]["paddock"];
    assert_has!(outcome.stderr, "my files: works, with 14 tools (as my-files)", "docs (writable)");
    assert_has!(outcome.stderr, "remote: works", "off: skipped", "paddock: skipped");
    assert_lacks!(project.read("paddock.toml") + &outcome.stdout + &outcome.stderr, TOKEN);
    project.run_bare(&["check"]).success();

    let mut command = project.program(entry["command"].as_str().unwrap());
    command.args(entry["args"].as_array().unwrap().iter().filter_map(Value::as_str));
    command.env("PADDOCK_HOME", entry["env"]["PADDOCK_HOME"].as_str().unwrap());
    let mut client = Client::spawn(command, Channel::Pipes).greeted(OLD);
    let path = json!({ "path": project.path("docs/a.txt") });
    assert_eq!(client.call("McpService_my_files_ToReadTextFile", path).text(), "Hello");
    assert_eq!(client.call("McpService_remote_ToEcho", json!({ "text": "hi" })).text(), "hi");
}

#[test]
fn importing_again_changes_nothing_and_no_secret_is_replaced() {
    let project = without_a_config();
    let servers =
        |token| json!({ "m": mock_with(json!({}), json!({ "M_TOKEN": token, "AT": "eu" })) });
    import(&project, servers(TOKEN), &[]).success();
    assert_has!(described(&project, "m"), r#""M_TOKEN":"[redacted]""#, r#""AT":"eu""#);
    let config = project.read("paddock.toml");

    assert_has!(import(&project, servers("changed"), &[]).stderr, "already imported, as m");
    project.write("copy.json", json!({ "servers": servers(TOKEN) }).to_string());
    let entry = project.run_bare(&["import", "copy.json"]).json();
    assert_eq!(entry["servers"]["paddock"]["type"], "stdio");
    assert_eq!(project.read("paddock.toml"), config);

    project.write("other.json", json!({ "servers": servers("another") }).to_string());
    assert_has!(project.run_bare(&["import", "other.json"]).stderr, "(as m-2)");
    assert_eq!(project.run(&["secret", "list"]).success(), "M_TOKEN\nM_TOKEN_2");
}

#[test]
fn a_config_keeps_its_text_mode_link_and_trust_and_its_own_bindings_stay_unstarted() {
    let own = Server::mock(json!({}));
    let before = format!("# Mine.\n{}", bridge("M", "", &own.upstream())).replace('\n', "\r\n");
    let project = without_a_config().with_file("real.toml", &before);
    symlink("real.toml", project.path("paddock.toml")).unwrap();
    fs::set_permissions(project.path("real.toml"), Permissions::from_mode(0o640)).unwrap();
    let servers = |name: &str| json!({ name: mock_with(json!({ "label": name }), json!({})) });

    assert_has!(import(&project, servers("m"), &[]).failure(), "not trusted");
    import(&project, servers("m"), &["--config", "paddock.toml"]).success();
    assert_has!(project.run_bare(&["check"]).failure(), "not trusted");
    project.run_bare(&["trust"]).success();
    import(&project, servers("n"), &[]).success();
    assert_has!(project.run_bare(&["check"]).success(), "3 bindings");

    assert!(project.read("real.toml").starts_with(&before));
    assert_has!(project.read("real.toml"), "[bindings.m-2.mcp.server]\r\n");
    assert_eq!(project.path("real.toml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(own.events(), [""; 0]);
}

#[test]
fn roots_give_way_to_the_guard() {
    let project = without_a_config().with_folder("docs/inner");
    let servers = json!({ "outer": files(&["./docs", "."]), "wide": files(&["./docs"]), "inner": files(&["./docs/inner"]) });
    let report = import(&project, servers, &[]).stderr;
    assert_has!(report, "is not granted: ", "stored data and secrets", "docs is read-only: ");
    assert_has!(report, "wide: works", "inner: works", "inner (writable)");
    project.run_bare(&["check"]).success();
}

#[test]
fn an_input_is_never_filled_from_a_secret_that_was_stored_before() {
    let project = Project::new("id = \"test\"\n");
    let set = |name| Process::run(&mut project.command(&["secret", "set", name]), TOKEN.as_bytes());
    set("M_KEY").success();
    let servers = json!({ "m": mock_with(json!({}), json!({ "K": "${input:key}" })) });
    let outcome = import(&project, servers, &["--config", "paddock.toml"]);
    assert_eq!(outcome.code, Some(1));
    assert_has!(outcome.stderr, "secret set M_KEY_2");
    set("M_KEY_2").success();
    assert_has!(described(&project, "m"), r#""K":"[redacted]""#);
}

#[test]
fn a_program_is_unconfined_only_with_consent() {
    let script =
        format!("#!/bin/sh\nexec node '{}' '{{}}'\n", paths::node("mock/main.mjs").display());
    let project = without_a_config().with_file("bin/docker", script);
    fs::set_permissions(project.path("bin/docker"), Permissions::from_mode(0o755)).unwrap();
    let servers = || json!({ "box": { "command": "./bin/docker", "args": ["run"] } });

    assert_has!(import(&project, servers(), &[]).failure(), "left out", "--unconfined=box");
    assert_has!(import(&project, servers(), &["--unconfined", "bx"]).misuse(), "`box`");
    assert!(!project.path("paddock.toml").exists());
    let outcome = import(&project, servers(), &["--unconfined", "box"]);
    assert_has!(outcome.stderr, "box: works", "UNCONFINED");
    assert_has!(project.read("paddock.toml"), "confine = false");
}

#[test]
fn each_failure_has_its_cause_and_spares_the_others() {
    let project = without_a_config();
    let servers = json!({
        "good": mock_with(json!({}), json!({})),
        "dies": mock_with(json!({ "lastWords": "refused hunter2" }), json!({ "DB": "x://me:hunter2@db" })),
        "old\n\u{1b}[2Jfake: works": { "type": "sse", "url": "http://127.0.0.1/sse" },
        "odd": { "command": "node", "env": { "A=B": "c" } },
    });
    let Outcome { code, stdout, stderr } = import(&project, servers, &[]);
    assert_eq!(code, Some(1));
    assert_has!(stdout, "mcpServers");
    assert_has!(stderr, "good: works", "dies: imported, but failed", "refused [redacted]");
    assert_has!(stderr, "`sse` transport", "odd: left out", "3 of 4");
    assert_lacks!(stderr, "\u{1b}", "\nfake");

    project.write("client.json", "{\n  \"mcpServers\": {\n  oops\n}");
    assert_has!(project.run_bare(&["import", "client.json"]).failure(), "client.json: line 4");
}
