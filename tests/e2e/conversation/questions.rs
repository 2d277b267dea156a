//! A service's questions to the user.

use std::time::Duration;

use super::*;

on_every_wire!(
    each_kind_of_answer_reaches_one_run_of_the_method,
    a_client_that_cannot_show_a_form_declines,
    an_answer_is_checked_and_gets_its_defaults,
    a_schema_that_is_not_a_form_is_refused_before_anyone_is_asked,
);

/// Answers one question with this schema.
fn fill(peer: &mut Peer, schema: &Value, content: Value) -> Reply {
    let mut call = peer.begin(ASK, json!({ "schema": schema }));
    assert_eq!(&peer.question(&mut call)["requestedSchema"], schema);
    peer.answer(&mut call, json!({ "action": "accept", "content": content }));
    peer.finish(&call)
}

#[track_caller]
fn assert_withdrawn(peer: &mut Peer, call: &Exchange) {
    let mut notices = std::iter::repeat_with(|| peer.notice());
    let withdrawal = notices.find(|it| it["method"] == "notifications/cancelled").unwrap();
    assert_eq!(withdrawal["params"]["requestId"], call.asked["id"]);
}

fn each_kind_of_answer_reaches_one_run_of_the_method(wire: Wire) {
    let (_stage, mut peer) = wire.serve(talker(""));
    let mut call = peer.begin(ASK, json!({ "times": 3 }));
    let declined = json!({ "action": "decline", "content": { "name": "unsent" } });
    for answer in [accept("Ada"), declined, json!({ "action": "cancel" })] {
        assert_eq!(peer.question(&mut call)["message"], "T asks: Who are you?");
        peer.answer(&mut call, answer);
    }
    let answers = json!([
        { "action": "accepted", "content": { "name": "Ada" } },
        { "action": "declined" },
        { "action": "dismissed" },
    ]);
    assert_eq!(peer.finish(&call).data(), json!({ "runs": 1, "answers": answers }));
}

fn a_client_that_cannot_show_a_form_declines(wire: Wire) {
    for capabilities in [json!({}), json!({ "elicitation": { "url": {} } })] {
        let (_stage, mut peer) = wire.serve_to(talker(""), capabilities);
        assert_eq!(peer.call(ASK, json!({})).data()["answers"], json!([{ "action": "declined" }]));
    }
}

fn an_answer_is_checked_and_gets_its_defaults(wire: Wire) {
    let (_stage, mut peer) = wire.serve(talker(""));
    let fields = json!({
        "seats": { "type": "integer", "minimum": 1, "default": 2 },
        "side": { "type": "string", "enum": ["left", "right"] },
    });
    let schema = json!({ "type": "object", "properties": fields, "required": ["side"] });
    let filled = fill(&mut peer, &schema, json!({ "side": "left" })).data();
    assert_eq!(filled["answers"][0]["content"], json!({ "side": "left", "seats": 2 }));

    for (content, culprit) in [
        (json!({}), "side"),
        (json!({ "side": "up" }), "side"),
        (json!({ "side": "left", "seats": 0 }), "seats"),
    ] {
        assert_has!(fill(&mut peer, &schema, content).error(), "the answer is wrong", culprit);
    }
}

fn a_schema_that_is_not_a_form_is_refused_before_anyone_is_asked(wire: Wire) {
    let (_stage, mut peer) = wire.serve(talker(""));
    let long = json!({ "type": "string", "title": "a".repeat(64 << 10) });
    let list = json!({ "type": "array", "items": { "type": "number" } });
    for field in [json!({ "type": "object" }), list, json!({ "type": 5 }), long] {
        let schema = json!({ "type": "object", "properties": { "a": field } });
        assert_has!(peer.call(ASK, json!({ "schema": schema })).error(), "question's schema");
    }
}

#[test]
fn a_form_made_from_a_type_has_only_what_forms_allow() {
    let (_stage, mut peer) = Wire::Stdio(OLD).serve(talker(""));
    let mut call = peer.begin("TalkerService_T_ToTakeOrder", json!({}));
    let form = peer.question(&mut call)["requestedSchema"].take();
    assert_eq!(form["required"], json!(["name", "size"]));
    assert_lacks!(form, "null", "$ref", "uint8");
    let order = json!({ "name": "Ada", "size": "small", "milk": "oat", "extras": ["large"] });
    peer.answer(&mut call, json!({ "action": "accept", "content": order }));
    assert_eq!(peer.finish(&call).data()["milk"], "oat");
}

#[test]
fn the_calls_deadline_stops_while_it_waits_for_an_answer() {
    let waiting = WIRES.map(|wire| {
        let (stage, mut peer) = wire.serve(talker("limits.timeout = '2s'"));
        let mut call = peer.begin(ASK, json!({}));
        peer.question(&mut call);
        (stage, peer, call)
    });
    std::thread::sleep(Duration::from_millis(2500));
    for (_stage, mut peer, mut call) in waiting {
        peer.answer(&mut call, accept("Ada"));
        assert_eq!(peer.finish(&call).data()["answers"][0]["action"], "accepted");
    }
}

#[test]
fn a_question_that_nobody_answers_is_withdrawn_and_names_its_limit() {
    for wire in [Wire::Stdio(OLD), Wire::Http(OLD)] {
        let (_stage, mut peer) = wire.serve(talker("limits.question = '1s'"));
        peer.listen(json!({}));
        let mut call = peer.begin(ASK, json!({}));
        peer.question(&mut call);
        assert_has!(peer.finish(&call).error(), "nobody answered", "limits.question");
        assert_withdrawn(&mut peer, &call);

        peer.answer(&mut call, accept("too late"));
        assert_eq!(peer.call(COUNT, json!({})).text(), "1");
    }
}

#[test]
fn cancelling_a_call_withdraws_its_question_and_frees_the_instance() {
    for wire in [Wire::Stdio(OLD), Wire::Http(OLD)] {
        let (_stage, mut peer) = wire.serve(talker(""));
        peer.listen(json!({}));
        let mut call = peer.begin(ASK, json!({}));
        peer.question(&mut call);
        peer.cancel(&call);
        assert_eq!(peer.call(COUNT, json!({})).text(), "1");
        assert_withdrawn(&mut peer, &call);
    }
}

#[test]
fn an_error_in_place_of_an_answer_dismisses_the_question() {
    let (_stage, mut peer) = Wire::Http(OLD).serve(talker(""));
    let mut call = peer.begin(ASK, json!({}));
    peer.question(&mut call);
    peer.tell(json!({ "id": call.asked["id"], "error": { "code": -32603, "message": "No" } }));
    assert_eq!(peer.finish(&call).data()["answers"], json!([{ "action": "dismissed" }]));
}

#[test]
fn a_caller_outside_mcp_declines() {
    let answers = talker("").call(ASK, json!({})).json()["answers"].take();
    assert_eq!(answers, json!([{ "action": "declined" }]));
}
