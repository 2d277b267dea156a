//! The service on a fake directory.

use paddock_sdk::ErrorKind;
use paddock_sdk::serde_json::{Value, json};
use paddock_sdk::testing::FakeHost;

use super::ServicesService;

fn ask(method: &str, filter: Option<&str>) -> Value {
    let mail = json!({ "name": "MailService", "description": "Email.", "lifetime": "shared" });
    let tools = json!([
        { "name": "Send", "method": "ToSend", "description": "Sends a letter." },
        { "name": "Find", "method": "ToFind", "description": "Searches." },
    ]);
    let host = FakeHost::new().directory(json!([
        { "name": "Work", "service": mail, "level": "projected", "tools": tools },
        { "name": "Broken", "level": "configured" },
        { "name": "Crm", "service": { "name": "CrmService" }, "initialization": "failed" },
        { "name": "Home", "description": "Privé", "service": mail, "stopped": true, "tools": tools },
    ]));
    let output = host.start::<ServicesService>().unwrap().call(method, json!({ "filter": filter }));
    output.unwrap().parse().unwrap()
}

/// Each binding that passes the filter, with its tools.
fn found(filter: &str) -> Vec<String> {
    let items = |list: &Value| list.as_array().unwrap().clone();
    let name = |it: &Value| it["name"].as_str().unwrap().to_owned();
    let services = items(&ask("ToGetServiceHierarchy", Some(filter))["services"]);
    let bindings = services.iter().flat_map(|service| items(&service["bindings"]));
    let tools = |binding: &Value| items(&binding["tools"]).iter().map(name).collect::<Vec<_>>();
    bindings.map(|it| format!("{}: {}", name(&it), tools(&it).join(" "))).collect()
}

#[test]
fn bindings_are_listed_under_their_services_with_their_states() {
    let listed = ask("ToListServices", None);
    let mail = json!([
        { "name": "Work", "state": "ready" },
        { "name": "Home", "description": "Privé", "state": "stopped" },
    ]);
    assert_eq!(listed["services"][0]["bindings"], mail);
    assert_eq!(listed["services"][1]["bindings"], json!([{ "name": "Crm", "state": "failed" }]));
    assert_eq!(listed["unidentified"], json!([{ "name": "Broken", "state": "unavailable" }]));
}

#[test]
fn a_filter_keeps_all_that_is_below_a_match() {
    assert_eq!(found("EMAIL"), ["Work: Send Find", "Home: Send Find"]);
    assert_eq!(found("PRIVÉ"), ["Home: Send Find"]);
    assert_eq!(found("letter"), ["Work: Send", "Home: Send"]);
    assert_eq!(found("work search"), ["Work: Find"]);
    assert_eq!(found("crm"), ["Crm: "]);
    assert!(found("zebra").is_empty());
}

#[test]
fn it_needs_the_directory() {
    let mut service = FakeHost::new().start::<ServicesService>().unwrap();
    assert_eq!(service.call("ToListServices", json!({})).unwrap_err().kind, ErrorKind::Denied);
}
