//! `builtin:chat`, against a stand-in for Telegram.

mod access;
mod answers;
mod methods;
mod restarts;

use crate::prelude::*;

/// Lines for a bot that allows chats 1 and -2.
const ALLOWED: &str = "config.chats = [1, -2]\n";

/// The same, with `echo` as its handler, after `more` lines.
fn echoing(more: &str) -> String {
    let handler = "services = ['Agent.*']\nconfig.handler.method = 'Agent.ToEcho'\n";
    format!("{ALLOWED}{handler}{more}\n{}", binding("Agent", "echo", ""))
}

/// The same, with a method of `probe` as its handler, and `grants` for that.
fn probing(method: &str, handler: &str, grants: &str) -> String {
    let handler = format!("config.handler = {{ method = 'Agent.{method}', {handler} }}");
    format!("{ALLOWED}services = ['Agent.*']\n{handler}\n{}", binding("Agent", "probe", grants))
}

fn call(host: &HttpHost, method: &str, arguments: Value) -> Response {
    host.operator.call(&format!("ChatService_Bot_{method}"), arguments)
}

#[track_caller]
fn data(host: &HttpHost, method: &str, arguments: Value) -> Value {
    call(host, method, arguments).json()["structuredContent"].take()
}

#[track_caller]
fn status(host: &HttpHost) -> Value {
    data(host, "ToGetStatus", json!({}))
}

/// What people wrote in a chat.
#[track_caller]
fn heard(host: &HttpHost, chat: i64) -> Vec<String> {
    let arrivals =
        data(host, "ToWaitForMessages", json!({ "after": 0, "chat": chat, "seconds": 0 }));
    each(&arrivals["messages"], "text").into_iter().map(Into::into).collect()
}

#[track_caller]
fn await_problem(host: &HttpHost, part: &str) {
    eventually(part, || status(host)["problem"].as_str().is_some_and(|it| it.contains(part)));
}
