//! The service on a fake upstream.

use paddock_sdk::serde_json::{Value, json};
use paddock_sdk::testing::{FakeHost, Instance};
use paddock_sdk::{ErrorKind, Service};

use super::*;

fn choose(names: &[&'static str]) -> Result<Upstream> {
    choose_upstream(names.iter().copied().map(Upstream::named).collect(), "GitHub")
}

#[test]
fn the_upstream_is_the_one_named_server_or_the_only_one() {
    assert_eq!(choose(&["files", "server"]).unwrap().name(), "server");
    assert_eq!(choose(&["files"]).unwrap().name(), "files");
}

#[test]
fn without_a_clear_upstream_the_error_shows_the_table_to_write() {
    for names in [&[][..], &["files", "tools"]] {
        assert!(choose(names).unwrap_err().message.contains("[bindings.GitHub.mcp.server]"));
    }
}

fn start(config: Value) -> Instance<McpService> {
    let host = FakeHost::new().config(config).resource("server", "file:///a", "text");
    host.prompt("server", "greet", Ok).start().unwrap()
}

#[test]
fn resources_and_prompts_are_passed_on_only_when_offered() {
    let mut bridge = start(json!({ "offer": ["resources"], "generic": false }));
    assert_eq!(bridge.resources().unwrap()[0]["uri"], "file:///a");
    assert_eq!(bridge.read_resource("file:///a").unwrap().len(), 1);
    assert!(bridge.prompts().unwrap().is_empty());
    assert_eq!(bridge.get_prompt("greet", json!({})).unwrap_err().kind, ErrorKind::NotFound);

    let mut bridge = start(json!({ "offer": ["prompts"] }));
    assert_eq!(bridge.prompts().unwrap()[0]["name"], "greet");
    assert_eq!(bridge.get_prompt("greet", json!({ "a": "b" })).unwrap(), json!({ "a": "b" }));
    assert!(bridge.resources().unwrap().is_empty());
    assert_eq!(bridge.read_resource("file:///a").unwrap_err().kind, ErrorKind::NotFound);
}

#[test]
fn nothing_is_listed_before_initialize() {
    start(json!({ "offer": ["resources", "prompts"] }));
    assert_eq!(Service::resources(&mut McpService::default()).unwrap(), "[]");
}
