//! The service on the fake host, with documents written for each case.

mod answers;
mod cache;
mod documents;
mod requests;
mod schemas;

use paddock_sdk::http::{Request, Response};
use paddock_sdk::serde_json::{self, Value, json};
use paddock_sdk::testing::{FakeHost, Instance};
use paddock_sdk::{Method, Result};

use super::JsonWsService;

const BASE: &str = "https://api.example.com/v1";
const DOCUMENT: &str = "https://api.example.com/openapi";

type Api = Instance<JsonWsService>;

/// A host with this document, and a config that has `more` and exposes everything by default.
fn host(document: impl Into<Vec<u8>>, more: Value) -> FakeHost {
    let mut config = json!({ "document": DOCUMENT, "base-url": BASE, "expose": ["*"] });
    config.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    config.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    let document = document.into();
    FakeHost::new().config(config).http(DOCUMENT, move |_| Ok(Response::new(200, document.clone())))
}

fn with_paths(paths: Value) -> String {
    json!({ "openapi": "3.1.0", "paths": paths }).to_string()
}

fn offered(api: &mut Api) -> Vec<Method> {
    api.methods().unwrap().into_iter().filter(|it| it.name.starts_with("To")).collect()
}

fn names(api: &mut Api) -> Vec<String> {
    offered(api).into_iter().map(|method| method.name).collect()
}

fn input_schema(api: &mut Api) -> Value {
    serde_json::from_str(&offered(api)[0].input_schema).unwrap()
}

/// Calls `ToGo`, and gives the request that it made to this path.
fn sent(host: FakeHost, path: &str, arguments: Value) -> Result<Request> {
    let host = host.http(&format!("{BASE}{path}"), |_| Ok(Response::new(204, "")));
    host.start::<JsonWsService>()?.call("ToGo", arguments)?;
    Ok(host.requests().pop().unwrap())
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, part: &str) {
    let message = result.err().unwrap_or_else(|| panic!("no error with `{part}`")).message;
    assert!(message.contains(part), "`{part}` is not in: {message}");
}
