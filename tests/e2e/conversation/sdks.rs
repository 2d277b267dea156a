//! The official clients over HTTP. Each script makes the same tour, and prints what it saw.

use std::process::Command;

use super::*;

fn tour(mode: &str, revision: &str, client: impl Fn(&Project) -> Command) {
    let project = talker("");
    let host = project.serve_http();
    let mut command = client(&project);
    command.args([&host.url("/mcp"), HttpHost::TOKEN, mode]);
    let mut seen = Process::run(&mut command, b"").json();

    assert_has!(seen["tools"].take(), COUNT, ASK);
    assert_has!(seen["refusal"].take(), "401");
    let expected = json!({
        "revision": revision,
        "tools": null,
        "count": "1",
        "progress": ["step 1", "step 2"],
        "questions": ["T asks: What will it be?"],
        "ordered_for": "Ada",
        "resource": "Hello from the talker.",
        "prompt": "Hello, Ada!",
        "prompts_after_notice": ["T_greet", "T_chat", "T_new"],
        "refusal": null,
    });
    assert_eq!(seen, expected);
}

fn typescript(project: &Project) -> Command {
    paths::node("node_modules/@modelcontextprotocol/client");
    let mut node = project.program("node");
    node.arg(paths::node("http-tour.mjs"));
    node
}

fn python(project: &Project) -> Command {
    let mut python = project.program(paths::python_tool("python"));
    python.arg(paths::checkout().join("tests/python/http_tour.py"));
    python
}

#[test]
fn typescript_1_with_a_handshake() {
    tour("v1", OLD, typescript);
}

#[test]
fn typescript_2_negotiating() {
    tour("v2", MODERN, typescript);
}

#[test]
fn python_with_a_handshake() {
    tour("legacy", OLD, python);
}

#[test]
fn python_negotiating() {
    tour("auto", MODERN, python);
}
