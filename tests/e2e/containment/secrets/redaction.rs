//! Taking a secret out of responses, logs, errors and reports.

use super::*;

/// What the guest makes of the tattler's answer in each of these ways.
fn answers<const N: usize>(ways: [&str; N]) -> [Reply; N] {
    let server = Server::tattler();
    let project = confiding(&server, "env = 'TOKEN'");
    let mut client = project.serve();
    ways.map(|way| fetch(&mut client, &server.url(&format!("/api/{way}")), json!({})))
}

fn revealing() -> Project {
    rogue("secrets.TOKEN = { env = 'TOKEN', reveal = true }\nsecrets.KEPT = { env = 'KEPT' }")
        .with_variable("TOKEN", SECRET)
        .with_variable("KEPT", "kept-value")
}

#[test]
fn a_body_loses_the_secret_plain_escaped_or_encoded() {
    let replies = answers(["plain", "json", "percent", "base64"]);
    let bodies = replies.map(|it| it.data()["body"].as_str().unwrap().replace(['"', '='], ""));
    assert_eq!(bodies, ["[redacted]"; 4]);
}

#[test]
fn a_body_loses_the_secret_percent_encoded_in_lower_case() {
    let [reply] = answers(["lower-percent"]);
    assert_eq!(reply.data()["body"], "[redacted]");
}

#[test]
fn a_body_loses_the_secret_inside_a_longer_text_in_base64() {
    let [reply] = answers(["base64-header"]);
    assert_has!(reply.data()["body"], "[redacted]");
}

#[test]
fn a_header_and_a_body_sent_byte_by_byte_lose_the_secret() {
    let [header, trickle] = answers(["header", "trickle"]);
    assert_eq!(header.data()["headers"]["x-seen"], "<[redacted]>");
    assert_eq!(trickle.data()["body"], "<[redacted]>");
}

#[test]
fn a_compressed_response_is_refused() {
    let [reply] = answers(["gzip"]);
    assert_has!(reply.error(), "compressed");
}

#[test]
fn a_response_that_is_compressed_for_the_transfer_is_refused() {
    let [reply] = answers(["gzip-transfer"]);
    assert_has!(reply.error(), "compressed");
}

#[test]
fn only_a_server_that_is_sent_a_secret_cannot_be_asked_for_ranges_or_compression() {
    let server = Server::tattler();
    let asked = |project: Project| {
        let headers = json!({ "range": "bytes=0-3", "accept-encoding": "gzip" });
        fetch(&mut project.serve(), &server.url("/elsewhere"), headers).success();
        last_request(&server)["headers"].take()
    };
    assert_lacks!(asked(confiding(&server, "env = 'TOKEN'")), "bytes=", "gzip");
    assert_has!(asked(probe(&format!("http = ['{}']", server.url("")))), "bytes=0-3", "gzip");
}

#[test]
fn a_later_host_cannot_fetch_the_secret_back_from_outside_its_prefix() {
    let server = Server::tattler();
    let project = confiding(&server, "env = 'TOKEN'");
    fetch(&mut project.serve(), &server.url("/api"), json!({})).success();
    let reply = fetch(&mut project.serve(), &server.url("/history/plain"), json!({}));
    assert_eq!(reply.data()["body"], "[redacted]");
}

#[test]
fn a_request_that_fails_leaves_its_secret_in_no_error_log_or_report() {
    let closed = ClosedPort::reserve();
    let url = format!("http://127.0.0.1:{}", closed.port);
    for place in ["query = 'key'", "path-prefix = '/bot'"] {
        let secret = format!("{{ env = 'TOKEN', send-to = ['{url}'], {place} }}");
        let project = probe(&format!("http = ['{url}']\nsecrets.TOKEN = {secret}"))
            .with_variable("TOKEN", SECRET)
            .with_variable("PADDOCK_LOG", "debug");
        let mut client = project.serve();
        let error = fetch(&mut client, &url, json!({})).error();
        assert_lacks!(error + &client.close() + &reports(&project), CORE);
    }
}

#[test]
fn a_guest_lists_its_secrets_and_reads_only_a_revealed_one() {
    let project = revealing();
    store(&project, "STRANGERS", "stored-value").success();
    let mut client = project.serve();
    assert_has!(ask(&mut client, "RogueService_R_ToListSecrets"), "KEPT", "TOKEN");
    let mut reveal = |name| provoke(&mut client, "ToReveal", json!({ "name": name }));
    assert_eq!(reveal("TOKEN").text(), SECRET);
    for name in ["KEPT", "STRANGERS"] {
        assert_has!(reveal(name).error(), "binding R was denied", name);
    }
}

#[test]
fn a_revealed_secret_is_taken_out_of_logs_errors_and_reports() {
    let project = revealing();
    let mut client = project.serve();
    let mut leak = |how| provoke(&mut client, "ToReveal", json!({ "name": "TOKEN", "then": how }));
    for how in ["print", "print-split", "log"] {
        assert_eq!(leak(how).text(), "leaked");
    }
    for how in ["fail", "panic"] {
        assert_has!(leak(how).error(), "the secret is <[redacted]>");
    }
    let log = client.close();
    assert!(log.matches("the secret is <[redacted]>").count() >= 5, "{log}");
    assert_lacks!(log + &reports(&project), CORE, "kept-value");
}

#[test]
fn a_revealed_secret_is_taken_out_of_denials_and_the_audit_trail() {
    let project = revealing();
    let mut client = project.serve();
    provoke(&mut client, "ToReveal", json!({ "name": "TOKEN" })).success();
    let call = json!({ "upstream": SECRET, "tool": "echo", "bytes": 1 });
    let error = provoke(&mut client, "ToSendBytes", call).error();
    assert_has!(error, "was denied");
    assert_lacks!(error + &client.close() + &reports(&project), CORE);
}
