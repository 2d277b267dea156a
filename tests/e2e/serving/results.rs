//! Schemas, results and errors, as the official client accepts them.

use crate::prelude::*;

fn puppet(methods: &str) -> Project {
    Project::new(&binding("P", "puppet", &format!("config.methods = [{methods}]")))
}

#[test]
fn results_match_their_output_schemas_and_keep_their_content() {
    let project = probe("");
    let mut client = project.serve_through_sdk();
    // The client checks results against the schemas that it has listed.
    assert_eq!(client.tool("ProbeService_A_ToMakeList")["outputSchema"]["type"], "object");

    let point = json!({ "x": 1, "y": -2 });
    let reply = client.call("ProbeService_A_ToMakePoint", point.clone());
    assert_eq!(reply.data(), point);
    assert_eq!(serde_json::from_str::<Value>(&reply.text()).unwrap(), point);

    let list = client.call("ProbeService_A_ToMakeList", json!({ "count": 3 }));
    assert_eq!(list.data(), json!({ "result": [1, 2, 3] }));

    let image = json!([{ "type": "image", "mimeType": "image/png", "data": "iVBORw0KGgo=" }]);
    assert_eq!(client.call("ProbeService_A_ToMakeImage", json!({})).success()["content"], image);
    client.close();
}

#[test]
fn a_guests_error_is_an_error_result_that_names_the_binding_and_method() {
    let project = probe("");
    let reply = project.serve().call("ProbeService_A_ToFail", json!({ "message": "out of hay" }));
    assert_eq!(reply.error(), "ProbeService#A.ToFail: out of hay");
}

#[test]
fn a_result_that_breaks_the_contract_is_an_error_result() {
    let project = puppet(
        r#""ToAny", { name = "ToPoint", output_schema = { type = "object", required = ["x"] } }"#,
    );
    let mut client = project.serve();
    for (method, reply, complaint) in [
        ("ToPoint", json!({ "structured": { "y": 1 } }), "breaks its output schema"),
        ("ToPoint", json!({ "text": "words" }), "returned no data"),
        ("ToAny", json!({ "structured": "{not json" }), "is not JSON"),
        ("ToAny", json!({ "blocks": [{ "type": "smell" }] }), "malformed content"),
    ] {
        let reply = client.call(&format!("PuppetService_P_{method}"), json!({ "reply": reply }));
        assert_has!(reply.error(), "PuppetService#P.", complaint);
    }
}

#[test]
fn a_schema_that_clients_reject_is_rewritten_and_still_enforced() {
    let schema = json!({
        "oneOf": [
            { "properties": { "list": { "$ref": "#/$defs/List" } }, "required": ["list"] },
            { "properties": { "any": true }, "required": ["any"] },
        ],
        "$defs": { "List": { "type": "array" } },
    });
    let project = puppet(&format!("{{ name = 'ToPick', input_schema = '{schema}' }}"));
    let mut client = project.serve_through_sdk();
    let properties = json!({ "list": { "type": "array", "items": {} }, "any": {} });
    let listed = client.tool("PuppetService_P_ToPick");
    assert_eq!(listed["inputSchema"], json!({ "type": "object", "properties": properties }));

    client.call("PuppetService_P_ToPick", json!({ "list": [] })).success();
    let both = client.call("PuppetService_P_ToPick", json!({ "list": [], "any": 1 }));
    assert_has!(both.error(), "wrong arguments");
    client.close();
}

#[test]
fn an_unusable_method_is_withheld_alone_and_status_says_why() {
    let project = puppet(
        r#""ToGood", "ToTwice", "ToTwice", "To Spaced",
        { name = "ToGarbled", input_schema = "{not json" },
        { name = "ToScalar", input_schema = { type = "string" } },
        { name = "ToInvalid", output_schema = { type = "colour" } },
        { name = "ToHinted", annotations = { readOnlyHint = "maybe" } }"#,
    );
    let mut client = project.serve_through_sdk();
    assert_eq!(client.tool_names(), ["PuppetService_P_ToGood", "PuppetService_P_ToHinted"]);
    client.close();

    let withheld = &project.status("P")["unprojected"];
    let methods = ["ToTwice", "To Spaced", "ToGarbled", "ToScalar", "ToInvalid"];
    assert_eq!(each(withheld, "method"), methods);
    let reasons = ["more than one", "its name", "not JSON", "`object`", "not valid JSON Schema"];
    for (given, wanted) in each(withheld, "reason").into_iter().zip(reasons) {
        assert_has!(given, wanted);
    }
}

#[test]
fn an_unknown_tool_is_refused_with_the_nearest_name() {
    let project = probe("");
    assert_eq!(
        project.serve().call("ProbeService_A_ToCuont", json!({})).refusal(),
        "there is no tool ProbeService_A_ToCuont; did you mean ProbeService_A_ToCount?"
    );
}

#[test]
fn wrong_arguments_are_explained_and_cost_no_state() {
    let project = probe("");
    let mut client = project.serve();
    assert_eq!(ask(&mut client, "ProbeService_A_ToCount"), "1");
    for (arguments, complaint) in [
        (json!({ "x": 1 }), r#""y" is a required property"#),
        (json!({ "x": "private", "y": 2 }), r#"`x` is not of type "integer""#),
        (json!({ "x": 1, "y": 2, "z": 3 }), "'z'"),
    ] {
        let error = client.call("ProbeService_A_ToMakePoint", arguments).error();
        assert_has!(error, "ProbeService#A.ToMakePoint: wrong arguments", complaint, "`x`, `y`");
        assert_lacks!(error, "private");
    }
    assert_eq!(ask(&mut client, "ProbeService_A_ToCount"), "2");
}

#[test]
fn the_largest_integers_arrive_unrounded() {
    let (project, point) = (probe(""), json!({ "x": i64::MAX, "y": i64::MIN }));
    assert_eq!(project.serve().call("ProbeService_A_ToMakePoint", point.clone()).data(), point);
}
