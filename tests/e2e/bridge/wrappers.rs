//! `expose` and `generic`: an upstream's tools as tools of their own.

use super::*;

fn exposing(via: Via, options: Value, globs: &str) -> Bridged {
    Bridged::configured(
        via,
        options,
        &format!("config = {{ expose = [{globs}], generic = false }}"),
        "",
    )
}

fn tool(name: &str) -> Value {
    json!({ "name": name, "inputSchema": { "type": "object" } })
}

#[test]
fn a_wrapper_has_the_tools_own_schema_description_and_annotations() {
    let mut bridged = exposing(Via::Stdio, json!({}), "'echo'");
    let wrapper = bridged.client.tool("McpService_M_ToEcho");
    assert_eq!(wrapper["description"], "Returns the text.");
    assert_eq!(wrapper["inputSchema"]["properties"], json!({ "text": { "type": "string" } }));
    assert_eq!(wrapper["annotations"], json!({ "readOnlyHint": true }));

    assert_eq!(bridged.client.call("McpService_M_ToEcho", json!({ "text": "hi" })).text(), "hi");
    assert_has!(bridged.client.call("McpService_M_ToEcho", json!({})).error(), "wrong arguments");
    assert_eq!(times(&bridged.close(), "call echo"), 1);
}

#[test]
fn without_generic_only_the_wrappers_can_be_listed_or_called() {
    let mut bridged = exposing(Via::Stdio, json!({}), "'echo'");
    bridged.client.tool("McpService_M_ToEcho");
    assert_eq!(bridged.client.tool_names(), ["McpService_M_ToEcho"]);
    assert_has!(bridged.call("describe", json!({})).refusal(), "there is no tool");
}

#[test]
fn without_generic_an_expose_that_matches_nothing_fails_with_the_nearest_name() {
    let status = exposing(Via::Stdio, json!({}), "'ecoh'").project.status("M");
    assert_eq!(status["initialization"], "failed");
    assert_has!(status["error"], "leaves no tools", "echo");
}

#[test]
fn all_of_101_tools_in_pages_of_50_are_listed() {
    let tools: Vec<_> = (0..101).map(|n| tool(&format!("item_{n}"))).collect();
    let options = json!({ "moreTools": tools, "pageSize": 50 });
    let mut bridged = exposing(Via::Stdio, options, "'item_*'");
    assert_eq!(ask(&mut bridged.client, "McpService_M_ToItem100"), "item_100");
    assert_eq!(bridged.client.tools().len(), 101);
}

#[test]
fn tools_whose_wrappers_would_share_a_name_each_keep_their_own() {
    let names = ["get-sum", "get_sum", "ping", "größe"];
    let options = json!({ "moreTools": names.map(tool) });
    let mut bridged = exposing(Via::Stdio, options, "'g*', 'ping'");
    eventually("the wrappers are listed", || !bridged.client.tools().is_empty());
    let wrappers = bridged.client.tool_names();
    let mut called: Vec<_> = wrappers.iter().map(|it| ask(&mut bridged.client, it)).collect();
    called.sort();
    assert_eq!(called, ["get-sum", "get_sum", "größe", "ping"]);
}

#[test]
fn one_malformed_upstream_tool_does_not_hide_the_others() {
    let invalid = json!({ "name": "odd", "inputSchema": { "type": "object", "required": true } });
    for odd in [invalid, json!({ "name": "odd" })] {
        let bridged = exposing(Via::Stdio, json!({ "moreTools": [odd] }), "'echo', 'odd'");
        let status = bridged.project.status("M");
        assert!(status["tools"][0] == "McpService_M_ToEcho", "{}", status["error"]);
    }
}

#[test]
fn a_tool_that_the_upstream_adds_reaches_the_client_as_a_change() {
    for (via, options) in every_upstream() {
        let subscribes = options["revision"] == MODERN;
        let mut bridged = exposing(via, options, "'add_tool', 'new_*'");
        bridged.client.tool("McpService_M_ToAddTool");
        if subscribes {
            bridged.await_event("subscribed");
        }
        bridged.client.call("McpService_M_ToAddTool", json!({ "name": "new_one" })).success();
        bridged.client.notice(TOOLS_CHANGED);
        bridged.client.tool("McpService_M_ToNewOne");
        assert_eq!(ask(&mut bridged.client, "McpService_M_ToNewOne"), "new_one");
    }
}

#[test]
fn a_wrapper_can_be_the_first_call_of_a_binding_that_starts_on_first_use() {
    let more = "auto-initialize = false\nconfig.expose = ['echo']";
    let project = Project::new(&bridge("M", more, &mock(json!({}))));
    assert_eq!(project.call("McpService_M_ToEcho", json!({ "text": "hi" })).success(), "hi");
}

#[test]
fn wrappers_come_by_themselves_after_a_listing_has_failed() {
    let options = json!({ "failingLists": 2 });
    let mut bridged = Bridged::configured(Via::Stdio, options, "config.expose = ['echo']", "");
    assert_eq!(bridged.client.tool("McpService_M_ToEcho")["description"], "Returns the text.");
}

#[test]
fn a_wrapper_that_cannot_be_learned_fails_with_the_cause() {
    let options = json!({ "failingLists": 1000 });
    let mut bridged = Bridged::configured(Via::Stdio, options, "config.expose = ['echo']", "");
    assert_has!(bridged.client.call("McpService_M_ToEcho", json!({})).error(), "No list today");
    bridged.assert_works();
}

#[test]
fn status_names_an_exposed_tool_that_the_upstream_lacks() {
    let project = Project::new(&bridge("M", "config.expose = ['ecoh']", &mock(json!({}))));
    assert_has!(project.status("M")["warnings"], "ecoh", "echo");
}
