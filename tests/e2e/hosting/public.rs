//! The routes of a web module that its binding opens to requests with no token.

use super::*;

const OPEN: &str = "public = ['/peer/']";
const MAX_BODY_BYTES: usize = 8 << 20;
const MAX_AT_ONCE: usize = 16;

fn talker(lines: &str) -> String {
    binding("T", "talker", lines)
}

fn page(caller: &Caller, path: &str) -> Response {
    caller.get(&format!("/web-modules/{path}"))
}

#[test]
fn only_the_listed_prefixes_of_that_binding_are_open() {
    let others = binding("Other", "talker", "") + &binding("S", "site", "public = ['/echo']");
    let project = Project::new(&(talker("public = ['/peer/', '/hooks/in/']") + &others));
    let host = project.serve_http();
    for path in ["/peer/", "/peer/a/b?c=d", "/hooks/in/a"] {
        assert_eq!(page(&host.stranger, &format!("T{path}")).json()["url"], path);
    }
    assert_has!(host.stranger.send("POST", "/web-modules/S/echo", "é").expect(200), "é");
    for path in
        ["T/", "T/count", "T/peers/", "T/PEER/", "T/hooks/", "T/a/peer/", "T/?/peer/", "S/echoes"]
            .into_iter()
            .chain(["Other/peer/", "S/peer/", "Absent/peer/"])
    {
        assert_eq!(page(&host.stranger, path).status, 401, "{path}");
    }
    host.stranger.call("T.ToCount", json!({})).expect(401);
    assert_eq!(page(&host.operator, "T/count").expect(200), "1");
}

#[test]
fn no_dots_or_escapes_lead_out_of_a_prefix() {
    let project = Project::new(&talker(OPEN));
    let host = project.serve_http();
    for path in [
        "peer/../count",
        "peer/..",
        "peer/a/../../count",
        "peer/%2e%2e/count",
        "peer/.%2E/count",
        "peer/..%2fcount",
        "peer/%2e%2e%2Fcount",
        "peer/..%5ccount",
        "peer/..\\count",
        "peer/%252e%252e/count",
        "peer/..;/count",
        "peer%2f../count",
        "peer/../_call/ToCount",
    ] {
        assert_eq!(page(&host.stranger, &format!("T/{path}")).status, 401, "{path}");
    }
    assert_eq!(host.operator.get("/api/logs?binding=T").json(), json!([]));
    assert_eq!(page(&host.stranger, "T/peer/a?to=../b").json()["url"], "/peer/a?to=../b");
}

#[test]
fn no_method_is_called_even_when_every_page_is_open() {
    let project = Project::new(&talker("public = ['/']"));
    let host = project.serve_http();
    for path in ["_call/ToCount", "_call/Reset", "~none/_call/ToCount"] {
        host.stranger.post(&format!("/web-modules/T/{path}")).expect(401);
    }
    for path in ["%5fcall/ToCount", "/_call/ToCount", "a/../_call/ToCount"] {
        host.stranger.post(&format!("/web-modules/T/{path}"));
    }
    assert_eq!(page(&host.stranger, "T/count").expect(200), "1");
}

#[test]
fn a_stranger_is_recorded_as_public_and_learns_nothing_from_a_failure() {
    let project = Project::new(&talker("public = ['/peer/', '/fail', '/panic']"));
    let host = project.serve_http();
    let stranger = host.stranger.with("x-module-mine", "kept").with("cookie", "credential");
    assert_eq!(page(&stranger, "T/peer/").json()["headers"], json!({ "x-module-mine": "kept" }));
    assert_lacks!(page(&stranger, "T/fail").expect(404), "no such page");
    assert_lacks!(page(&stranger, "T/panic").expect(500), "panicked", "pages.rs");
    let logged = host.operator.get("/api/logs?binding=T").json();
    assert_eq!(each(&logged, "client"), ["(public)"; 3]);
    assert_has!(page(&host.operator, "T/fail").expect(404), "no such page");
}

