//! The protocol on standard input and output: revisions, framing and change notices.

use crate::prelude::*;

const ECHO: &str = "EchoService_E_ToEcho";

fn echo() -> Project {
    Project::new(&binding("E", "echo", ""))
}

#[track_caller]
fn assert_echoes(client: &mut Client, text: &str) {
    assert!(client.call(ECHO, json!({ "text": text })).text() == text);
}

#[test]
fn pipes_and_socket_pairs_carry_small_and_large_messages() {
    for channel in [Channel::Pipes, Channel::SocketPairs] {
        let project = echo();
        let mut client = project.connect(channel).greeted(OLD);
        assert_echoes(&mut client, "line\nbreak \u{2028} \"é\" \0 🐎");
        assert_echoes(&mut client, &"long ".repeat(400_000));
        client.close();
    }
}

#[test]
fn requests_can_come_from_a_file_and_answers_go_to_one() {
    let requests = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {
            "protocolVersion": OLD, "capabilities": {}, "clientInfo": { "name": "", "version": "" },
        }}),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {
            "name": ECHO, "arguments": { "text": "from a file" },
        }}),
    ];
    let project = echo().with_file("in", format!("{}\r\n{}", requests[0], requests[1]));
    let mut serve = project.command(&["serve"]);
    serve.stdin(std::fs::File::open(project.path("in")).unwrap());
    serve.stdout(std::fs::File::create(project.path("out")).unwrap());
    Process::spawn(&mut serve).wait().success();
    assert_has!(project.read("out").lines().last().unwrap(), "from a file");
}

#[test]
fn each_revision_with_a_handshake_is_answered_in_kind() {
    let project = echo();
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", OLD] {
        let mut client = project.connect(Channel::Pipes).greeted(revision);
        assert_eq!(client.greeting["protocolVersion"], revision);
        assert_eq!(client.greeting["serverInfo"]["name"], "paddock");
        assert_eq!(client.greeting["capabilities"]["tools"]["listChanged"], true);
        assert_eq!(client.result("ping", json!({})), json!({}));
        assert_echoes(&mut client, revision);
    }
}

#[test]
fn a_client_without_a_handshake_discovers_lists_and_calls() {
    let project = echo();
    let mut client = project.connect(Channel::Pipes).greeted(MODERN);
    assert_has!(client.greeting["supportedVersions"], MODERN, OLD);
    assert_eq!(client.tool_names(), [ECHO]);
    let reply = client.call(ECHO, json!({ "text": "hello" }));
    assert_eq!(
        (reply.text().as_str(), &reply.success()["resultType"]),
        ("hello", &json!("complete"))
    );
}

#[test]
fn a_client_may_fall_back_on_the_handshake_after_discovering() {
    let project = echo();
    let mut client = project.connect(Channel::Pipes).greeted(MODERN).greeted(OLD);
    assert_eq!(client.tool_names(), [ECHO]);
    assert_echoes(&mut client, "still here");
}

#[test]
fn a_request_that_comes_too_early_is_answered_and_the_server_stays_up() {
    let project = echo();
    for method in ["server/discover", "tools/list", "ping", "no/such/method"] {
        let mut client = project.connect(Channel::Pipes);
        let id = client.send(method, json!({}));
        client.response(id);
        assert_echoes(&mut client.greeted(OLD), method);
    }
}

#[test]
fn a_notice_or_a_response_before_the_handshake_is_ignored() {
    let project = echo();
    let mut client = project.connect(Channel::Pipes);
    client.send_line(r#"{"jsonrpc": "2.0", "id": 7, "result": {}}"#);
    client.notify("notifications/initialized", json!({}));
    assert_echoes(&mut client.greeted(OLD), "still here");
}

#[test]
fn a_line_that_is_not_json_gets_an_error_before_and_after_the_handshake() {
    let project = echo();
    let mut client = project.connect(Channel::Pipes);
    for line in [&b"hello?"[..], b"\xff\xfe", b"{\"jsonrpc\": "] {
        client.send_line(line);
        assert_eq!(client.receive(|_| true)["error"]["code"], -32700);
        if client.greeting.is_null() {
            client = client.greeted(OLD);
        }
        assert_echoes(&mut client, "still here");
    }
}

#[test]
fn a_malformed_request_gets_an_error_under_its_own_id() {
    let project = echo();
    let mut client = project.serve();
    for line in [
        r#"{"id": 99, "method": "ping"}"#,
        r#"{"jsonrpc": "2.0", "id": 99, "method": "no/such/method"}"#,
        r#"{"jsonrpc": "2.0", "id": 99, "method": "tools/call"}"#,
        r#"{"jsonrpc": "2.0", "id": 99, "method": "tools/call", "params": {"name": 5}}"#,
        r#"{"jsonrpc": "2.0", "id": 99, "method": "tools/call", "params": {"na"#,
    ] {
        client.send_line(line);
        assert!(client.response(99)["error"]["code"].is_i64(), "{line}");
    }
    assert_echoes(&mut client, "still here");
}

#[test]
fn arguments_that_are_not_an_object_are_invalid_parameters() {
    let project = echo();
    assert_has!(project.serve().call(ECHO, json!("hello")).refusal(), "arguments");
}

#[test]
fn many_requests_sent_at_once_each_get_their_own_answer() {
    let project = echo();
    let mut client = project.serve();
    let ids: Vec<_> =
        (0..200).map(|n| client.begin(ECHO, json!({ "text": n.to_string() }))).collect();
    for (n, id) in ids.into_iter().enumerate() {
        assert_eq!(client.finish(id).text(), n.to_string());
    }
}

#[test]
fn a_guests_output_goes_to_the_log_under_its_binding_without_escapes() {
    let project = probe("");
    let mut client = project.serve();
    let lines = json!({ "stdout": "\x1b[31mout\x1b[0m", "stderr": "err\x07", "log": "one\ntwo" });
    client.call("ProbeService_A_ToPrint", lines).success();
    let log = client.close();
    assert_has!(log, "[A] out\n", "[A] err", "[A] one\n", "[A] two\n");
    assert_lacks!(log, "\x1b", "\x07", "[31m");
}

#[test]
fn a_client_with_a_handshake_is_told_when_the_tools_change() {
    let project = probe("");
    let mut client = project.serve();
    assert_lacks!(json!(client.tool_names()), "ToNew");
    client.call("ProbeService_A_ToAddMethod", json!({ "name": "ToNew" })).success();
    client.notice(TOOLS_CHANGED);
    assert_has!(json!(client.tool_names()), "ProbeService_A_ToNew");
    assert_eq!(ask(&mut client, "ProbeService_A_ToNew"), "ToNew");
}

#[test]
fn a_client_without_a_handshake_is_told_of_changes_once_it_subscribes() {
    let project = probe("");
    let mut client = project.connect(Channel::Pipes).greeted(MODERN);
    client.tools();
    let filter = json!({ "notifications": { "toolsListChanged": true } });
    let subscription = client.send("subscriptions/listen", filter);
    client.notice("notifications/subscriptions/acknowledged");
    client.call("ProbeService_A_ToAddMethod", json!({ "name": "ToNew" })).success();
    let notice = client.notice(TOOLS_CHANGED);
    assert_eq!(notice["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"], subscription);
    assert_has!(json!(client.tool_names()), "ProbeService_A_ToNew");
}

#[test]
fn a_whole_number_with_a_point_is_an_integer_to_the_guest() {
    let project = Project::new(&binding("P", "probe", ""));
    let reply = project.serve().call("ProbeService_P_ToMakeList", json!({ "count": 2.0 }));
    assert_eq!(reply.text(), "[1,2]");
}
