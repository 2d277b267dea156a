//! The JSON routes, with each status that a call can have, and the probes.

use super::*;

#[test]
fn a_call_answers_as_mcp_does() {
    let project = probe("");
    let host = project.serve_http();
    let (client, point) = (host.operator.mcp(OLD), json!({ "x": 1, "y": 2 }));
    for (method, arguments) in [("ToMakePoint", point), ("ToMakeImage", json!({}))] {
        let tool = format!("ProbeService_A_{method}");
        let answer = host.operator.call(&tool, arguments.clone()).json();
        assert_eq!(&answer, client.call(&tool, arguments).success());
    }
    assert_eq!(
        host.operator.get("/api/tools").json(),
        client.result("tools/list", json!({}))["tools"]
    );

    let failure = host.operator.call("A.ToFail", json!({ "message": "no luck" })).expect(500);
    let failure: Value = failure.parse().unwrap();
    assert_eq!(failure["isError"], true);
    assert_eq!(failure["content"][0]["text"], failure["error"]["message"]);
}

#[test]
fn the_body_is_an_object_or_empty() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    let send = |body: &[u8]| host.operator.send("POST", "/api/tools/R.ToCount", body);
    let nested = format!("{{\"a\":{}{}}}", "[".repeat(1000), "]".repeat(1000));
    for body in [&b"[]"[..], b"null", b"{", b"{} {}", b"{\"\xff\":1}", nested.as_bytes()] {
        assert_has!(send(body).problem(400, "invalid"), "JSON object");
    }
    assert_eq!(["", "\u{feff}{}\r\n"].map(|it| send(it.as_bytes()).output()), ["1", "2"]);
}

#[test]
fn each_kind_of_failure_has_its_status() {
    let (silent, ungranted) = (Latch::listen(), ClosedPort::reserve());
    let config = binding("A", "probe", &format!("http = ['{}']", silent.url("")))
        + &binding("Tight", "probe", "limits = { result = '64KiB', timeout = '1h' }")
        + &binding("Sick", "probe", "config.fail = 'not today'")
        + &binding("Notes", "builtin:wiki", "fs = [{ host = './notes', guest = '/wiki' }]");
    let project = Project::new(&config).with_folder("notes");
    let host = project.serve_http();
    let fetch = |url| json!({ "url": url, "whole": true, "timeout_ms": 50 });
    let elsewhere = format!("http://127.0.0.1:{}/", ungranted.port);
    for (name, arguments, status, kind, words) in [
        ("A.ToSleep", json!({ "ms": "long" }), 400, "invalid", "`ms`"),
        ("A.ToFetch", fetch(elsewhere), 403, "denied", "http = ["),
        ("ProbeService_A_ToCoun", json!({}), 404, "unknown", "did you mean"),
        ("Absent.ToCount", json!({}), 404, "unknown", "no binding Absent"),
        ("Notes.ToReadArticle", json!({ "name": "absent" }), 404, "not-found", "absent"),
        ("Tight.ToMakeList", json!({ "count": 20_000 }), 422, "limit", "`limits.result`"),
        ("A.ToFail", json!({ "message": "no luck" }), 500, "failed", "no luck"),
        ("A.ToPanic", json!({ "message": "boom" }), 500, "crashed", "boom"),
        ("Sick.ToCount", json!({}), 503, "unavailable", "not today"),
        ("A.ToFetch", fetch(silent.url("/")), 504, "timed-out", "ProbeService#A"),
    ] {
        assert_has!(host.operator.call(name, arguments).problem(status, kind), words);
    }
}

