//! What a service emits, in the background too, reaches the clients that may see its binding.

use super::*;

const CLIENTS: &str = "[clients.ann]\nmethods = ['A.*', 'Last.*']\n\
                       [clients.bob]\nmethods = ['A.ToCall', 'B.*', 'Last.*']\n";

#[test]
fn events_of_wake_ups_and_callees_reach_only_those_who_have_their_whole_binding() {
    let bindings = warden("A", "services = ['B.*']") + &keeper("B", "") + &keeper("Last", "");
    let project = project(&(bindings + CLIENTS));
    let host = project.serve_http();
    let callers =
        [project.client(&host, "ann"), project.client(&host, "bob"), host.operator.clone()];
    let streams = callers.each_ref().map(Caller::events);
    let sessions = callers.each_ref().map(|caller| {
        let client = caller.mcp(OLD);
        client.result("logging/setLevel", json!({ "level": "notice" }));
        client.listen()
    });

    host.set_timer("A", "feed", after(0), json!({ "emit": "woke" }));
    host.all_wake_ups("A");
    callers[0]
        .answer("A.ToCall", json!({ "method": "B.ToEmit", "arguments": { "name": "called" } }));
    host.answer("Last.ToEmit", json!({ "name": "last" }));

    let expected = [&["woke", "last"][..], &["called", "last"], &["woke", "called", "last"]];
    for ((mut stream, mut session), expected) in streams.into_iter().zip(sessions).zip(expected) {
        let events = stream.through(|it| it["name"] == "last");
        assert_eq!(Vec::from_iter(events.iter().filter_map(|it| it["name"].as_str())), expected);
        let notices = session.through(|it| it["params"]["data"]["event"] == "last");
        let names = notices.iter().filter_map(|it| it["params"]["data"]["event"].as_str());
        assert_eq!(Vec::from_iter(names), expected);
    }
}

#[test]
fn an_event_has_its_binding_and_data_and_a_bound_on_its_size() {
    let project = project(&keeper("A", "lifetime = 'session'"));
    let host = project.serve_http();
    let mut events = host.operator.events();
    refusal(&host, "A.ToEmit", json!({ "name": "large", "data": "x".repeat(64 << 10) }), "invalid");
    host.set_timer("A", "feed\n馬", after(0), json!({ "emit": "woke" }));
    let event = events.receive(|it| it["event"] == "emitted");
    assert_eq!([&event["binding"], &event["name"], &event["data"]], ["A", "woke", "feed\n馬"]);
}
