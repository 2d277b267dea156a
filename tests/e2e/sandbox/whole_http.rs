//! What only `paddock:service/http` has: a timeout, a limit on the response, and its own checks.

use super::*;

fn granted(server: &Server, more: &str) -> Project {
    probe(&format!("http = ['{}']\n{more}", server.url("")))
}

#[test]
fn the_timeout_covers_the_head_and_the_body_and_keeps_the_state() {
    for (server, path) in [(Server::web(json!({})), "/?hang"), (Server::tattler(), "/stall")] {
        let project = granted(&server, "limits.timeout = '1h'");
        let mut client = project.serve();
        assert_eq!(ask(&mut client, "ProbeService_A_ToCount"), "1");
        let request = json!({ "url": server.url(path), "timeout_ms": 200 });
        let error = Way::Whole.send(&mut client, request).error();
        assert_has!(error, format!("GET {}: the server did not answer in time", server.url("")));
        assert_lacks!(error, path);
        assert_eq!(ask(&mut client, "ProbeService_A_ToCount"), "2");
    }
}

#[test]
fn without_a_timeout_the_calls_deadline_ends_it() {
    let web = Server::web(json!({}));
    let (project, request) =
        (granted(&web, "limits.timeout = '1s'"), json!({ "url": web.url("/?hang") }));
    assert_has!(Way::Whole.send(&mut project.serve(), request).error(), "limits.timeout");
}

#[test]
fn cancelling_ends_the_wait_for_a_body_and_keeps_the_state() {
    let server = Server::tattler();
    let project = granted(&server, "limits.timeout = '1h'");
    let mut client = project.serve();
    assert_eq!(ask(&mut client, "ProbeService_A_ToCount"), "1");
    let request = Way::Whole.arguments(json!({ "url": server.url("/stall") }));
    let id = client.begin("ProbeService_A_ToFetch", request);
    eventually("the body has begun", || !server.events().is_empty());
    client.cancel(id);
    assert_eq!(ask(&mut client, "ProbeService_A_ToCount"), "2");
}

#[test]
fn a_response_past_the_limit_fails_and_one_within_it_does_not() {
    let web = Server::web(json!({}));
    let project = granted(&web, "limits.result = '64KiB'");
    let mut client = project.serve();
    let mut echo = |bytes: usize| {
        let request = json!({ "url": web.url("/"), "method": "POST", "body": "x".repeat(bytes) });
        Way::Whole.send(&mut client, request)
    };
    assert_has!(echo(100_000).error(), "the response is too large", "limits.result");
    assert_eq!(echo(50_000).data()["status"], 200);
}

#[test]
fn a_forbidden_or_malformed_request_is_never_sent() {
    let web = Server::web(json!({}));
    let (project, url) = (granted(&web, ""), web.url("/"));
    let mut client = project.serve();
    let header = |name: &str, value: &str| json!({ "url": url, "headers": { name: value } });
    for name in ["Host", "connection", "transfer-encoding", "upgrade", "proxy-authorization"] {
        assert_has!(Way::Whole.send(&mut client, header(name, "a")).error(), "may not set");
    }
    for (request, reason) in [
        (header("x-a", "b\r\nx-c: d"), "the header `x-a` is malformed"),
        (header("x a", "b"), "the header `x a` is malformed"),
        (header("x-a", &"b".repeat(200_000)), "larger than 128 KiB"),
        (json!({ "url": url, "method": "connect" }), "may not use this method"),
        (json!({ "url": url, "method": "GET /a" }), "the method is malformed"),
        (json!({ "url": url.replace("//", "//ada:hunter2@") }), "`authorization` header"),
        (json!({ "url": url.replace("http", "ftp") }), "start with http://"),
        (json!({ "url": "/relative" }), "start with http://"),
    ] {
        let error = Way::Whole.send(&mut client, request).error();
        assert_has!(error, reason);
        assert_lacks!(error, "hunter2");
    }
    assert!(web.events().is_empty());
}

#[test]
fn the_host_sets_the_length_and_keeps_the_connections_headers_to_itself() {
    let web = Server::web(json!({}));
    let project = granted(&web, "");
    let mut client = project.serve();
    for (body, length) in [("häy", "4"), ("", "0")] {
        let headers = json!({ "content-length": "1" });
        let url = web.url("/#fragment");
        let request = json!({ "url": url, "method": "POST", "headers": headers, "body": body });
        let response = Way::Whole.send(&mut client, request).data();
        let seen: Value = serde_json::from_str(response["body"].as_str().unwrap()).unwrap();
        assert_eq!([&seen["headers"]["content-length"], &seen["body"]], [length, body]);
        assert_lacks!(response["headers"], "connection", "transfer-encoding");
    }
    assert_eq!(web.events(), ["POST /"; 2]);
}
