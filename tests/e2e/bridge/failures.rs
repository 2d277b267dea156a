//! Upstreams that are missing, die or restart, and the processes that they leave.

use super::*;

fn ping_failure(upstream_lines: &str) -> String {
    let project = Project::new(&bridge("M", "", &format!("{upstream_lines}\ntimeout = '1h'")));
    let error = project.serve().call(PING, json!({})).error();
    assert_has!(error, "McpService#M", "upstream `server`");
    error
}

#[test]
fn a_missing_command_fails_at_once_and_is_named() {
    assert_has!(ping_failure("command = 'no-such-program'"), "`no-such-program` was not found");
    assert_has!(ping_failure("command = 'node server.js'"), "its arguments go in `args`");
}

#[test]
fn a_program_that_exits_at_start_is_quoted() {
    let error = ping_failure(&mock(json!({ "lastWords": "no licence key" })));
    assert_has!(error, "exit status: 3", "no licence key");
}

#[test]
fn a_dead_url_is_named_without_its_query() {
    let closed = ClosedPort::reserve();
    let url = format!("http://127.0.0.1:{}/mcp", closed.port);
    let error = ping_failure(&format!("url = '{url}?key=hunter2'"));
    assert_has!(error, "cannot reach", url);
    assert_lacks!(error, "hunter2");
}

#[test]
fn a_url_that_is_not_an_mcp_server_fails_at_once() {
    let web = Server::web(json!({}));
    assert_has!(ping_failure(&format!("url = '{}'", web.url("/?status=500"))), "500");
    assert_has!(ping_failure(&format!("url = '{}'", web.url("/?status=404"))), "404");
    assert_has!(ping_failure(&web.upstream()), web.port);
}

#[test]
fn an_upstreams_redirect_to_another_origin_is_not_followed() {
    let (web, elsewhere) = (Server::web(json!({})), Server::web(json!({})));
    let url = web.url(&format!("/?redirect={}", elsewhere.url("/mcp")));
    assert_has!(ping_failure(&format!("url = '{url}'")), "307");
    assert!(elsewhere.events().is_empty());
}

#[test]
fn a_call_that_may_have_run_is_not_sent_again_and_the_next_one_reconnects() {
    for (via, options) in every_upstream() {
        let mut bridged = Bridged::start(via, options);
        assert_has!(bridged.call("hang_up", json!({})).error(), "McpService#M", "may have run");
        bridged.assert_works();
        assert_eq!(times(&bridged.close(), "call hang_up"), 1);
    }
}

#[test]
fn calls_under_way_fail_at_once_when_the_upstream_dies() {
    for via in [Via::Stdio, Via::Http] {
        let mut bridged = Bridged::configured(via, json!({}), "", "timeout = '1h'");
        let held = bridged.hold("doomed");
        match &bridged.server {
            Some(server) => server.process.signal("KILL"),
            None => drop(bridged.call("hang_up", json!({}))),
        }
        assert_has!(bridged.client.finish(held).error(), "may have run");
    }
}

#[test]
fn a_call_that_gets_404_for_its_old_session_runs_once_on_a_new_one() {
    let mut bridged = Bridged::start(Via::Http, json!({}));
    bridged.assert_works();
    bridged.server = bridged.server.take().map(Server::restarted);
    bridged.assert_works();
    let events = bridged.close();
    assert_eq!((times(&events, "handshake"), times(&events, "call echo")), (1, 1));
}

#[test]
fn an_upstreams_connection_outlives_a_trap_of_its_guest() {
    let config = binding("A", "probe", "") + &upstream("A", "up", &mock(json!({})));
    let project = Project::new(&config);
    let mut client = project.serve();
    let describe = json!({ "upstream": "up", "tool": "describe" });
    let before = client.call("ProbeService_A_ToCallUpstream", describe.clone()).data();
    client.call("ProbeService_A_ToPanic", json!({ "message": "oops" })).error();
    assert_eq!(client.call("ProbeService_A_ToCallUpstream", describe).data()["pid"], before["pid"]);
}

/// Starts a stubborn upstream under a shell, ends the host, and waits for both to be gone.
fn assert_nothing_is_left_after(end: impl FnOnce(Client)) {
    let project = Project::new("");
    let marker = format!("upstream of {}", project.folder().display());
    let launcher = ["sh", "-c", r#"trap '' TERM; "$@"; exit"#, "launcher"];
    let lines = toml::launched_mock(&launcher, json!({ "stubborn": true }), &[&marker]);
    project.write("paddock.toml", bridge("M", "", &lines));
    let mut client = project.serve();
    assert_eq!(ask(&mut client, PING), "pong");
    assert!(processes_mentioning(&marker) >= 2);
    end(client);
    eventually("the launcher and its child are gone", || processes_mentioning(&marker) == 0);
}

#[test]
fn no_process_is_left_when_the_host_exits() {
    assert_nothing_is_left_after(|client| drop(client.close()));
}

#[test]
fn no_process_is_left_when_the_host_is_killed() {
    assert_nothing_is_left_after(|client| client.process.signal("KILL"));
}

#[test]
fn a_call_is_not_sent_again_because_a_ping_fails_as_it_did() {
    let error = json!({ "code": -32001, "message": "Request timed out" });
    let mut bridged = Bridged::start(Via::Http, json!({ "pingError": error }));
    assert_has!(bridged.call("refuse", error).error(), "Request timed out");
    assert_eq!(times(&bridged.close(), "call refuse"), 1);
}

#[test]
fn a_call_starts_no_upstream_of_a_binding_with_a_like_name() {
    let lazy = |name| bridge(name, "auto-initialize = false", &mock(json!({})));
    let project = Project::new(&(lazy("github-enterprise-prod") + &lazy("github-enterprise-test")));
    let log = project.call("McpService_github_enterprise_test_ToPing", json!({})).stderr;
    assert_has!(log, "[github-enterprise-test.server] event: handshake");
    assert_lacks!(log, "prod");
}
