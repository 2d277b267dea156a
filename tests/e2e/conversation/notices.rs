//! What a client is told outside any request.

use super::*;

const UPDATED: &str = "notifications/resources/updated";

on_every_wire!(
    each_list_is_announced_when_it_changes,
    only_subscribed_resources_are_announced,
    the_bridge_announces_an_upstreams_new_tool,
);

fn every_list() -> Value {
    json!({ "toolsListChanged": true, "resourcesListChanged": true, "promptsListChanged": true })
}

/// Has the talker run a method that returns nothing.
#[track_caller]
fn have(peer: &mut Peer, method: &str, arguments: Value) {
    peer.call(&format!("TalkerService_T_{method}"), arguments).success();
}

#[track_caller]
fn update(peer: &mut Peer, uri: &str) {
    have(peer, "ToUpdateResource", json!({ "uri": uri }));
}

/// Reads each list once the binding has started, so that any notice is of a later change.
fn catch_up(peer: &mut Peer, filter: Value) {
    have(peer, "ToCount", json!({}));
    for list in ["tools", "resources", "prompts"] {
        peer.result(&format!("{list}/list"), json!({}));
    }
    peer.listen(filter);
}

fn each_list_is_announced_when_it_changes(wire: Wire) {
    let (stage, mut peer) = wire.serve(talker(""));
    catch_up(&mut peer, every_list());

    have(&mut peer, "ToAddResource", json!({ "uri": "talk://new", "text": "New." }));
    assert_eq!(peer.notice()["method"], "notifications/resources/list_changed");
    assert_has!(peer.result("resources/list", json!({})), "paddock://T/talk://new");

    have(&mut peer, "ToAddPrompt", json!({ "name": "new" }));
    assert_eq!(peer.notice()["method"], "notifications/prompts/list_changed");
    assert_has!(peer.result("prompts/list", json!({})), "T_new");

    let config = stage.project.read("paddock.toml") + &binding("E", "echo", "");
    stage.project.write("paddock.toml", config);
    assert_eq!(peer.notice()["method"], TOOLS_CHANGED);
    assert_has!(peer.result("tools/list", json!({})), "EchoService_E_ToEcho");
}

fn only_subscribed_resources_are_announced(wire: Wire) {
    let (_stage, mut peer) = wire.serve(talker(""));
    let count = "paddock://T/talk://count";
    catch_up(&mut peer, json!({ "resourceSubscriptions": [GREETING, count] }));
    update(&mut peer, "talk://image");
    update(&mut peer, "talk://greeting");
    let notice = peer.notice();
    assert_eq!([&notice["method"], &notice["params"]["uri"]], [UPDATED, GREETING]);

    if !peer.is_modern {
        peer.result("resources/unsubscribe", json!({ "uri": GREETING }));
        update(&mut peer, "talk://greeting");
    }
    update(&mut peer, "talk://count");
    assert_eq!(peer.notice()["params"]["uri"], count);
}

fn the_bridge_announces_an_upstreams_new_tool(wire: Wire) {
    let config = bridge("M", "config.expose = ['add_tool', 'new_*']", &mock(json!({})));
    let (_stage, mut peer) = wire.serve(Project::new(&config));
    assert_has!(peer.result("tools/list", json!({})), "McpService_M_ToAddTool");
    peer.listen(every_list());
    peer.call("McpService_M_ToAddTool", json!({ "name": "new_one" })).success();
    while peer.notice()["method"] != TOOLS_CHANGED {}
    assert_has!(peer.result("tools/list", json!({})), "McpService_M_ToNewOne");
}

#[test]
fn a_subscription_gets_only_the_lists_that_it_names() {
    for wire in [Wire::Stdio(MODERN), Wire::Http(MODERN)] {
        let (_stage, mut peer) = wire.serve(talker(""));
        catch_up(&mut peer, json!({ "promptsListChanged": true }));
        have(&mut peer, "ToAddResource", json!({ "uri": "talk://new", "text": "New." }));
        have(&mut peer, "ToAddPrompt", json!({ "name": "new" }));
        let notice = peer.notice();
        assert_eq!(notice["method"], "notifications/prompts/list_changed");
        assert!(!notice["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"].is_null());
    }
}

#[test]
fn events_reach_a_session_whose_log_level_lets_notices_through() {
    for wire in [Wire::Stdio(OLD), Wire::Http(OLD)] {
        let (_stage, mut peer) = wire.serve(talker(""));
        catch_up(&mut peer, json!({ "resourceSubscriptions": [GREETING] }));
        for level in [None, Some("warning")] {
            level.inspect(|it| peer.set_log_level(it));
            have(&mut peer, "ToEmit", json!({ "name": "unheard" }));
            update(&mut peer, "talk://greeting");
            assert_eq!(peer.notice()["method"], UPDATED, "{level:?}");
        }

        peer.set_log_level("notice");
        have(&mut peer, "ToEmit", json!({ "name": "bell", "data": { "rings": 2 } }));
        let data = json!({ "event": "bell", "data": { "rings": 2 } });
        assert_eq!(
            peer.notice()["params"],
            json!({"level": "notice", "logger": "T", "data": data})
        );
        let bad = peer.call("TalkerService_T_ToEmit", json!({ "name": "two words" }));
        assert_has!(bad.error(), "an event's name");
    }
}

#[test]
fn a_sessions_own_instance_tells_no_other_session() {
    let project = talker("lifetime = 'session'");
    let host = project.serve_http();
    let count = "paddock://T/talk://count";
    let [mut first, mut second] = [(); 2].map(|()| Peer::on_http(&host.operator, OLD, json!({})));
    catch_up(&mut second, json!({ "resourceSubscriptions": [GREETING, count] }));
    update(&mut first, "talk://greeting");
    update(&mut second, "talk://count");
    assert_eq!(second.notice()["params"]["uri"], count);
}

#[test]
fn a_binding_without_a_prefix_cannot_announce_anothers_resource() {
    let (_stage, mut peer) =
        Wire::Stdio(OLD).serve(talker(&binding("Bare", "talker", "prefix = false")));
    catch_up(&mut peer, json!({ "resourceSubscriptions": [GREETING, "talk://count"] }));
    for uri in [GREETING, "talk://count"] {
        peer.call("ToUpdateResource", json!({ "uri": uri })).success();
    }
    assert_eq!(peer.notice()["params"]["uri"], "talk://count");
}
