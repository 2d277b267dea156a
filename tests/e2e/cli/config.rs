//! Reading `paddock.toml`, and the exact text of its errors.

use crate::prelude::*;

/// What `check` says, with each line's path removed.
#[track_caller]
fn errors(config: &str) -> String {
    let project = Project::new(config);
    let place = format!("{}:", project.path("paddock.toml").display());
    project.run(&["check"]).failure().replace(&place, "line ").replacen("error: ", "", 1)
}

#[test]
fn mistakes_in_bindings_are_reported_together_with_line_and_fix() {
    assert_eq!(errors(include_str!("configs/bindings.toml")), include_str!("configs/bindings.txt"));
}

#[test]
fn mistakes_in_grants_are_reported_together_with_line_and_fix() {
    assert_eq!(errors(include_str!("configs/grants.toml")), include_str!("configs/grants.txt"));
}

#[test]
fn mistakes_in_upstreams_are_reported_together_and_quote_no_token() {
    let errors = errors(include_str!("configs/upstreams.toml"));
    assert_eq!(errors, include_str!("configs/upstreams.txt"));
    assert_lacks!(errors, "hunter2");
}

#[test]
fn each_line_that_is_not_toml_is_reported() {
    assert_eq!(errors(include_str!("configs/syntax.toml")), include_str!("configs/syntax.txt"));
}

#[test]
fn crlf_and_a_byte_order_mark_change_neither_meaning_nor_line_numbers() {
    let windows = |config: &str| format!("\u{feff}{}", config.replace('\n', "\r\n"));
    let project = Project::new(&windows(&binding("E", "echo", "")));
    assert_eq!(project.call("E.ToEcho", json!({ "text": "hi" })).success(), "hi");
    let wrong = include_str!("configs/bindings.toml");
    assert_eq!(errors(&windows(wrong)), errors(wrong));
}

#[test]
fn a_config_that_cannot_be_read_is_named_with_the_fix() {
    let project = Project::new("").with_file("paddock.toml", b"\xff\xfei\0d\0");
    assert_has!(project.run(&["check"]).failure(), "paddock.toml: it is not UTF-8 text");
    let missing = project.run_bare(&["--config", "none.toml", "check"]).failure();
    assert_has!(missing, "none.toml: there is no such file; `paddock init` writes one");
}

#[test]
fn serve_refuses_a_wrong_config_and_keeps_standard_output_clean() {
    assert_has!(
        Project::new("bindigns = {}").run(&["serve"]).failure(),
        "did you mean `bindings`?"
    );
}

#[test]
fn paths_are_relative_to_the_config_and_not_to_the_working_folder() {
    let root = "fs = [{ host = './data', guest = '/data' }]";
    let project = Project::new("")
        .with_file("my site/paddock.toml", binding("A", "./probe.wasm", root))
        .with_file("my site/probe.wasm", wasm::guest("probe"))
        .with_file("my site/data/a", "beside the config")
        .with_file("data/a", "in the working folder");
    let call =
        ["--config", "my site/paddock.toml", "call", "A.ToReadFile", r#"{"path":"/data/a"}"#];
    assert_eq!(project.run_bare(&call).success(), "beside the config");
}
