//! The keys of an upstream's table.

use super::*;

#[test]
fn the_bearer_token_comes_from_its_variable_and_is_never_shown() {
    let server = Server::mock(json!({ "token": "sesame" }));
    let config = bridge("M", "", &(server.upstream() + "bearer-token-env = 'MOCK_TOKEN'"));

    let unset = Project::new(&config);
    assert_has!(unset.call(PING, json!({})).failure(), "McpService#M", "MOCK_TOKEN", "unset");
    assert_has!(unset.run(&["check"]).failure(), "bindings.M", "MOCK_TOKEN");

    let wrong = Project::new(&config).with_variable("MOCK_TOKEN", "barley");
    let error = wrong.call(PING, json!({})).failure();
    assert_has!(error, "401", "check the token in MOCK_TOKEN");
    assert_lacks!(error, "barley");

    let right = Project::new(&config).with_variable("MOCK_TOKEN", "sesame");
    assert_eq!(right.call(PING, json!({})).success(), "pong");
    assert_lacks!(right.status("M"), "sesame");
}

#[test]
fn an_upstream_that_wants_a_token_is_answered_with_the_key_to_add() {
    let mut bridged = Bridged::start(Via::Http, json!({ "token": "sesame" }));
    assert_has!(bridged.client.call(PING, json!({})).error(), "401", "`bearer-token-env`");
}

#[test]
fn the_timeout_ends_a_call_and_cancels_it_upstream() {
    let mut bridged = Bridged::configured(Via::Http, json!({}), "", "timeout = '1s'");
    // On a loaded machine the handshake itself can pass so short a timeout.
    eventually("it connects", || bridged.client.call(PING, json!({})).succeeded());
    let error = bridged.call("hold", json!({ "text": "for ever" })).error();
    assert_has!(error, "McpService#M", "within 1s", "`timeout`");
    bridged.await_event("cancelled");
}

#[test]
fn the_timeout_ends_a_handshake() {
    for via in [Via::Stdio, Via::Http] {
        let mut bridged =
            Bridged::configured(via, json!({ "mute": true }), "", "timeout = '200ms'");
        assert_has!(bridged.client.call(PING, json!({})).error(), "the handshake within 200ms");
    }
}

#[test]
fn an_https_upstream_is_verified_unless_it_alone_is_insecure() {
    let (certificate, stranger) = (Certificate::issue(), Certificate::issue());
    let server = Server::mock(json!({ "tls": certificate.tls() }));
    let config = bridge("Lax", "", &(server.upstream() + "insecure = true"))
        + &bridge("M", "", &server.upstream());

    let trusting = Project::new(&config).with_variable("SSL_CERT_FILE", certificate.authority());
    assert_eq!(trusting.call(PING, json!({})).success(), "pong");

    let doubting = Project::new(&config).with_variable("SSL_CERT_FILE", stranger.authority());
    let mut client = doubting.serve();
    assert_eq!(ask(&mut client, "McpService_Lax_ToPing"), "pong");
    assert_has!(client.call(PING, json!({})).error(), "certificate");
    assert_has!(doubting.status("Lax")["grants"], "TLS certificates are not verified");
}

#[test]
fn stream_insists_on_the_handshake_and_a_session() {
    let start = |options| Bridged::configured(Via::Http, options, "", "stream = true");
    start(json!({})).assert_works();
    for options in [json!({ "sessions": false }), json!({ "revision": MODERN })] {
        assert_has!(start(options).client.call(PING, json!({})).error(), "`stream = true`");
    }
}

#[test]
fn a_program_gets_its_args_cwd_and_env_and_not_the_hosts_variables() {
    let lines = toml::launched_mock(&[], json!({}), &["two words", "$HOME", ""])
        + "cwd = 'root'\nenv = { FEED = 'oats' }";
    let project = Project::new(&bridge("M", "fs = [{ host = './root' }]", &lines))
        .with_folder("root")
        .with_variable("HOST_SECRET", "hunter2");
    let seen = project.call("McpService_M_ToCallTool", json!({ "name": "describe" })).json();
    assert_eq!(seen["args"], json!(["two words", "$HOME", ""]));
    assert_eq!(seen["cwd"], json!(project.path("root")));
    assert_eq!(seen["env"]["FEED"], "oats");
    assert!(seen["env"]["PATH"].is_string());
    assert_lacks!(seen["env"], "HOST_SECRET", "PADDOCK_HOME");
}

#[test]
fn a_missing_cwd_is_named() {
    let project = Project::new(&bridge("M", "", &(mock(json!({})) + "cwd = 'nowhere'")));
    assert_has!(project.run(&["check"]).failure(), "bindings.M", "nowhere, is not a folder");
}

#[test]
fn the_tools_filter_bounds_listing_wrapping_and_calling() {
    let (expose, filter) = ("config.expose = ['*']", "tools = ['echo', 'rel*']");
    let mut bridged = Bridged::configured(Via::Http, json!({}), expose, filter);
    bridged.assert_works();
    let listed = bridged.client.call("McpService_M_ToListServerTools", json!({})).data();
    assert_eq!(each(&listed["tools"], "name"), ["echo", "release"]);
    bridged.client.tool("McpService_M_ToRelease");
    assert_lacks!(json!(bridged.client.tool_names()), "ToDescribe");

    let fix = r#"[bindings.M.mcp.server]: tools = ["echo", "rel*", "describe"]"#;
    assert_has!(bridged.call("describe", json!({})).error(), "binding M was denied", fix);
    assert_eq!(times(&bridged.close(), "call describe"), 0);
}

#[test]
fn with_auto_initialize_off_the_upstream_is_first_contacted_by_a_call() {
    let mut bridged = Bridged::configured(Via::Http, json!({}), "auto-initialize = false", "");
    bridged.client.tool(PING);
    assert_eq!(bridged.project.status("M")["initialization"], "skipped");
    assert_eq!(bridged.server.as_ref().unwrap().count("handshake"), 0);
    bridged.assert_works();
}

#[test]
fn a_bridge_without_an_upstream_shows_the_table_to_add() {
    let project = Project::new(&binding("M", "builtin:mcp", ""));
    assert_has!(project.run(&["check"]).failure(), "[bindings.M.mcp.server]");
    assert_has!(project.call(PING, json!({})).failure(), "[bindings.M.mcp.server]");
}
