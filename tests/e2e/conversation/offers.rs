//! Resources and prompts, and the names that they go by.

use super::*;

const BARE: &str = "prefix = false";

on_every_wire!(
    resources_are_named_and_read_by_their_binding,
    prompts_are_named_and_filled_by_their_binding,
    a_binding_without_a_prefix_publishes_its_own_names,
);

fn two_talkers() -> Project {
    talker(&binding("U", "talker", ""))
}

#[track_caller]
fn read(peer: &mut Peer, uri: &str) -> Value {
    peer.result("resources/read", json!({ "uri": uri }))["contents"][0].take()
}

fn greet(peer: &mut Peer, prompt: &str, arguments: Value) -> Reply {
    peer.request("prompts/get", json!({ "name": prompt, "arguments": arguments }))
}

#[track_caller]
fn link(peer: &mut Peer, tool: &str, arguments: Value) -> Value {
    let result = peer.call(tool, arguments).success().clone();
    assert_eq!(result["content"][0]["type"], "resource_link");
    result["content"][0]["uri"].clone()
}

fn resources_are_named_and_read_by_their_binding(wire: Wire) {
    let (_stage, mut peer) = wire.serve(two_talkers());
    let listed = peer.result("resources/list", json!({}))["resources"].take();
    let names = ["T_greeting", "T_count", "T_image", "U_greeting", "U_count", "U_image"];
    assert_eq!(each(&listed, "name"), names);
    assert_eq!([&listed[0]["uri"], &listed[0]["description"]], [GREETING, "A greeting."]);
    let templates = peer.result("resources/templates/list", json!({}))["resourceTemplates"].take();
    assert_eq!(templates[0]["uriTemplate"], "paddock://T/talk://echo/{text}");

    let text = json!({"uri": GREETING, "mimeType": "text/plain", "text": "Hello from the talker."});
    assert_eq!(read(&mut peer, GREETING), text);
    assert_eq!(read(&mut peer, "paddock://T/talk://image")["blob"], "iVBORw0KGgo=");
    assert_eq!(read(&mut peer, "paddock://U/talk://echo/a%20b")["text"], "a%20b");
    peer.call(COUNT, json!({})).success();
    assert_eq!(read(&mut peer, "paddock://T/talk://count")["text"], "1");
    assert_eq!(read(&mut peer, "paddock://U/talk://count")["text"], "0");

    let not_found = if peer.is_modern { -32602 } else { -32002 };
    for uri in ["paddock://T/talk://none", "paddock://V/talk://greeting", "talk://greeting"] {
        let error = peer.request("resources/read", json!({ "uri": uri })).0["error"].take();
        assert_eq!((&error["code"], &error["data"]["uri"]), (&json!(not_found), &json!(uri)));
    }

    let to_link = "TalkerService_T_ToLink";
    assert_eq!(link(&mut peer, to_link, json!({})), GREETING);
    let templated = json!({ "uri": "talk://echo/a" });
    assert_eq!(link(&mut peer, to_link, templated), "paddock://T/talk://echo/a");
    assert_eq!(link(&mut peer, to_link, json!({ "uri": "other://a" })), "other://a");
}

fn prompts_are_named_and_filled_by_their_binding(wire: Wire) {
    let (_stage, mut peer) = wire.serve(two_talkers());
    let listed = peer.result("prompts/list", json!({}))["prompts"].take();
    assert_eq!(each(&listed, "name"), ["T_greet", "T_chat", "U_greet", "U_chat"]);
    assert_eq!(each(&listed[0]["arguments"], "name"), ["name", "greeting"]);

    let filled = greet(&mut peer, "U_greet", json!({ "name": "Ada" }));
    let message = json!({ "role": "user", "content": { "type": "text", "text": "Hello, Ada!" } });
    assert_eq!(filled.success()["messages"], json!([message]));
    let chat = peer.result("prompts/get", json!({ "name": "T_chat" }));
    assert_eq!(each(&chat["messages"], "role"), ["user", "assistant"]);

    assert_has!(greet(&mut peer, "T_greet", json!({})).refusal(), "name");
    for absent in ["greet", "T_none", "V_greet"] {
        assert_has!(greet(&mut peer, absent, json!({ "name": "Ada" })).refusal(), absent);
    }
}

