//! Bodies, headers, connections and slow senders.

use std::time::Duration;

use super::*;

const CALL: &str = "/api/tools/RogueService_R_ToCount";

/// Empty arguments of just this size.
fn padded(bytes: usize) -> String {
    format!("{{{}}}", " ".repeat(bytes - 2))
}

#[test]
fn a_body_over_the_limit_is_refused_before_it_is_sent_or_ends() {
    let project = Project::new(&format!("limits.body = '4KiB'\n{}", rogue("")));
    let host = project.serve_http();
    for path in [CALL, "/mcp", "/web-modules/R/"] {
        let mut declared = host.operator.connect();
        declared.write(host.operator.with("content-length", "4097").head("POST", path));
        assert_has!(declared.response().problem(413, "too-large"), "`limits.body`");
        assert_eq!(declared.rest(), "");

        let mut endless = host.operator.connect();
        endless.write(host.operator.with("transfer-encoding", "chunked").head("POST", path));
        endless.write(format!("800\r\n{}\r\n", " ".repeat(0x800)).repeat(3));
        endless.response().problem(413, "too-large");
    }
    assert_eq!(host.operator.send("POST", CALL, padded(4096)).output(), "1");
}

#[test]
fn large_bodies_are_bounded_all_together_too() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    let request = host.operator.request("POST", CALL, "x".repeat(32 << 20));
    let (most, last_byte) = request.split_at(request.len() - 1);
    let mut unfinished = [(); 9].map(|()| host.operator.connect());
    unfinished.iter_mut().for_each(|it| it.write(most));
    assert_eq!(host.operator.ask(COUNT), "1", "a small one is still taken");

    let mut statuses = unfinished.map(|mut it| {
        it.write(last_byte);
        it.response().status
    });
    statuses.sort();
    assert_eq!([statuses[0], statuses[8]], [400, 503], "some were read whole, and not all");
    assert_eq!(host.operator.send("POST", CALL, padded(1 << 20)).output(), "2");
}

#[test]
fn a_stranger_is_refused_before_its_body_and_loses_its_connection() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    let mut connection = host.stranger.connect();
    connection.write(host.stranger.with("content-length", "1000000").head("POST", CALL));
    connection.response().expect(401);
    assert_eq!(connection.rest(), "");
}

#[test]
fn headers_over_the_limit_and_what_is_not_http_are_refused() {
    let project = Project::new("");
    let host = project.serve_http();
    let with_kib = |kib: usize| host.stranger.with("x-filler", &"x".repeat(kib << 10));
    with_kib(60).get("/healthz").expect(200);
    with_kib(200).get("/healthz").expect(431);

    let mut connection = host.stranger.connect();
    connection.write(b"\x16\x03\x01 as a TLS client would begin\r\n\r\n");
    connection.response().expect(400);
    host.stranger.get("/healthz").expect(200);
}

#[test]
fn a_connection_over_the_limit_gets_503_until_another_closes() {
    let project = Project::new("limits.connections = 3");
    let host = project.serve_http();
    // Those that waited for it to be ready may still be closing.
    let mut open = Vec::new();
    eventually("three are open", || {
        let mut connection = host.stranger.begin("GET", "/healthz", "");
        open.extend((connection.response().status == 200).then_some(connection));
        open.len() == 3
    });
    assert_has!(host.operator.get("/api/client").problem(503, "busy"), "`limits.connections`");
    project.run(&["status"]).success();

    open.pop();
    eventually("there is room", || host.operator.get("/api/client").status == 200);
}

/// All in one test, since each takes ten seconds.
#[test]
fn slow_senders_are_dropped_while_a_long_call_and_a_quiet_stream_are_not() {
    let mut latch = Latch::listen();
    let project = Project::new(&rogue(&latch.grant()));
    let host = project.serve_http();
    let (mut events, mut long_call) = (host.operator.events(), hold(&host.operator, &mut latch));

    let mut idle = host.stranger.begin("GET", "/healthz", "");
    idle.response().expect(200);
    let [mut silent, mut slow_head, mut slow_body] = [(); 3].map(|()| host.stranger.connect());
    slow_head.write("GET /healthz HTTP/1.1\r\nx-filler: ");
    slow_body.write(host.operator.with("content-length", "1000").head("POST", CALL));
    // No pause is long, and yet the whole is too slow.
    for _ in 0..8 {
        std::thread::sleep(Duration::from_secs(1));
        slow_head.write("x");
        slow_body.write(" ");
        host.stranger.get("/healthz").expect(200);
    }
    slow_body.response().problem(408, "too-slow");
    for connection in [&mut idle, &mut silent, &mut slow_head, &mut slow_body] {
        assert_lacks!(connection.rest(), "200 OK");
    }

    latch.release("at last");
    assert_eq!(long_call.response().output(), "at last");
    events.receive(|it| it["method"] == "ToAwaitTcp");
}
