//! Connecting to upstreams of every protocol revision and habit.

use super::*;

#[test]
fn upstreams_of_every_revision_answer_on_both_transports() {
    for revision in ["2024-11-05", "2025-06-18", OLD, MODERN] {
        for via in [Via::Stdio, Via::Http] {
            let mut bridged = Bridged::start(via, json!({ "revision": revision }));
            assert_eq!(ask(&mut bridged.client, PING), "pong");
            bridged.assert_works();
        }
    }
}

#[test]
fn an_http_upstream_may_keep_no_session_or_answer_in_a_stream() {
    for options in [json!({ "sessions": false }), json!({ "eventStream": true })] {
        Bridged::start(Via::Http, options).assert_works();
    }
}

#[test]
fn an_old_upstream_that_ignores_or_exits_on_discover_connects_without_a_wait() {
    for habit in ["ignore", "exit"] {
        let options = json!({ "onDiscover": habit });
        Bridged::configured(Via::Stdio, options, "", "timeout = '1h'").assert_works();
    }
}

#[test]
fn an_upstream_that_prints_a_banner_among_its_messages_still_connects() {
    Bridged::start(Via::Stdio, json!({ "banner": "Mock server ready!" })).assert_works();
}

#[test]
fn one_connection_serves_every_call() {
    for via in [Via::Stdio, Via::Http] {
        let mut bridged = Bridged::start(via, json!({}));
        let held = bridged.hold("first");
        bridged.assert_works();
        bridged.call("release", json!({})).success();
        bridged.client.finish(held).success();
        assert_eq!(times(&bridged.close(), "handshake"), 1);
    }
}

#[test]
fn an_http_session_is_deleted_when_the_host_ends() {
    let mut bridged = Bridged::start(Via::Http, json!({}));
    bridged.assert_works();
    assert_eq!(times(&bridged.close(), "session deleted"), 1);
}

#[test]
fn the_bindings_roots_are_offered_as_mcp_roots() {
    for (via, options) in every_upstream() {
        let root = "fs = [{ host = './root', guest = '/data' }]";
        let mut bridged = Bridged::configured(via, options, root, "");
        let uri = format!("file://{}", bridged.project.path("root").display());
        let roots = json!([{ "uri": uri, "name": "/data" }]);
        assert_eq!(bridged.call("roots", json!({})).data()["roots"], roots);
    }
}

#[test]
fn a_binding_without_roots_does_not_claim_to_have_any() {
    let roots = Bridged::start(Via::Stdio, json!({})).call("roots", json!({})).data();
    assert_eq!(roots, json!({ "roots": null }));
}

#[test]
fn an_upstream_without_resources_or_prompts_lists_none() {
    let mut bridged = Bridged::start(Via::Stdio, json!({}));
    let mut list = |tool| bridged.client.call(tool, json!({})).data();
    let nothing = json!({ "resources": [], "resourceTemplates": [] });
    assert_eq!(list("McpService_M_ToListResources"), nothing);
    assert_eq!(list("McpService_M_ToListPrompts"), json!({ "prompts": [] }));
}
