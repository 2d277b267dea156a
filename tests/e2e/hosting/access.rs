//! The operator's token, and the names and origins that a host answers to.

use super::*;

const OPERATORS_ROUTES: [(&str, &str); 7] = [
    ("GET", "/api/logs"),
    ("GET", "/metrics"),
    ("POST", "/api/reload"),
    ("POST", "/api/services/R/stop"),
    ("POST", "/api/services/R/start"),
    ("POST", "/api/services/R/restart"),
    ("POST", "/api/services/Absent/stop"),
];
const EVERYONES_ROUTES: [(&str, &str); 13] = [
    ("GET", "/api/client"),
    ("GET", "/api/services"),
    ("GET", "/api/services/R"),
    ("POST", "/api/services/R/link"),
    ("GET", "/api/tools"),
    ("POST", "/api/tools/RogueService_R_ToCount"),
    ("DELETE", "/api/session"),
    ("GET", "/api/events"),
    ("GET", "/api/openapi.json"),
    ("GET", "/web-modules/R/"),
    ("GET", "/mcp"),
    ("POST", "/mcp"),
    ("DELETE", "/mcp"),
];

#[test]
fn every_route_but_the_probes_needs_the_token_on_loopback_too() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    let (token, stranger) = (HttpHost::TOKEN, &host.stranger);
    for caller in [
        stranger.clone(),
        stranger.with_token(""),
        stranger.with_token(&token[1..]),
        stranger.with_token(&format!("{token}x")),
        stranger.with_token("paddock.operator.0123456789abcdef"),
        stranger.with_token("paddock.stdio.0123456789abcdef"),
        stranger.with("authorization", &format!("Basic {token}")),
        stranger.with("cookie", &format!("token={token}")),
    ] {
        for (method, path) in OPERATORS_ROUTES.iter().chain(&EVERYONES_ROUTES) {
            let refusal = caller.send(method, path, "");
            refusal.problem(401, "unauthorized");
            assert_eq!(refusal.header("www-authenticate"), Some("Bearer"));
        }
    }
    for path in ["/healthz", "/readyz"] {
        stranger.get(path).expect(200);
    }
    assert_eq!(stranger.with("authorization", &format!("bearer {token}")).ask(COUNT), "1");
    assert_lacks!(host.close(), token);
}

#[test]
fn only_the_operator_controls_bindings_and_reads_logs_and_metrics() {
    let project = Project::new(&(rogue("") + &client("ann", &["R.*"])));
    let host = project.serve_http();
    let ann = project.client(&host, "ann");
    assert_eq!(ann.ask(COUNT), "1");
    for (method, path) in OPERATORS_ROUTES {
        ann.send(method, path, "").problem(403, "forbidden");
    }
    assert_eq!(ann.ask(COUNT), "2");
    for (method, path) in OPERATORS_ROUTES.iter().filter(|it| !it.1.contains("Absent")) {
        host.operator.send(method, path, "").expect(200);
    }
    assert_eq!(ann.ask(COUNT), "1");
}

#[test]
fn only_the_operator_calls_a_method_that_is_not_projected_and_never_as_a_tool() {
    let project = probe(&client("ann", &["A.*", "A.Reset"]));
    let host = project.serve_http();
    let ann = project.client(&host, "ann");
    assert_eq!(ann.ask("A.ToCount"), "1");
    for name in ["A.Reset", "ProbeService%23A.Reset", "ProbeService_A_Reset"] {
        ann.call(name, json!({})).problem(404, "unknown");
    }
    for name in ["A.Reset", "ProbeService_A_Reset"] {
        host.operator.mcp(MODERN).call(name, json!({})).refusal();
    }
    assert_lacks!(ann.get("/api/services/A").json(), "Reset");
    assert_eq!(ann.ask("A.ToCount"), "2");

    assert_has!(host.operator.get("/api/services/A").json(), "Reset");
    host.operator.ask("ProbeService%23A.Reset");
    assert_eq!(ann.ask("A.ToCount"), "1");
}

