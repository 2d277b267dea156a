//! Calls through the bridge: their results, their concurrency and their cancellation.

use super::*;

#[test]
fn a_five_megabyte_image_arrives_whole() {
    let upstreams = [
        (Via::Stdio, json!({})),
        (Via::Http, json!({})),
        (Via::Http, json!({"eventStream": true})),
    ];
    for (via, options) in upstreams {
        let reply = Bridged::start(via, options).call("image", json!({ "bytes": 5_100_000 }));
        let image = &reply.success()["content"][0];
        assert_eq!(image["mimeType"], "image/png");
        assert!(image["data"] == "YWJj".repeat(1_700_000));
    }
}

#[test]
fn structured_content_and_every_kind_of_block_arrive_unchanged() {
    let result = json!({
        "content": [
            { "type": "text", "text": "plain" },
            { "type": "text", "text": "noted", "annotations": { "audience": ["user"] } },
            { "type": "audio", "mimeType": "audio/wav", "data": "AAEC" },
            { "type": "resource", "resource": { "uri": "a:b", "mimeType": "x/y", "text": "t" } },
            { "type": "resource", "resource": { "uri": "a:c", "blob": "AAEC" } },
            { "type": "resource_link", "uri": "a:d", "name": "link" },
        ],
        "structuredContent": { "deep": [{ "null": null, "half": 0.5, "é": "🐎" }] },
    });
    let reply = Bridged::start(Via::Stdio, json!({})).call("reply", result.clone());
    assert_eq!(reply.success()["content"], result["content"]);
    assert_eq!(reply.data(), result["structuredContent"]);
}

#[test]
fn the_text_call_returns_only_text_or_else_the_data() {
    let mut bridged = Bridged::start(Via::Stdio, json!({}));
    let image = json!({ "type": "image", "mimeType": "image/png", "data": "AAEC" });
    for (result, text) in [
        (json!({ "content": [image, { "type": "text", "text": "words" }] }), "words"),
        (json!({ "content": [], "structuredContent": { "n": 1 } }), r#"{"n":1}"#),
    ] {
        let call = json!({ "name": "reply", "arguments": result });
        let reply = bridged.client.call("McpService_M_ToCallTextTool", call);
        assert_eq!(reply.success()["content"], json!([{ "type": "text", "text": text }]));
    }
}

#[test]
fn an_upstreams_errors_are_error_results_that_name_the_binding() {
    for (via, options) in every_upstream() {
        let mut bridged = Bridged::start(via, options);
        let failed = json!({ "isError": true, "content": [{ "type": "text", "text": "no hay" }] });
        assert_has!(bridged.call("reply", failed).error(), "McpService#M", "no hay");
        let refused = bridged.call("refuse", json!({ "code": -32000, "message": "no oats" }));
        assert_has!(refused.error(), "McpService#M", "no oats", "-32000");
        assert_eq!(times(&bridged.close(), "call refuse"), 1);
    }
}

#[test]
fn slow_calls_hold_up_no_others_and_each_gets_its_own_answer() {
    for (via, options) in every_upstream() {
        let mut bridged = Bridged::start(via, options);
        let held = ["one", "two", "three"].map(|text| (bridged.hold(text), text));
        bridged.assert_works();
        assert_eq!(bridged.call("release", json!({})).text(), "3");
        for (id, text) in held {
            assert_eq!(bridged.client.finish(id).text(), text);
        }
    }
}

#[test]
fn two_clients_with_the_same_request_id_on_one_upstream_get_their_own_answers() {
    let mut first = Bridged::start(Via::Http, json!({}));
    let mut second = first.project.serve();
    let id = first.hold("first");
    let hold = json!({ "name": "hold", "arguments": { "text": "second" } });
    assert_eq!(second.begin("McpService_M_ToCallTool", hold), id);
    first.await_event("holding second");
    first.call("release", json!({})).success();
    assert_eq!([first.client.finish(id).text(), second.finish(id).text()], ["first", "second"]);
}

#[test]
fn cancelling_a_call_reaches_the_upstream() {
    for (via, options) in every_upstream() {
        let mut bridged = Bridged::configured(via, options, "", "timeout = '1h'");
        let id = bridged.hold("for ever");
        bridged.client.cancel(id);
        bridged.await_event("cancelled");
        bridged.assert_works();
        assert!(!bridged.client.was_answered(id));
    }
}

#[test]
fn a_flood_on_standard_error_is_drained_and_its_tail_is_quoted() {
    let mut bridged = Bridged::start(Via::Stdio, json!({}));
    let mut flood = json!({ "bytes": 256 << 10, "lastLine": "the gate is open" });
    assert_eq!(bridged.call("chatter", flood.clone()).text(), "done");

    flood["lastLine"] = json!("the horse has bolted");
    flood["exit"] = json!(7);
    let error = bridged.call("chatter", flood).error();
    assert_has!(error, "exit status: 7", "the horse has bolted");
    assert!(error.len() < 8192, "{} bytes", error.len());
}
