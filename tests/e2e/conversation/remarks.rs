//! Progress, logs and cancellation.

use super::*;

const LOG: &str = "TalkerService_T_ToLog";
const SLEEP: &str = "TalkerService_T_ToSleep";

on_every_wire!(
    progress_arrives_in_order_and_only_when_asked_for,
    a_cancelled_call_ends_and_its_instance_goes_on,
    logs_arrive_only_when_asked_for_and_from_that_level_up,
    what_a_service_says_is_redacted_and_printable,
);

fn listen(peer: &mut Peer) {
    peer.listen(json!({ "resourceSubscriptions": [GREETING] }));
}

/// After a handshake over HTTP they come among the notices, so a notice marks their end.
#[track_caller]
fn logs(peer: &mut Peer, message: &str) -> Vec<Value> {
    let call = peer.begin(LOG, json!({ "message": message }));
    let (mut logs, reply) = peer.hear_out(&call);
    reply.success();
    peer.call("TalkerService_T_ToUpdateResource", json!({ "uri": "talk://greeting" })).success();
    let notices = std::iter::repeat_with(|| peer.notice());
    logs.extend(notices.take_while(|it| it["method"] != "notifications/resources/updated"));
    logs.retain(|it| it["method"] == "notifications/message");
    logs
}

fn progress_arrives_in_order_and_only_when_asked_for(wire: Wire) {
    let (_stage, mut peer) = wire.serve(talker(""));
    let call = peer.begin(REPORT, json!({ "steps": 3 }));
    let (reports, reply) = peer.hear_out(&call);
    assert_eq!(reply.text(), "done");
    assert_eq!(params(&reports, "progress"), json!([1.0, 2.0, 3.0]));
    let last =
        json!({ "progressToken": REPORT, "progress": 3.0, "total": 3.0, "message": "step 3" });
    assert_eq!(reports[2]["params"], last);

    assert_eq!(peer.call(REPORT, json!({ "steps": 3 })).text(), "done");
}

fn a_cancelled_call_ends_and_its_instance_goes_on(wire: Wire) {
    let (_stage, mut peer) = wire.serve(talker("limits.timeout = '1h'"));
    assert_eq!(peer.call(COUNT, json!({})).text(), "1");
    let call = peer.begin(SLEEP, json!({ "ms": HOUR_MS }));
    assert_eq!(peer.next(&call)["params"]["message"], "sleeping");
    peer.cancel(&call);
    assert_eq!(peer.call(COUNT, json!({})).text(), "2");
}

fn logs_arrive_only_when_asked_for_and_from_that_level_up(wire: Wire) {
    let (_stage, mut peer) = wire.serve(talker(""));
    listen(&mut peer);
    assert!(logs(&mut peer, "a").is_empty());
    for (level, expected) in [
        ("debug", json!(["debug", "info", "warning", "error"])),
        ("notice", json!(["warning", "error"])),
        ("critical", json!([])),
        ("error", json!(["error"])),
    ] {
        peer.set_log_level(level);
        assert_eq!(params(&logs(&mut peer, "a"), "level"), expected, "{level}");
    }
    let line = json!({ "level": "error", "logger": "T", "data": "error: b" });
    assert_eq!(logs(&mut peer, "b")[0]["params"], line);
}

fn what_a_service_says_is_redacted_and_printable(wire: Wire) {
    let project = talker("secrets.TOKEN = { env = 'TOKEN', send-to = ['http://127.0.0.1'] }");
    let (_stage, mut peer) = wire.serve(project.with_variable("TOKEN", "open-sesame"));
    let said = "\u{1b}[31mthe word is open-sesame";
    listen(&mut peer);
    peer.set_log_level("error");
    let line = logs(&mut peer, said).remove(0);

    let schema = json!({ "properties": { "a": { "type": "string", "title": "open-sesame" } } });
    let mut call = peer.begin(ASK, json!({ "message": said, "schema": schema }));
    for message in [line, peer.question(&mut call)] {
        assert_has!(message, "the word is ");
        assert_lacks!(message, "sesame", "\\u001b");
    }
}

#[test]
fn a_flood_of_progress_still_rises_and_the_result_arrives() {
    let (_stage, mut peer) = Wire::Http(MODERN).serve(talker(""));
    let call = peer.begin(REPORT, json!({ "steps": 5000 }));
    let (reports, reply) = peer.hear_out(&call);
    assert_eq!(reply.text(), "done");
    assert!(!reports.is_empty());
    assert!(reports.is_sorted_by_key(|it| it["params"]["progress"].as_f64()));
}

#[test]
fn a_client_gets_the_logs_of_its_own_calls_only() {
    let project = talker(TWO_CLIENTS);
    let host = project.serve_http();
    for revision in [OLD, MODERN] {
        let [mut ann, mut bob] = ann_and_bob(&project, &host, revision);
        ann.set_log_level("error");
        listen(&mut ann);
        bob.call(LOG, json!({ "message": "Bob's" })).success();
        assert_eq!(params(&logs(&mut ann, "Ann's"), "data"), json!(["error: Ann's"]));
    }
}
