//! Taking a secret out of responses, logs, errors and reports.

use super::*;

both_ways!(
    a_body_loses_the_secret_plain_escaped_or_encoded,
    a_body_loses_the_secret_percent_encoded_in_lower_case,
    a_body_loses_the_secret_inside_a_longer_text_in_base64,
    a_header_and_a_body_sent_byte_by_byte_lose_the_secret,
    a_compressed_response_is_refused,
    a_response_that_is_compressed_for_the_transfer_is_refused,
    only_a_server_that_is_sent_a_secret_cannot_be_asked_for_ranges_or_compression,
    a_later_host_cannot_fetch_the_secret_back_from_outside_its_prefix,
    a_request_that_fails_leaves_its_secret_in_no_error_log_or_report,
);

/// What the guest makes of the tattler's answer in each of these styles.
fn answers<const N: usize>(way: Way, styles: [&str; N]) -> [Reply; N] {
    let server = Server::tattler();
    let project = confiding(&server, "env = 'TOKEN'");
    let mut client = project.serve();
    styles.map(|style| fetch(way, &mut client, &server.url(&format!("/api/{style}")), json!({})))
}

fn revealing() -> Project {
    rogue("secrets.TOKEN = { env = 'TOKEN', reveal = true }\nsecrets.KEPT = { env = 'KEPT' }")
        .with_variable("TOKEN", SECRET)
        .with_variable("KEPT", "kept-value")
}

fn a_body_loses_the_secret_plain_escaped_or_encoded(way: Way) {
    let replies = answers(way, ["plain", "json", "percent", "base64"]);
    let bodies = replies.map(|it| it.data()["body"].as_str().unwrap().replace(['"', '='], ""));
    assert_eq!(bodies, ["[redacted]"; 4]);
}

fn a_body_loses_the_secret_percent_encoded_in_lower_case(way: Way) {
    let [reply] = answers(way, ["lower-percent"]);
    assert_eq!(reply.data()["body"], "[redacted]");
}

fn a_body_loses_the_secret_inside_a_longer_text_in_base64(way: Way) {
    let [reply] = answers(way, ["base64-header"]);
    assert_has!(reply.data()["body"], "[redacted]");
}

fn a_header_and_a_body_sent_byte_by_byte_lose_the_secret(way: Way) {
    let [header, trickle] = answers(way, ["header", "trickle"]);
    assert_eq!(header.data()["headers"]["x-seen"], "<[redacted]>");
    assert_eq!(trickle.data()["body"], "<[redacted]>");
}

fn a_compressed_response_is_refused(way: Way) {
    let [reply] = answers(way, ["gzip"]);
    assert_has!(reply.error(), "compressed");
}

fn a_response_that_is_compressed_for_the_transfer_is_refused(way: Way) {
    let [reply] = answers(way, ["gzip-transfer"]);
    assert_has!(reply.error(), "compressed");
}

fn only_a_server_that_is_sent_a_secret_cannot_be_asked_for_ranges_or_compression(way: Way) {
    let server = Server::tattler();
    let asked = |project: Project| {
        let headers = json!({ "range": "bytes=0-3", "accept-encoding": "gzip" });
        fetch(way, &mut project.serve(), &server.url("/elsewhere"), headers).success();
        last_request(&server)["headers"].take()
    };
    assert_lacks!(asked(confiding(&server, "env = 'TOKEN'")), "bytes=", "gzip");
    assert_has!(asked(probe(&format!("http = ['{}']", server.url("")))), "bytes=0-3", "gzip");
}

fn a_later_host_cannot_fetch_the_secret_back_from_outside_its_prefix(way: Way) {
    let server = Server::tattler();
    let project = confiding(&server, "env = 'TOKEN'");
    fetch(way, &mut project.serve(), &server.url("/api"), json!({})).success();
    let reply = fetch(way, &mut project.serve(), &server.url("/history/plain"), json!({}));
    assert_eq!(reply.data()["body"], "[redacted]");
}

fn a_request_that_fails_leaves_its_secret_in_no_error_log_or_report(way: Way) {
    let closed = ClosedPort::reserve();
    let url = format!("http://127.0.0.1:{}", closed.port);
    for place in ["query = 'key'", "path-prefix = '/bot'"] {
        let secret = format!("{{ env = 'TOKEN', send-to = ['{url}'], {place} }}");
        let project = probe(&format!("http = ['{url}']\nsecrets.TOKEN = {secret}"))
            .with_variable("TOKEN", SECRET)
            .with_variable("PADDOCK_LOG", "debug");
        let mut client = project.serve();
        let error = fetch(way, &mut client, &url, json!({})).error();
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
