//! Components that cannot be loaded or configured, and the level that each stops at.

use super::*;

fn bound(wasm: impl AsRef<[u8]>) -> Project {
    Project::new(&binding("E", "./e.wasm", "")).with_file("e.wasm", wasm)
}

/// Asserts that `check` and `status` give one and the same message, with its place.
#[track_caller]
fn mistake(project: &Project, binding: &str, level: &str) -> String {
    let (error, status) = (project.run(&["check"]).failure(), project.status(binding));
    assert_eq!([&status["level"], &status["initialization"]], [level, "failed"]);
    assert_eq!(error, format!("error: {}\n", status["error"].as_str().unwrap()));
    assert_has!(error, "paddock.toml:", format!("bindings.{binding}"));
    error
}

#[test]
fn a_missing_component_or_a_folder_is_named_with_the_fix() {
    let project = Project::new(&binding("E", "./e.wasm", ""));
    assert_has!(mistake(&project, "E", "configured"), "e.wasm does not exist; build it");
    assert_has!(mistake(&project.with_folder("e.wasm"), "E", "configured"), "is not a file");
}

#[test]
fn a_file_that_is_no_service_is_told_apart_from_other_kinds() {
    let echo = wasm::guest("echo");
    for (bytes, complaint) in [
        (&b""[..], "is not WebAssembly"),
        (b"#!/bin/sh\necho hello\n", "is not WebAssembly"),
        (wasm::EMPTY_MODULE, "is a core module, not a component; build it for wasm32-wasip2"),
        (&echo[..echo.len() / 2], "is damaged"),
        (wasm::EMPTY_COMPONENT, "is not a Paddock service"),
    ] {
        assert_has!(mistake(&bound(bytes), "E", "configured"), "e.wasm", complaint);
    }
}

#[test]
fn a_guest_built_against_a_later_wasi_links() {
    let project = bound(wasm::patched(wasm::guest("probe"), "@0.2.12", "@0.2.99"));
    assert_eq!(project.call("E.ToCount", json!({})).success(), "1");
}

#[test]
fn an_import_that_is_really_missing_is_named_at_load() {
    let project = bound(wasm::patched(wasm::guest("echo"), "wasi:cli/exit@", "wasi:cli/quit@"));
    assert_has!(mistake(&project, "E", "configured"), "needs an import", "wasi:cli/quit");
}

#[test]
fn config_is_checked_against_the_components_schema() {
    for (config, complaint) in
        [("lable = 'x'", "lable"), ("sleep_ms = 'long'", "`sleep_ms` is not")]
    {
        let error = mistake(&probe(&format!("\nconfig = {{ {config} }}")), "A", "loaded");
        assert_has!(error, "paddock.toml:4:", "`config` is wrong", complaint, "`label` (optional)");
    }
}

#[test]
fn a_service_that_cannot_list_its_methods_stops_at_loaded() {
    let project = Project::new(&binding("P", "puppet", "config.methods_error = 'no list today'"));
    assert_has!(mistake(&project, "P", "loaded"), "no list today");
}

#[test]
fn a_service_with_nothing_to_project_stops_at_ready() {
    let project = Project::new(&binding("P", "puppet", "config.methods = ['Reset']"));
    assert_eq!(standing(&project, "P"), ["ready", "completed"]);
}

#[test]
fn check_names_what_a_service_needs_and_was_not_granted() {
    let error = Project::new(&binding("Notes", "builtin:wiki", "")).run(&["check"]).failure();
    assert_has!(error, "needs the root `/wiki`", r#"guest = "/wiki", write = true"#);
}

#[test]
fn check_warns_of_hosts_and_write_access_that_a_service_asks_for_and_lacks() {
    let needs = json!([
        { "kind": "http", "name": "https://a.test" },
        { "kind": "http", "name": "https://*.b.test" },
        { "kind": "tcp", "name": "db:5432" },
        { "kind": "root", "name": "/data", "write": true },
    ]);
    let check = |grants: &str| {
        let project = Project::new(&binding("N", "./n.wasm", grants)).with_file("data/a", "");
        project.with_file("n.wasm", mannequin(json!({ "needs": needs }))).run(&["check"]).stderr
    };
    let warnings = check("fs = [{ host = 'data', guest = '/data' }]");
    assert_has!(warnings, "https://a.test", "https://*.b.test", "db:5432", "read-only");
    let narrower = "http = ['https://a.test/v2', 'https://api.b.test']\ntcp = ['mine:5432']";
    assert_eq!(
        check(&format!("{narrower}\nfs = [{{ host = 'data', guest = '/data', write = true }}]")),
        ""
    );
}