#[test]
fn a_body_past_the_bound_is_refused_before_it_is_sent() {
    let project = Project::new(&binding("S", "site", "public = ['/echo']"));
    let host = project.serve_http();
    let path = "/web-modules/S/echo";
    host.stranger.send("POST", path, vec![b'x'; MAX_BODY_BYTES]).expect(200);
    let announcer = host.stranger.with("content-length", &(MAX_BODY_BYTES + 1).to_string());
    let mut connection = announcer.connect();
    connection.write(announcer.head("POST", path));
    connection.response().expect(413);
    host.operator.send("POST", path, vec![b'x'; MAX_BODY_BYTES + 1]).expect(200);
}

#[test]
fn too_many_at_once_are_refused_and_keep_out_no_one_else() {
    let chorus = |name| binding(name, "chorus", &format!("{OPEN}\nlimits.timeout = '1h'"));
    let project = Project::new(&(chorus("T") + &chorus("Other")));
    let host = project.serve_http();
    let slow = format!("/web-modules/T/peer/?ms={HOUR_MS}");
    let held: Vec<_> = (0..MAX_AT_ONCE).map(|_| host.stranger.begin("GET", &slow, "")).collect();
    host.operator.await_calls(MAX_AT_ONCE as _);
    page(&host.stranger, "T/peer/").expect(429);
    page(&host.operator, "T/peer/").expect(200);
    page(&host.stranger, "Other/peer/").expect(200);
    drop(held);
    eventually("there is room again", || page(&host.stranger, "T/peer/").status == 200);
}

#[test]
fn a_flood_is_refused_until_it_ebbs() {
    let project = Project::new(&talker(OPEN));
    let host = project.serve_http();
    // One connection has one request under way at a time, so only the rate can refuse it.
    let mut connection = host.stranger.connect();
    let request = host.stranger.request("GET", "/web-modules/T/peer/", "");
    eventually("a request is refused", || {
        (0..500).any(|_| {
            connection.write(&request);
            connection.response().status == 429
        })
    });
    page(&host.operator, "T/peer/").expect(200);
    eventually("one is served again", || page(&host.stranger, "T/peer/").status == 200);
}

#[test]
fn an_edit_opens_and_closes_a_prefix_and_status_shows_it() {
    let project = Project::new(&talker(""));
    let host = project.serve_http();
    let edit = |lines| {
        host.operator.reload_after(|| project.replace("paddock.toml", talker(lines))).unwrap();
        host.operator.status("T")["grants"]["public"].take()
    };
    page(&host.stranger, "T/peer/").expect(401);
    assert_eq!(edit(OPEN), json!(["/peer/"]));
    assert_has!(project.run(&["status"]).success(), "/peer/");
    page(&host.stranger, "T/peer/").expect(200);
    assert_eq!(edit("public = ['/other/']"), json!(["/other/"]));
    page(&host.stranger, "T/peer/").expect(401);
    page(&host.stranger, "T/other/").expect(200);
}

#[test]
fn a_request_that_waits_is_refused_once_its_prefix_is_closed() {
    let config = |public| talker(&format!("public = ['{public}']\nlimits.timeout = '1h'"));
    let project = Project::new(&config("/count"));
    let host = project.serve_http();
    let request = host.stranger.request("POST", "/web-modules/T/count", "ab");
    let (start, end) = request.split_at(request.len() - 1);
    let mut slow = host.stranger.connect();
    slow.write(start);
    host.operator.reload_after(|| project.replace("paddock.toml", config("/peer/"))).unwrap();
    slow.write(end);
    assert_ne!(slow.response().status, 200);
    assert_eq!(host.operator.ask("T.ToCount"), "1");
}

#[test]
fn a_prefix_that_could_not_be_one_is_a_mistake_in_the_config() {
    for prefix in ["peer/", "/a/../b/", "/_call/", "/~a/", "/a?b"] {
        let project = Project::new(&talker(&format!("public = ['{prefix}']")));
        let outcome = project.run(&["check"]);
        assert_eq!(outcome.code, Some(1), "{prefix}");
        assert_has!(outcome.stderr, "public");
    }
}
