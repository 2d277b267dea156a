//! Questions on a revision where the client answers by sending its request again.

use super::*;

#[track_caller]
fn asked(peer: &mut Peer) -> Exchange {
    let mut call = peer.begin(ASK, json!({}));
    peer.question(&mut call);
    call
}

/// Answers a copy, so that the same state can be tried again.
fn retry(peer: &mut Peer, call: &Exchange, name: &str) -> Reply {
    let mut call = call.clone();
    peer.answer(&mut call, accept(name));
    peer.finish(&call)
}

fn first_run_with(name: &str) -> Value {
    json!({ "runs": 1, "answers": [{ "action": "accepted", "content": { "name": name } }] })
}

#[test]
fn a_state_works_once_and_only_as_it_was_given() {
    for wire in [Wire::Stdio(MODERN), Wire::Http(MODERN)] {
        let (_stage, mut peer) = wire.serve(talker(""));
        let call = asked(&mut peer);
        let (mut altered, mut misdirected) = (call.clone(), call.clone());
        altered.asked["result"]["requestState"] = json!("made up");
        misdirected.params["name"] = json!(COUNT);
        for wrong in [altered, misdirected] {
            assert_has!(retry(&mut peer, &wrong, "Eve").refusal(), "requestState");
        }

        assert_eq!(retry(&mut peer, &call, "Ada").data(), first_run_with("Ada"));
        assert_has!(retry(&mut peer, &call, "Ada").refusal(), "requestState");
        assert_eq!(peer.call(ASK, json!({ "times": 0 })).data()["runs"], 2);
    }
}

#[test]
fn a_state_belongs_to_one_session_of_one_client() {
    let project = talker(TWO_CLIENTS);
    let host = project.serve_http();
    let [ann, bob] = ["ann", "bob"].map(|name| project.client(&host, name));
    let peer = |caller: &Caller| Peer::on_http(caller, MODERN, can_answer());
    let call = asked(&mut peer(&ann.in_session("one")));

    let others = [bob.in_session("one"), host.operator.in_session("one"), ann.in_session("two")];
    for other in others.iter().chain([&ann]) {
        assert_has!(retry(&mut peer(other), &call, "Eve").refusal(), "requestState");
    }
    assert_eq!(
        retry(&mut peer(&ann.in_session("one")), &call, "Ann").data(),
        first_run_with("Ann")
    );
}

#[test]
fn a_retry_without_a_usable_answer_is_asked_again_on_the_same_run() {
    let (_stage, mut peer) = Wire::Http(MODERN).serve(talker(""));
    let mut call = asked(&mut peer);
    peer.answer(&mut call, json!({ "action": "shrug" }));
    peer.question(&mut call);
    call.asked["result"]["inputRequests"] = json!({ "another": {} });
    peer.answer(&mut call, accept("Eve"));
    assert_eq!(peer.question(&mut call)["message"], "T asks: Who are you?");
    assert_eq!(retry(&mut peer, &call, "Ada").data(), first_run_with("Ada"));
}

#[test]
fn a_state_expires_with_its_question() {
    for wire in [Wire::Stdio(MODERN), Wire::Http(MODERN)] {
        let (_stage, mut peer) = wire.serve(talker("limits.question = '500ms'"));
        let call = asked(&mut peer);
        // This waits for the instance, which the question holds.
        assert_eq!(peer.call(COUNT, json!({})).text(), "1");
        assert_has!(retry(&mut peer, &call, "Ada").refusal(), "expired");
        assert_eq!(peer.call(ASK, json!({ "times": 0 })).data()["runs"], 2);
    }
}

#[test]
fn the_end_of_a_named_session_frees_the_instance_that_waits_for_its_answer() {
    let project = talker("");
    let host = project.serve_http();
    let leaver = host.operator.in_session("leaver");
    asked(&mut Peer::on_http(&leaver, MODERN, can_answer()));
    assert!(leaver.send("DELETE", "/api/session", "").status < 300);
    assert_eq!(host.operator.ask(COUNT), "1");
}

#[test]
fn the_end_of_a_handshakes_session_frees_the_instance_too() {
    let project = talker("");
    let host = project.serve_http();
    let client = HttpClient::greeted(&host.operator, OLD, can_answer());
    let mut stream = client.begin(ASK, json!({})).stream();
    stream.receive(|it| it["method"] == "elicitation/create");
    assert!(client.caller.send("DELETE", "/mcp", "").status < 300);
    assert_eq!(host.operator.ask(COUNT), "1");
}