#[test]
fn a_request_that_fits_no_route_fails_in_json_too() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    for (method, path, status, kind) in [
        ("GET", "/api/absent", 404, "unknown"),
        ("GET", "/api/services/Absent", 404, "unknown"),
        ("POST", "/api/services/Absent/stop", 404, "unknown"),
        ("POST", "/api/services/R/pause", 404, "unknown"),
        ("POST", "/api/services/R/link", 404, "unknown"),
        ("GET", "/api/tools/R.ToCount", 405, "invalid"),
        ("GET", "/api/services/R/stop", 405, "invalid"),
        ("GET", "/api/logs?last=many", 400, "invalid"),
        ("POST", "/api/tools/%ff", 400, "invalid"),
    ] {
        host.operator.send(method, path, "").problem(status, kind);
    }
    assert_eq!(host.operator.ask(COUNT), "1");
}

#[test]
fn a_full_queue_gives_429_and_the_call_does_not_run() {
    let mut latch = Latch::listen();
    let project = Project::new(&rogue(&(latch.grant() + "limits.queue = 1")));
    let host = project.serve_http();
    let (old, modern) = (host.operator.mcp(OLD), host.operator.mcp(MODERN));
    let _running = hold(&host.operator, &mut latch);
    let mut waiting = host.operator.begin_call(COUNT, json!({}));
    host.operator.await_calls(2);

    assert_has!(host.operator.call(COUNT, json!({})).problem(429, "busy"), "`limits.queue`");
    assert_has!(modern.begin(COUNT, json!({})).response().expect(429), "`limits.queue`");
    // A session's answer is a stream, whose status is sent before the call is tried.
    assert_has!(old.call(COUNT, json!({})).error(), "`limits.queue`");
    latch.release("");
    assert_eq!([waiting.response().output(), host.operator.ask(COUNT)], ["1", "2"]);
}

#[test]
fn a_caller_that_hangs_up_cancels_its_call() {
    let mut latch = Latch::listen();
    let project = Project::new(&rogue(&latch.grant()));
    let host = project.serve_http();
    assert_eq!(host.operator.ask(COUNT), "1");
    let running = hold(&host.operator, &mut latch);
    let waiting = host.operator.mcp(MODERN).begin(COUNT, json!({}));
    host.operator.await_calls(2);
    drop(waiting);
    host.operator.await_calls(1);
    drop(running);
    assert_eq!(host.operator.ask(COUNT), "2");
}

#[test]
fn stop_cancels_calls_and_withdraws_tools_until_start() {
    let mut latch = Latch::listen();
    let project = Project::new(&rogue(&latch.grant()));
    let host = project.serve_http();
    let operator = &host.operator;
    let mut running = hold(operator, &mut latch);
    let mut waiting = operator.begin_call(COUNT, json!({}));
    operator.await_calls(2);

    for _ in 0..2 {
        assert_eq!(operator.post("/api/services/R/stop").json()["stopped"], true);
    }
    running.response().problem(409, "cancelled");
    for refusal in [waiting.response(), operator.call(COUNT, json!({}))] {
        assert_has!(refusal.problem(503, "unavailable"), "paddock start R");
    }
    assert_eq!(operator.get("/api/tools").json(), json!([]));
    host.stranger.get("/readyz").expect(200);

    for count in ["1", "2"] {
        let status = operator.post("/api/services/R/start").json();
        assert_eq!([&status["level"], &status["initialization"]], ["projected", "completed"]);
        assert_eq!(operator.ask(COUNT), count);
    }
}

#[test]
fn restart_cancels_the_running_call_and_keeps_the_waiting_one() {
    let mut latch = Latch::listen();
    let project = Project::new(&rogue(&latch.grant()));
    let host = project.serve_http();
    assert_eq!(host.operator.ask(COUNT), "1");
    let mut running = hold(&host.operator, &mut latch);
    let mut waiting = host.operator.begin_call(COUNT, json!({}));
    host.operator.await_calls(2);
    host.operator.post("/api/services/R/restart").expect(200);
    running.response().problem(409, "cancelled");
    assert_eq!(waiting.response().output(), "1");
}