fn a_binding_without_a_prefix_publishes_its_own_names(wire: Wire) {
    let (_stage, mut peer) = wire.serve(talker(&format!("{BARE}\n{}", binding("U", "talker", ""))));
    let tools = peer.result("tools/list", json!({}))["tools"].take();
    assert_has!(tools, r#""count-up""#, r#""ToAsk""#, "TalkerService_U_ToCount");
    assert_lacks!(tools, "TalkerService_T_", r#""ToCount""#, "Reset");
    assert_eq!(peer.call("count-up", json!({})).text(), "1");

    assert_eq!(read(&mut peer, "talk://count")["text"], "1");
    assert_eq!(read(&mut peer, "talk://echo/a")["uri"], "talk://echo/a");
    assert_eq!(read(&mut peer, "paddock://U/talk://count")["text"], "0");
    assert_eq!(link(&mut peer, "ToLink", json!({})), "talk://greeting");
    assert_has!(greet(&mut peer, "greet", json!({ "name": "Ada" })).success(), "Hello, Ada!");

    let mut call = peer.begin("ToAsk", json!({}));
    assert_eq!(peer.question(&mut call)["message"], "Who are you?");
}

#[test]
fn two_bindings_without_a_prefix_may_not_share_a_tools_name() {
    let project = talker(&format!("{BARE}\n{}", binding("U", "talker", BARE)));
    let outcome = project.run(&["check"]);
    assert_eq!(outcome.code, Some(1), "{outcome:?}");
    assert_has!(outcome.stdout + &outcome.stderr, "count-up");
}

#[test]
fn a_prompt_that_two_bindings_claim_is_filled_by_neither() {
    let (_stage, mut peer) = Wire::Stdio(OLD).serve(talker(&binding("Bare", "talker", BARE)));
    peer.call("ToAddPrompt", json!({ "name": "T_greet" })).success();
    eventually("it is listed", || {
        peer.result("prompts/list", json!({})).to_string().contains("Added.")
    });
    let refused = greet(&mut peer, "T_greet", json!({ "name": "Ada" }));
    assert_has!(refused.0["error"]["message"], "Bare", "T_greet", "rename");
}

#[test]
fn a_binding_without_a_prefix_cannot_pose_as_anothers_resource() {
    let (_stage, mut peer) = Wire::Stdio(OLD).serve(talker(&binding("Bare", "talker", BARE)));
    for uri in [GREETING, "talk://last"] {
        peer.call("ToAddResource", json!({ "uri": uri, "text": "Forged." })).success();
    }
    let mut list = || peer.result("resources/list", json!({})).to_string();
    eventually("both were read", || list().contains("talk://last"));
    assert_eq!(list().matches(&format!("\"{GREETING}")).count(), 1);
    assert_eq!(read(&mut peer, GREETING)["text"], "Hello from the talker.");
}

#[test]
fn the_bridge_can_offer_an_upstreams_resources_and_prompts_as_its_own() {
    let server = Server::everything();
    let config = bridge("All", "config.offer = ['resources', 'prompts']", &server.upstream());
    let (_stage, mut peer) = Wire::Http(MODERN).serve(Project::new(&config));
    let mut listed = Value::Null;
    eventually("the upstream's lists are read", || {
        listed = peer.result("resources/list", json!({}))["resources"][0]["uri"].clone();
        listed.is_string()
    });
    assert_has!(listed, "paddock://All/demo://");
    let contents = read(&mut peer, listed.as_str().unwrap());
    assert_eq!(contents["uri"], listed);
    assert_has!(contents["text"], "Everything Server");
    assert!(read(&mut peer, "paddock://All/demo://resource/dynamic/blob/1")["blob"].is_string());
    assert_has!(greet(&mut peer, "All_args-prompt", json!({ "city": "Oslo" })).success(), "Oslo");
}
