//! The built-in services that speak to a server. Each time includes that server, on loopback.

use std::cell::{LazyCell, RefCell};
use std::time::Duration;

use paddock_tests::timing::project;
use paddock_tests::{HttpHost, Project, Server, Telegram};
use serde_json::{Map, json};

use crate::builtins::builtin;
use crate::report::Report;
use crate::stage::{Stage, fill, words};

fn bot() -> Project {
    let telegram = Telegram::start();
    // A bot may write only to someone who wrote first.
    telegram.say(1, "hello");
    let url = telegram.url;
    let grants = format!(
        "config = {{ url = '{url}', chats = [1] }}\nhttp = ['{url}']\n\
         secrets.TOKEN = {{ env = 'BOT_TOKEN', send-to = ['{url}'], path-prefix = '/bot' }}"
    );
    project(&builtin("chat", &grants)).with_variable("BOT_TOKEN", Telegram::TOKEN)
}

pub fn chat(report: &Report) {
    const SEND: &str = "ChatService_S_ToSendMessage";
    report.calls("builtin/chat/send", (400, "bytes"), |bytes| {
        Stage::new(bot(), SEND, json!({ "chat": "1", "text": words(bytes) }), "")
    });
    report.calls("builtin/chat/history", (40, "messages"), |count| {
        let project = bot();
        fill(
            &project,
            SEND,
            (1..=count).map(|at| json!({ "chat": "1", "text": format!("m{at}") })),
        );
        let last = format!("m{count}");
        Stage::new(project, "ChatService_S_ToGetHistory", json!({ "chat": "1" }), &last)
    });
}

/// A binding that takes the peer's address for its own too, since nothing is sent back to it.
fn contact_config(peer: &str) -> String {
    let lines = format!(
        "config = {{ url = '{peer}', inbox-items = 1000, inbox-bytes = 33554432 }}\n\
         public = ['/peer/']\nhttp = ['{peer}/peer/']"
    );
    builtin("contact", &lines)
}

/// A project whose contact `peer` is a new host, and that host.
fn linked() -> (Project, (HttpHost, Project)) {
    // Its config needs its address, which it has only once it is running.
    let peer = project("");
    let host = peer.serve_http();
    let config = contact_config(&host.url("/web-modules/S"));
    peer.replace("paddock.toml", &config);
    host.operator.post("/api/reload").expect(200);
    let invite = host.operator.call("S.ToCreateInvite", json!({ "contact": "sender" })).json();
    let code = &invite["structuredContent"]["code"];

    let sender = project(&config);
    sender.call("S.ToAcceptInvite", json!({ "contact": "peer", "code": code })).success();
    (sender, (host, peer))
}

pub fn contact(report: &Report) {
    let peers = RefCell::new(Vec::new());
    report.calls("builtin/contact/send", (1000, "bytes"), |bytes| {
        let (sender, peer) = linked();
        peers.borrow_mut().push(peer);
        let message = json!({ "contact": "peer", "text": words(bytes) });
        // A public route takes 100 requests a second.
        Stage::new(sender, "ContactService_S_ToSendMessage", message, "")
            .paced(Duration::from_millis(12))
    });
}

pub fn web_service(report: &Report) {
    let server = LazyCell::new(|| Server::web(json!({})));
    let stage = |operations: usize, bytes: usize| {
        let url = server.url("/v1");
        let grants = format!(
            "fs = [{{ host = './api', guest = '/api' }}]\nhttp = ['{url}']\n\
             config = {{ document = '/api/api.json', base-url = '{url}', expose = ['*'] }}"
        );
        let project = project(&builtin("jsonws", &grants));
        let project = project.with_file("api/api.json", document(operations));
        let arguments = json!({ "body": { "text": words(bytes) } });
        Stage::new(project, "JsonWsService_S_ToSave1", arguments, &words(bytes))
    };
    report.calls("builtin/jsonws/body", (10_000, "bytes"), |bytes| stage(1, bytes));
    report.calls("builtin/jsonws/document", (50, "operations"), |count| stage(count, 100));
}

fn document(operations: usize) -> String {
    let schema = json!({ "type": "object", "properties": { "text": { "type": "string" } } });
    let body = json!({ "content": { "application/json": { "schema": schema } } });
    let path = |at| {
        let operation = json!({ "operationId": format!("save{at}"), "requestBody": body });
        (format!("/things{at}"), json!({ "post": operation }))
    };
    let paths: Map<_, _> = (1..=operations).map(path).collect();
    json!({ "openapi": "3.1.0", "info": { "title": "Things", "version": "1" }, "paths": paths })
        .to_string()
}
