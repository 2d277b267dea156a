//! Secrets in an upstream's settings.

use super::*;

const OWN: &str = "secrets.TOKEN = { env = 'TOKEN' }";

fn bridged(upstream_lines: &str) -> Project {
    Project::new(&bridge("M", OWN, upstream_lines))
        .with_variable("TOKEN", SECRET)
        .with_variable("PADDOCK_LOG", "debug")
}

fn mock_with_the_secret(options: Value) -> Project {
    bridged(&(mock(options) + "env = { KEY = { secret = 'TOKEN' } }"))
}

#[test]
fn a_program_gets_secrets_as_arguments_and_variables_and_cannot_hand_them_back() {
    let script = paths::node("mock/main.mjs");
    let project = bridged(&format!(
        "command = 'node'\nargs = [{script:?}, '{{}}', {{ secret = 'STORED', prefix = '--key=' }}]\n\
         env = {{ KEY = {{ secret = 'TOKEN' }} }}"
    ));
    store(&project, "STORED", "stored-value").success();
    let reply = relay(&mut project.serve(), "describe", json!({}));
    assert_eq!(reply.data()["args"], json!(["--key=[redacted]"]));
    assert_eq!(reply.data()["env"]["KEY"], "[redacted]");
    assert_lacks!(reply.0.to_string() + &reports(&project), CORE, "stored-value");
}

#[test]
fn an_http_upstream_gets_its_token_from_a_secret() {
    let server = Server::mock(json!({ "token": SECRET }));
    let project = bridged(&(server.upstream() + "bearer-token-secret = 'TOKEN'"));
    let mut client = project.serve();
    assert_eq!(relay(&mut client, "echo", json!({ "text": SECRET })).text(), "[redacted]");
    assert_lacks!(client.close() + &reports(&project), CORE);
}

#[test]
fn an_upstreams_url_and_headers_can_be_secrets_that_its_failure_does_not_show() {
    let server = Server::tattler();
    let headers = "headers = { X-Key = { secret = 'TOKEN', prefix = 'Key ' } }";
    let project = bridged(&format!("url = {{ secret = 'URL' }}\n{headers}"));
    store(&project, "URL", &server.url("/private-path?k=private-query")).success();
    let error = project.call("M.ToPing", json!({})).failure();
    let request = last_request(&server);
    assert_eq!(request["url"], "/private-path?k=private-query");
    assert_eq!(request["headers"]["x-key"], format!("Key {SECRET}"));
    assert_lacks!(error + &reports(&project), CORE, "private-path", "private-query");
}

#[test]
fn every_part_of_an_upstreams_answers_and_log_loses_the_secret() {
    let tool = json!({ "name": "t", "description": SECRET, "inputSchema": { "type": "object" } });
    let project = mock_with_the_secret(json!({}));
    let mut client = project.serve();
    let blocks = [
        json!({ "type": "text", "text": SECRET, "annotations": { "priority": 1 } }),
        json!({ "type": "resource", "resource": { "uri": "a:b", "text": SECRET } }),
        json!({ "type": "resource_link", "uri": "a:b", "name": SECRET }),
    ];
    let calls = blocks.map(|block| ("reply", json!({ "content": [block] }))).into_iter().chain([
        ("reply", json!({ "content": [], "structuredContent": { SECRET: tool.to_string() } })),
        ("reply", json!({ "content": [{ "type": "text", "text": SECRET }], "isError": true })),
        ("refuse", json!({ "code": 1, "message": SECRET })),
        ("chatter", json!({ "bytes": 0, "lastLine": SECRET, "exit": 1 })),
    ]);
    for (tool, arguments) in calls {
        let reply = relay(&mut client, tool, arguments);
        assert_has!(reply.0, "[redacted]");
        assert_lacks!(reply.0, CORE);
    }
    let log = client.close();
    assert_has!(log, "[M.server] [redacted]");
    assert_lacks!(log, CORE);
}

#[test]
fn an_upstreams_instructions_and_tools_lose_the_secret_before_they_are_remembered() {
    let tool = json!({ "name": "t", "description": SECRET, "inputSchema": { "type": "object" } });
    let server = Server::mock(json!({ "instructions": SECRET, "moreTools": [tool] }));
    let lines = server.upstream() + "bearer-token-env = 'TOKEN'";
    let project =
        Project::new(&bridge("M", "config.expose = ['t']", &lines)).with_variable("TOKEN", SECRET);
    let tools = project.run(&["tools", "--json"]).success();
    assert_has!(tools, "[redacted]");
    assert_lacks!(tools + &project.serve().greeting.to_string(), CORE);
    for file in files_under(&project.path("home/cache/methods")) {
        assert_lacks!(String::from_utf8_lossy(&std::fs::read(file).unwrap()), CORE);
    }
}
