//! Sessions: whose they are, how long they last, and how many there may be.

use super::*;

const OWN: &str = "lifetime = 'session'";

fn with_clients(limits: &str) -> Project {
    let clients = client("ann", &["R.*"]) + &client("bob", &["R.*"]);
    Project::new(&format!("{limits}\n{}{clients}", rogue(OWN)))
}

#[track_caller]
fn ping_status(client: &HttpClient) -> u16 {
    client.send("ping", json!({})).response().status
}

#[test]
fn a_session_is_a_handshake_a_key_or_the_clients_default() {
    let project = Project::new(&rogue(OWN));
    let host = project.serve_http();
    let (default, keyed) = (&host.operator, host.operator.in_session("one"));
    let (first, second) = (default.mcp(OLD), keyed.mcp("2025-03-26"));
    assert_eq!([first.ask(COUNT), first.ask(COUNT), second.ask(COUNT)], ["1", "2", "1"]);
    assert_eq!([keyed.ask(COUNT), keyed.mcp(MODERN).ask(COUNT)], ["1", "2"]);
    assert_eq!([default.ask(COUNT), default.mcp(MODERN).ask(COUNT)], ["1", "2"]);
    assert_eq!(default.in_session("One").ask(COUNT), "1");
}

#[test]
fn a_key_is_1_to_128_visible_characters() {
    let project = probe("");
    let host = project.serve_http();
    let describe = |key: &str| host.operator.in_session(key).call("A.ToDescribeBinding", json!({}));
    for key in ["../a/\"b\"", &"k".repeat(128)] {
        let caller = &describe(key).json()["structuredContent"]["caller"];
        assert_eq!([&caller["client"], &caller["session"]], ["operator", key]);
    }
    for key in ["", "two words", "clé", &"k".repeat(129)] {
        assert_has!(describe(key).problem(400, "invalid"), "Paddock-Session");
    }
}

#[test]
fn another_clients_key_names_another_session() {
    let project = with_clients("");
    let host = project.serve_http();
    let [ann, bob] = ["ann", "bob"].map(|name| project.client(&host, name));
    let handshake = ann.mcp(OLD);
    let count_hers = || [ann.ask(COUNT), ann.in_session("key").ask(COUNT), handshake.ask(COUNT)];
    assert_eq!(count_hers(), ["1"; 3]);

    let listed = sessions(&host, "R");
    let keys = listed.iter().filter_map(|it| it.strip_prefix("ann ")?.split(' ').next());
    assert_eq!(keys.clone().count(), 3);
    for guess in keys.map(|key| bob.in_session(key)) {
        assert_eq!(guess.ask(COUNT), "1");
        guess.send("DELETE", "/api/session", "").expect(200);
    }
    assert_eq!(host.operator.in_session("key").ask(COUNT), "1");
    assert_eq!(count_hers(), ["2"; 3]);
}

#[test]
fn another_clients_mcp_session_id_names_nothing() {
    let project = with_clients("");
    let host = project.serve_http();
    let [ann, bob] = ["ann", "bob"].map(|name| project.client(&host, name));
    let hers = ann.mcp(OLD);
    let id = hers.session.as_deref().unwrap();
    assert_eq!(hers.ask(COUNT), "1");

    for other in [&bob, &host.operator] {
        let guess = HttpClient::new(&other.with("mcp-session-id", id), OLD, json!({}));
        guess.begin(COUNT, json!({})).response().expect(404);
        guess.caller.get("/mcp").expect(404);
        guess.caller.send("DELETE", "/mcp", "");
    }
    assert_eq!(hers.ask(COUNT), "2");
    for path in ["/api/services", "/api/logs"] {
        assert_lacks!(host.operator.get(path).json(), id);
    }
}

#[test]
fn ending_a_session_stops_its_instance_and_frees_its_key() {
    let project = Project::new(&rogue(OWN));
    let host = project.serve_http();
    let (keyed, handshake) = (host.operator.in_session("key"), host.operator.mcp(OLD));
    assert_eq!([keyed.ask(COUNT), keyed.ask(COUNT), handshake.ask(COUNT)], ["1", "2", "1"]);

    keyed.send("DELETE", "/api/session", "").expect(200);
    host.process.await_log("rogue stopping at count 2");
    assert!(handshake.caller.send("DELETE", "/mcp", "").status < 300);
    host.process.await_log("rogue stopping at count 1");
    assert_eq!(sessions(&host, "R").len(), 1);
    assert_eq!((keyed.ask(COUNT).as_str(), ping_status(&handshake)), ("1", 404));
    host.operator.send("DELETE", "/api/session", "").problem(400, "invalid");
}

