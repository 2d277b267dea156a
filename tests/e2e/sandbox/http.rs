//! Outbound HTTP and HTTPS, which both imports do alike.

use super::*;

both_ways!(
    a_granted_request_carries_its_method_headers_and_body,
    another_port_scheme_or_name_of_a_granted_host_is_denied,
    a_denial_gives_the_line_to_add_and_not_the_query,
    a_path_prefix_ends_at_a_segment_and_cannot_be_climbed_out_of,
    a_redirect_sends_nothing_to_a_server_that_is_not_granted,
    a_wildcard_does_not_reach_loopback_where_the_exact_name_does,
    a_wildcard_does_not_reuse_a_connection_made_under_an_exact_grant,
    a_guest_cannot_choose_the_host_header,
    a_proxy_in_the_hosts_environment_is_not_used_for_guests,
    https_works_and_connections_are_reused,
    a_certificate_from_a_stranger_or_for_another_name_is_refused,
    a_refused_connection_is_an_error_and_not_a_denial,
    cancelling_a_request_frees_the_instance_and_keeps_its_state,
);

fn granted(prefix: &str) -> Project {
    probe(&format!("http = ['{prefix}']"))
}

#[track_caller]
fn fetch(way: Way, client: &mut Client, url: &str) -> Reply {
    way.send(client, json!({ "url": url }))
}

/// What the web server said about the request.
#[track_caller]
fn seen(reply: &Reply) -> Value {
    serde_json::from_str(reply.data()["body"].as_str().unwrap()).unwrap()
}

fn a_granted_request_carries_its_method_headers_and_body(way: Way) {
    let web = Server::web(json!({}));
    let (project, body) = (granted(&web.url("")), "hay ".repeat(50_000));
    let request = json!({
        "url": web.url("/feed?status=418"),
        "method": "PUT",
        "headers": { "x-horse": "bay" },
        "body": body,
    });
    let reply = way.send(&mut project.serve(), request);
    assert_eq!(reply.data()["status"], 418);
    assert_eq!(web.events(), ["PUT /feed?status=418"]);
    assert_eq!(seen(&reply)["headers"]["x-horse"], "bay");
    assert!(seen(&reply)["body"] == body);
}

fn another_port_scheme_or_name_of_a_granted_host_is_denied(way: Way) {
    let (web, other) = (Server::web(json!({})), Server::web(json!({})));
    let project = granted(&web.url(""));
    let mut client = project.serve();
    let own = web.url("/");
    for url in [other.url("/"), own.replace("http", "https"), own.replace("127.0.0.1", "localhost")]
    {
        assert_denied(&fetch(way, &mut client, &url));
    }
    assert_denied(&connect(&mut client, "127.0.0.1", web.port));
    assert!(web.events().is_empty() && other.events().is_empty());
}

fn a_denial_gives_the_line_to_add_and_not_the_query(way: Way) {
    let (web, project) = (Server::web(json!({})), probe(""));
    let mut client = project.serve();
    let error = fetch(way, &mut client, &web.url("/a?key=hunter2")).error();
    let line = format!("http = [\"{}\"]", web.url(""));
    assert_has!(error, format!("[bindings.A]: {line}"));
    assert_lacks!(error + &client.close(), "hunter2");
    assert_eq!(fetch(way, &mut probe(&line).serve(), &web.url("/a")).data()["status"], 200);
}

fn a_path_prefix_ends_at_a_segment_and_cannot_be_climbed_out_of(way: Way) {
    let web = Server::web(json!({}));
    let project = granted(&web.url("/v2"));
    let mut client = project.serve();
    for path in ["/v2", "/v2/a?b"] {
        fetch(way, &mut client, &web.url(path)).success();
    }
    for path in ["/", "/v20", "/v1/v2", "/v2/../admin", "/v2/%2e%2e/admin", "/v2/..%2fadmin"] {
        assert_denied(&fetch(way, &mut client, &web.url(path)));
    }
    assert_eq!(web.events(), ["GET /v2", "GET /v2/a?b"]);
}

fn a_redirect_sends_nothing_to_a_server_that_is_not_granted(way: Way) {
    let (web, other) = (Server::web(json!({})), Server::web(json!({})));
    let (project, target) = (granted(&web.url("")), other.url("/"));
    let answer = fetch(way, &mut project.serve(), &web.url(&format!("/?redirect={target}"))).data();
    assert_eq!((&answer["status"], &answer["headers"]["location"]), (&json!(307), &json!(target)));
    assert!(other.events().is_empty());
}

