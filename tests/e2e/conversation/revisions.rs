//! Each revision of streamable HTTP.

use super::*;

const REVISIONS: [&str; 4] = ["2025-03-26", "2025-06-18", OLD, MODERN];

#[test]
fn each_revision_is_served_over_http() {
    let project = talker("");
    let host = project.serve_http();
    for revision in REVISIONS {
        println!("{revision}");
        let greeting = host.operator.mcp(revision).greeting;
        let spoken = greeting.get("supportedVersions").unwrap_or(&greeting["protocolVersion"]);
        assert_has!(spoken, revision);
        assert_has!(greeting["instructions"], "Talk freely.");

        let mut peer = Peer::on_http(&host.operator, revision, can_answer());
        let list = peer.result("tools/list", json!({}));
        assert_has!(list, COUNT);
        assert_eq!(list["resultType"] == "complete", revision == MODERN, "{}", list["resultType"]);
        let call = peer.begin(REPORT, json!({ "steps": 2 }));
        let (reports, reply) = peer.hear_out(&call);
        assert_eq!((reports.len(), &*reply.text()), (2, "done"));
        assert_has!(peer.result("resources/read", json!({ "uri": GREETING })), "Hello from");
        assert_has!(peer.result("prompts/get", json!({ "name": "T_chat" })), "Gladly.");

        let mut call = peer.begin(ASK, json!({}));
        peer.question(&mut call);
        peer.answer(&mut call, accept("Ada"));
        assert_has!(peer.finish(&call).text(), "Ada");
    }
}

#[test]
fn the_first_revision_needs_no_version_header() {
    let project = talker("");
    let host = project.serve_http();
    let session = host.operator.mcp(REVISIONS[0]).session.unwrap();
    let caller = (host.operator.with("content-type", "application/json"))
        .with("accept", "application/json, text/event-stream")
        .with("mcp-session-id", &session);
    let call =
        json!({"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": {"name": COUNT}});
    assert_eq!(HttpClient::finish(caller.begin("POST", "/mcp", call.to_string())).text(), "1");
}

#[test]
fn a_link_is_text_on_the_revision_that_has_no_links() {
    let (_stage, mut peer) = Wire::Http(REVISIONS[0]).serve(talker(""));
    assert_has!(peer.call("TalkerService_T_ToLink", json!({})).text(), GREETING);
}

#[test]
fn an_unknown_revision_is_told_which_are_spoken() {
    let project = talker("");
    let host = project.serve_http();
    let client = HttpClient::new(&host.operator, "2099-01-01", json!({}));
    let refusal = client.send("tools/list", json!({})).response().expect(400);
    REVISIONS.iter().for_each(|revision| assert_has!(refusal, revision));
}