#[test]
fn a_session_ends_when_idle_and_not_while_it_has_a_stream_or_a_call() {
    let mut latch = Latch::listen();
    let config = format!("limits.session-idle = '2s'\n{}", rogue(&(latch.grant() + OWN)));
    let project = Project::new(&config);
    let host = project.serve_http();
    let keyed = |key| host.operator.in_session(key);
    let (old, modern) = (host.operator.mcp(OLD), keyed("modern").mcp(MODERN));
    let streams = [old.listen(), modern.listen(), keyed("events").events()];
    let mut call = hold(&keyed("call"), &mut latch);
    let count = || [old.ask(COUNT), modern.ask(COUNT), keyed("events").ask(COUNT)];
    assert_eq!(count(), ["1"; 3]);
    assert_eq!(host.operator.ask(COUNT), "1");

    // These begin last, so the others have had as long without a request once they end.
    assert_eq!(keyed("idle").ask(COUNT), "1");
    let idle = host.operator.mcp(OLD);
    eventually("the idle ones end", || sessions(&host, "R").len() == 5);
    assert_eq!((keyed("idle").ask(COUNT).as_str(), ping_status(&idle)), ("1", 404));
    assert_eq!(count(), ["2"; 3]);
    latch.release("done");
    assert_eq!(call.response().output(), "done");

    drop(streams);
    eventually("only the default one is left", || sessions(&host, "R").len() == 1);
    assert_eq!(host.operator.ask(COUNT), "2");
}

#[test]
fn a_session_over_a_clients_limit_gets_429_and_costs_no_other_client() {
    let project = with_clients("limits.sessions = 2");
    let host = project.serve_http();
    let [ann, bob] = ["ann", "bob"].map(|name| project.client(&host, name));
    let (handshake, keyed, third) = (ann.mcp(OLD), ann.in_session("a"), ann.in_session("b"));
    assert_eq!(keyed.ask(COUNT), "1");

    assert_has!(third.call(COUNT, json!({})).problem(429, "busy"), "`limits.sessions`");
    HttpClient::new(&third, MODERN, json!({})).begin(COUNT, json!({})).response().expect(429);
    let refusal = HttpClient::new(&ann, OLD, json!({})).offer(OLD, json!({})).response();
    assert_has!(refusal.expect(429), "`limits.sessions`");
    assert!(refusal.header("retry-after").is_some());
    let leftover = ann.with("mcp-session-id", refusal.header("mcp-session-id").unwrap_or("none"));
    let leftover = HttpClient::new(&leftover, OLD, json!({}));
    eventually("the refusal has left no session", || ping_status(&leftover) == 404);

    assert_eq!([keyed.ask(COUNT), handshake.ask(COUNT), ann.ask(COUNT)], ["2", "1", "1"]);
    assert_eq!([bob.in_session("b").ask(COUNT), bob.mcp(OLD).ask(COUNT)], ["1", "1"]);
    keyed.send("DELETE", "/api/session", "").expect(200);
    assert_eq!(third.ask(COUNT), "1");
}

#[test]
fn status_gives_each_session_its_own_initialization_state() {
    let lines = "lifetime = 'session'\nauto-initialize = false\nconfig.fail_until = '/r/go'\n\
                 fs = [{ host = './root', guest = '/r' }]\n";
    let project = probe(&(lines.to_owned() + &client("ann", &["A.*"]))).with_folder("root");
    let host = project.serve_http();
    let ann = project.client(&host, "ann");
    let count = |key| ann.in_session(key).call("ProbeService_A_ToCount", json!({}));
    project.write("root/go", "");
    count("early").expect(200);
    std::fs::remove_file(project.path("root/go")).unwrap();
    count("late").problem(503, "unavailable");
    ann.in_session("quiet").get("/api/client").expect(200);

    let states =
        ["ann early completed", "ann late failed", "ann quiet skipped", "operator default skipped"];
    assert_eq!(sessions(&host, "A"), states);
    assert_has!(project.run(&["status"]).success(), "ann early: completed", "ann late: failed");
    assert_eq!(count("early").output(), "2");
}
