//! An upstream's progress and questions, on their way through the bridge.

use std::time::Duration;

use super::*;

const CALL: &str = "McpService_T_ToCallTool";
/// Where nothing ties a question to the request that it is about.
const UNTIED: Wire = Wire::Stdio(OLD);

on_every_wire!(
    its_progress_reaches_the_caller_whole_and_in_order,
    its_question_reaches_the_caller_and_the_answer_goes_back,
    two_clients_each_get_their_own_progress,
);

/// The mock on a wire, bound as `T` and served over HTTP.
struct Bridged {
    host: HttpHost,
    server: Option<Server>,
    project: Project,
}

impl Bridged {
    fn start(upstream: Wire) -> Self {
        Self::configured(upstream, json!({}), "", "")
    }

    fn configured(upstream: Wire, mut options: Value, more: &str, upstream_lines: &str) -> Self {
        println!("upstream: {upstream:?}");
        let (Wire::Stdio(revision) | Wire::Http(revision)) = upstream;
        options["revision"] = json!(revision);
        let server = matches!(upstream, Wire::Http(_)).then(|| Server::mock(options.clone()));
        let lines = server.as_ref().map_or_else(|| mock(options), Server::upstream);
        let project = Project::new(&(bridge("T", more, &(lines + upstream_lines)) + TWO_CLIENTS));
        Self { host: project.serve_http(), server, project }
    }

    fn peer(&self, revision: &str) -> Peer {
        Peer::on_http(&self.host.operator, revision, can_answer())
    }

    fn clients(&self, revision: &str) -> [Peer; 2] {
        ann_and_bob(&self.project, &self.host, revision)
    }

    #[track_caller]
    fn await_event(&self, event: &str) {
        let process = self.server.as_ref().map_or(&self.host.process, |it| &it.process);
        process.await_log(&format!("event: {event}"));
    }

    /// Begins a call that the upstream holds, after one report.
    #[track_caller]
    fn hold(&self, peer: &mut Peer, text: &str) -> Exchange {
        let call = begin(peer, "progress", json!({ "steps": 1, "hold": text }));
        assert_eq!(peer.next(&call)["params"]["message"], "step 1");
        self.await_event(&format!("holding {text}"));
        call
    }
}

fn begin(peer: &mut Peer, tool: &str, arguments: Value) -> Exchange {
    peer.begin(CALL, json!({ "name": tool, "arguments": arguments }))
}

/// A call in which the upstream says nothing to this client.
#[track_caller]
fn call(peer: &mut Peer, tool: &str, arguments: Value) -> Reply {
    let call = begin(peer, tool, arguments);
    peer.finish(&call)
}

#[track_caller]
fn asked(peer: &mut Peer, message: &str) -> Exchange {
    let mut call = begin(peer, "ask", json!({ "message": message }));
    assert_eq!(peer.question(&mut call)["message"], format!("T asks: {message}"));
    call
}

#[track_caller]
fn assert_answer_arrives(peer: &mut Peer, mut call: Exchange, name: &str) {
    peer.answer(&mut call, accept(name));
    let answer = json!({ "action": "accept", "content": { "name": name, "seats": 2 } });
    assert_eq!(peer.finish(&call).data(), answer);
}

#[track_caller]
fn assert_declined(peer: &mut Peer) {
    assert_eq!(call(peer, "ask", json!({ "message": "Who?" })).data()["action"], "decline");
}

fn its_progress_reaches_the_caller_whole_and_in_order(upstream: Wire) {
    let bridged = Bridged::start(upstream);
    for revision in [OLD, MODERN] {
        let mut peer = bridged.peer(revision);
        let call = begin(&mut peer, "progress", json!({ "steps": 20 }));
        let (reports, reply) = peer.hear_out(&call);
        assert_eq!(reply.text(), "done");
        assert_eq!(params(&reports, "progress"), Value::from_iter((1..=20).map(f64::from)));
        let first =
            json!({ "progressToken": CALL, "progress": 1.0, "total": 20.0, "message": "step 1" });
        assert_eq!(reports[0]["params"], first);
    }
}

fn its_question_reaches_the_caller_and_the_answer_goes_back(upstream: Wire) {
    let bridged = Bridged::start(upstream);
    for revision in [OLD, MODERN] {
        let mut peer = bridged.peer(revision);
        let question = asked(&mut peer, "Who?");
        assert_answer_arrives(&mut peer, question, "Ada");

        let wrong = json!({ "action": "accept", "content": { "name": 5 } });
        for (answer, heard) in [(json!({ "action": "decline" }), "decline"), (wrong, "cancel")] {
            let mut question = asked(&mut peer, "Who?");
            peer.answer(&mut question, answer);
            assert_eq!(peer.finish(&question).data(), json!({ "action": heard }));
        }

        let visit = json!({"mode": "url", "message": "Go", "url": "http://127.0.0.1/", "elicitationId": "1"});
        let refusal = if matches!(upstream, Wire::Stdio(OLD) | Wire::Http(OLD)) {
            "error"
        } else {
            "decline"
        };
        assert_eq!(call(&mut peer, "ask", visit).data()["action"], refusal);
        assert_declined(&mut Peer::on_http(&bridged.host.operator, revision, json!({})));
    }
}