#[test]
fn services_is_what_status_prints_and_a_service_gives_its_methods() {
    let project = probe(&binding("Wreck", "./wreck.wasm", ""));
    let host = project.serve_http();
    host.operator.in_session("key").ask("A.ToCount");
    let services = host.operator.get("/api/services").json();
    assert_eq!(each(&services["bindings"], "level"), ["projected", "configured"]);
    assert_eq!(services, project.run(&["status", "--json"]).json());

    let service = host.operator.get("/api/services/A").json();
    let methods = service["methods"].as_array().unwrap();
    let method = |name: &str| methods.iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(service["instructions"], "Probe with care.");
    assert_eq!(method("ToMakePoint")["tool"], "ProbeService_A_ToMakePoint");
    assert_eq!(method("ToMakePoint")["input_schema"]["required"], json!(["x", "y"]));
    assert_eq!(method("ToMakePoint")["output_schema"]["type"], "object");
    assert_eq!(method("ToCountInitializations")["annotations"]["readOnlyHint"], true);
    assert_eq!(method("Reset")["tool"], Value::Null);
}

#[test]
fn events_and_logs_tell_the_operator_what_happens() {
    let project = Project::new(&(rogue("") + &binding("T", "talker", "")));
    let host = project.serve_http();
    let (operator, mut events) = (host.operator.in_session("key"), host.operator.events());
    operator.ask(COUNT);
    let call = events.receive(|it| it["method"] == "ToCount");
    let fields = ["event", "client", "session", "binding", "outcome"].map(|it| &call[it]);
    assert_eq!(fields, ["call", "operator", "key", "R", "ok"]);
    assert_eq!(operator.get("/api/logs").json(), json!([call]));

    operator.call("T.ToListDirectory", json!({})).expect(403);
    assert_has!(events.receive(|it| it["event"] == "denial")["denied"], "directory");
    operator.call("T.ToEmit", json!({ "name": "rang", "data": ["a\nb"] })).expect(200);
    let emitted = json!({ "event": "emitted", "binding": "T", "name": "rang", "data": ["a\nb"] });
    events.receive(|it| *it == emitted);
    operator.post("/api/services/T/stop").expect(200);
    events.receive(|it| *it == json!({ "event": "changed", "binding": "T" }));

    assert_eq!(operator.get("/api/logs?binding=R").json(), json!([call]));
    assert_eq!(each(&operator.get("/api/logs?last=1").json(), "method"), ["ToEmit"]);
}

#[test]
fn metrics_count_calls_by_binding_and_never_by_a_name_that_a_caller_chose() {
    let project = probe(&binding("Wreck", "./wreck.wasm", ""));
    let host = project.serve_http();
    for name in ["A.ToCount", "A.ToCount", "A.ToSleep", "Invented.ToInvent"] {
        host.operator.in_session("invented").call(name, json!({}));
    }
    for (name, value) in [
        (r#"paddock_calls_total{binding="A",outcome="ok"}"#, 2.0),
        (r#"paddock_calls_total{binding="A",outcome="invalid"}"#, 1.0),
        (r#"paddock_call_duration_seconds_count{binding="A"}"#, 3.0),
        (r#"paddock_binding_up{binding="A"}"#, 1.0),
        (r#"paddock_binding_up{binding="Wreck"}"#, 0.0),
        ("paddock_calls_running", 0.0),
        ("paddock_sessions", 2.0),
    ] {
        assert_eq!(host.operator.metric(name), Some(value), "{name}");
    }
    assert_lacks!(host.operator.get("/metrics").text(), "nvent");
}

#[test]
fn a_host_is_healthy_and_serves_while_a_binding_loads_and_is_ready_only_after() {
    let stuck = binding("Stuck", "stuck", "limits.timeout = '1h'");
    let project = Project::new(&(rogue("") + &stuck));
    let host = HttpHost::spawn(project.http_command().env("PADDOCK_TOKEN", HttpHost::TOKEN));
    assert_eq!(host.operator.ask(COUNT), "1");
    host.stranger.get("/healthz").expect(200);
    host.stranger.get("/readyz").expect(503);
    project.replace("paddock.toml", rogue(""));
    assert_eq!(host.ready().operator.ask(COUNT), "2");
}