fn a_wildcard_does_not_reach_loopback_where_the_exact_name_does(way: Way) {
    let web = Server::web(json!({}));
    let at = |host: &str| format!("http://{host}:{}", web.port);
    let project = granted(&at("*"));
    let mut client = project.serve();
    assert_has!(fetch(way, &mut client, &at("localhost")).error(), "address is not public");
    assert_denied(&fetch(way, &mut client, &at("127.0.0.1")));
    assert_denied(&fetch(way, &mut granted(&at("*.localhost")).serve(), &at("localhost")));
    assert!(web.events().is_empty());

    fetch(way, &mut granted(&at("localhost")).serve(), &at("localhost")).success();
}

fn a_wildcard_does_not_reuse_a_connection_made_under_an_exact_grant(way: Way) {
    let web = Server::web(json!({}));
    let origin = format!("http://localhost:{}", web.port);
    let project = probe(&format!("http = ['{origin}/open', 'http://*:{}']", web.port));
    let mut client = project.serve();
    fetch(way, &mut client, &format!("{origin}/open")).success();
    assert_denied(&fetch(way, &mut client, &format!("{origin}/closed")));
    assert_eq!(web.events(), ["GET /open"]);
}

fn a_guest_cannot_choose_the_host_header(way: Way) {
    let web = Server::web(json!({}));
    let project = granted(&web.url(""));
    let request = json!({ "url": web.url("/"), "headers": { "host": "localhost" } });
    assert_has!(way.send(&mut project.serve(), request).error(), "host");
    assert!(web.events().is_empty());
}

fn a_proxy_in_the_hosts_environment_is_not_used_for_guests(way: Way) {
    let (web, proxy) = (Server::web(json!({})), Server::web(json!({})));
    let project = granted(&web.url("")).with_variable("http_proxy", proxy.url(""));
    fetch(way, &mut project.serve(), &web.url("/")).success();
    assert_eq!((web.events().len(), proxy.events().len()), (1, 0));
}

fn https_works_and_connections_are_reused(way: Way) {
    let certificate = Certificate::issue();
    for options in [json!({ "tls": certificate.tls() }), json!({})] {
        let web = Server::web(options);
        let project = granted(&web.url("")).with_variable("SSL_CERT_FILE", certificate.authority());
        let mut client = project.serve();
        let mut connection =
            || seen(&fetch(way, &mut client, &web.url("/")))["connection"].to_string();
        // A request can start just before the last one's connection is back in the pool.
        let connections: std::collections::HashSet<_> = (0..10).map(|_| connection()).collect();
        assert!(connections.len() <= 3, "{connections:?}");
    }
}

fn a_certificate_from_a_stranger_or_for_another_name_is_refused(way: Way) {
    let (certificate, stranger) = (Certificate::issue(), Certificate::issue());
    let web = Server::web(json!({ "tls": certificate.tls() }));
    let misnamed = web.url("").replace("127.0.0.1", "localhost");
    for (url, trusted) in [(web.url(""), &stranger), (misnamed, &certificate)] {
        let project = granted(&url).with_variable("SSL_CERT_FILE", trusted.authority());
        assert_has!(fetch(way, &mut project.serve(), &url).error().to_lowercase(), "certificate");
    }
    assert!(web.events().is_empty());
}

fn a_refused_connection_is_an_error_and_not_a_denial(way: Way) {
    let closed = ClosedPort::reserve();
    let url = format!("http://127.0.0.1:{}", closed.port);
    let error = fetch(way, &mut granted(&url).serve(), &url).error();
    assert_has!(error.to_lowercase(), "refused");
    assert_lacks!(error, "denied");
}

fn cancelling_a_request_frees_the_instance_and_keeps_its_state(way: Way) {
    let web = Server::web(json!({}));
    let project = probe(&format!("http = ['{}']\nlimits.timeout = '1h'", web.url("")));
    let mut client = project.serve();
    assert_eq!(ask(&mut client, "ProbeService_A_ToCount"), "1");
    let id =
        client.begin("ProbeService_A_ToFetch", way.arguments(json!({ "url": web.url("/?hang") })));
    web.process.await_log("GET /?hang");
    client.cancel(id);
    assert_eq!(ask(&mut client, "ProbeService_A_ToCount"), "2");
}