#[test]
fn a_generated_token_is_owner_only_and_outlasts_the_host() {
    let project = Project::new("");
    let first = HttpHost::spawn(&mut project.http_command());
    let token = project.run(&["client", "token"]).success();
    first.stranger.get("/api/client").expect(401);
    let identity = first.stranger.with_token(&token).get("/api/client").json();
    assert_eq!(identity, json!({ "name": "operator", "operator": true }));
    assert_lacks!(first.close(), token);

    let mut copies = project.files("home/data");
    copies.retain(|_, content| String::from_utf8_lossy(content).contains(&token));
    let modes: Vec<_> = copies.keys().map(|path| permissions(&project.path(path))).collect();
    assert_eq!(modes, [0o600]);

    let second = HttpHost::spawn(&mut project.http_command());
    second.stranger.with_token(&token).get("/api/client").expect(200);
    assert_ne!(Project::new("").run(&["client", "token"]).success(), token);
}

#[test]
fn paddock_token_takes_the_place_of_the_generated_one() {
    let project = Project::new("");
    let generated = project.run(&["client", "token"]).success();
    for token in ["sixteen-letters!", "paddock.example.com-0123456789"] {
        let host = HttpHost::spawn(project.http_command().env("PADDOCK_TOKEN", token));
        host.stranger.with_token(token).get("/api/logs").expect(200);
        host.stranger.with_token(&generated).get("/api/logs").expect(401);
    }
}

#[test]
fn a_paddock_token_that_is_short_or_cannot_be_sent_is_refused() {
    for token in ["fifteen-letters", "long enough, but with spaces"] {
        let project = Project::new("").with_variable("PADDOCK_TOKEN", token);
        let error = Process::run(&mut project.http_command(), b"").misuse();
        assert_has!(error, "PADDOCK_TOKEN", "16");
        assert_lacks!(error, token);
    }
}

#[test]
fn no_auth_works_on_loopback_only_and_still_confines_named_clients_and_other_sites() {
    let project = Project::new(&(rogue("") + &client("ann", &["R.ToCount"])));
    // On a port that is taken, so that a host which failed to refuse could not listen either.
    let taken = Latch::listen();
    let elsewhere =
        project.run(&["serve", "--http", &format!("0.0.0.0:{}", taken.port), "--no-auth"]);
    assert_has!(elsewhere.misuse(), "loopback only");

    let host = HttpHost::spawn(project.http_command().arg("--no-auth"));
    assert_eq!(host.stranger.get("/api/client").json()["operator"], true);
    project.client(&host, "ann").get("/api/logs").expect(403);
    host.stranger.with_token("paddock.ann.wrong").get("/api/logs").expect(401);
    host.stranger.with("origin", "http://other.test").call(COUNT, json!({})).expect(403);
    host.stranger.with("host", "other.test").call(COUNT, json!({})).expect(403);
    assert_eq!(host.stranger.ask(COUNT), "1");
}

#[test]
fn the_host_header_is_localhost_an_address_or_a_listed_name() {
    let project = Project::new("http.hosts = ['paddock.test']");
    let host = project.serve_http();
    for name in ["localhost", "LOCALHOST:80", "[::1]:80", "127.0.0.1", "Paddock.Test:443"] {
        host.operator.with("host", name).get("/api/client").expect(200);
    }
    for name in ["other.test", "localhost.other.test", "a.paddock.test", "127.0.0.1.other.test"] {
        for path in ["/api/client", "/mcp", "/", "/metrics", "/web-modules/R/"] {
            let refusal = host.operator.with("host", name).get(path);
            assert_has!(refusal.problem(403, "forbidden"), "hosts = [", name);
        }
    }
    for name in ["", "other.test@localhost", "localhost;script-src"] {
        host.operator.with("host", name).get("/api/client").problem(400, "invalid");
    }
}

#[test]
fn a_browser_may_call_only_from_the_hosts_own_origin() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    let near_miss = host.url(".other.test");
    for origin in ["http://other.test", "null", "http://127.0.0.1:1", "", &near_miss] {
        let page = host.operator.with("origin", origin);
        for (method, path) in OPERATORS_ROUTES.iter().chain(&EVERYONES_ROUTES) {
            page.send(method, path, "").problem(403, "forbidden");
        }
        let asking = page.with("access-control-request-method", "POST");
        assert_eq!(asking.send("OPTIONS", "/mcp", "").header("access-control-allow-origin"), None);
    }
    assert_eq!(host.operator.with("origin", &host.url("")).mcp(OLD).ask(COUNT), "1");
}