fn two_clients_each_get_their_own_progress(upstream: Wire) {
    let bridged = Bridged::start(upstream);
    let [mut ann, mut bob] = bridged.clients(OLD);
    let (anns, bobs) = (bridged.hold(&mut ann, "Ann's"), bridged.hold(&mut bob, "Bob's"));
    call(&mut bob, "release", json!({})).success();
    assert_eq!([ann.finish(&anns).text(), bob.finish(&bobs).text()], ["Ann's", "Bob's"]);
}

#[test]
fn a_client_on_stdio_hears_an_upstream_too() {
    for wire in [Wire::Stdio(OLD), Wire::Stdio(MODERN)] {
        let (_stage, mut peer) = wire.serve(Project::new(&bridge("T", "", &mock(json!({})))));
        let question = asked(&mut peer, "Who?");
        assert_answer_arrives(&mut peer, question, "Ada");
        let held = begin(&mut peer, "progress", json!({ "steps": 1, "hold": "it" }));
        assert_eq!(peer.next(&held)["params"]["message"], "step 1");
    }
}

#[test]
fn two_clients_each_get_their_own_question_where_it_is_tied_to_a_request() {
    for upstream in [Wire::Stdio(MODERN), Wire::Http(OLD), Wire::Http(MODERN)] {
        let bridged = Bridged::start(upstream);
        for revision in [OLD, MODERN] {
            let [mut ann, mut bob] = bridged.clients(revision);
            let (anns, bobs) = (asked(&mut ann, "Ann?"), asked(&mut bob, "Bob?"));
            assert_answer_arrives(&mut bob, bobs, "Bob");
            assert_answer_arrives(&mut ann, anns, "Ann");
        }
    }
}

#[test]
fn an_untied_question_is_declined_while_another_request_is_under_way() {
    let bridged = Bridged::configured(UNTIED, json!({ "askOnList": true }), "", "");
    let [mut ann, mut bob] = bridged.clients(OLD);
    let held = bridged.hold(&mut ann, "Ann's");
    assert_declined(&mut bob);
    bob.call("McpService_T_ToListServerTools", json!({})).success();
    bridged.await_event("answered May I list?: decline");

    call(&mut bob, "release", json!({})).success();
    assert_eq!(ann.finish(&held).text(), "Ann's");
    let question = asked(&mut bob, "Bob?");
    assert_answer_arrives(&mut bob, question, "Bob");
}

#[test]
fn an_untied_question_is_declined_after_another_session_gave_a_request_up() {
    let bridged = Bridged::start(UNTIED);
    let [mut ann, mut bob] = bridged.clients(OLD);
    let held = bridged.hold(&mut ann, "Ann's");
    ann.cancel(&held);
    bridged.await_event("cancelled");
    assert_declined(&mut bob);
    let question = asked(&mut ann, "Ann?");
    assert_answer_arrives(&mut ann, question, "Ann");
}

#[test]
fn questions_end_with_their_request_and_never_pass_to_the_next_caller() {
    let bridged = Bridged::start(UNTIED);
    let [mut ann, mut bob] = bridged.clients(OLD);
    let mut anns = begin(&mut ann, "ask_and_hold", json!({ "messages": ["One", "Two"] }));
    ann.question(&mut anns);
    call(&mut bob, "release", json!({})).success();
    assert_eq!(ann.hear_out(&anns).1.text(), "unanswered");

    let bobs = bridged.hold(&mut bob, "Bob's");
    bridged.await_event("answered One");
    bridged.await_event("answered Two");
    call(&mut ann, "release", json!({})).success();
    assert_eq!(bob.finish(&bobs).text(), "Bob's");
}

#[test]
fn the_upstreams_timeout_stops_while_its_question_waits() {
    let waiting = [UNTIED, Wire::Http(MODERN)].map(|upstream| {
        let bridged =
            Bridged::configured(upstream, json!({}), "limits.timeout = '4s'", "timeout = '4s'");
        let mut peer = bridged.peer(MODERN);
        (asked(&mut peer, "Who?"), peer, bridged)
    });
    std::thread::sleep(Duration::from_millis(4500));
    for (question, mut peer, _bridged) in waiting {
        assert_answer_arrives(&mut peer, question, "Ada");
    }
}
