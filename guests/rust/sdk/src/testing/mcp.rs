//! The fake of `mcp`. An upstream exists once it has a tool, a resource or a prompt.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Value, json};

use super::{FakeHost, WitError, denied, state};
use crate::mcp::ServerInfo;
use crate::{Content, EmbeddedResource, Error, Method, Output, ResourceBody, Result};

pub(super) type Answer<T> = Rc<dyn Fn(Value) -> Result<T>>;

#[derive(Clone, Default)]
struct Server {
    tools: BTreeMap<String, Answer<Output>>,
    resources: BTreeMap<String, String>,
    prompts: BTreeMap<String, Answer<Value>>,
}

#[derive(Default)]
struct State {
    servers: BTreeMap<String, Server>,
}

impl FakeHost {
    /// Gives an upstream a tool, which is answered from its arguments.
    pub fn tool(
        self,
        upstream: &str,
        tool: &str,
        answer: impl Fn(Value) -> Result<Output> + 'static,
    ) -> Self {
        edit(upstream, |server| server.tools.insert(tool.into(), Rc::new(answer)));
        self
    }

    /// Gives an upstream a resource of text.
    pub fn resource(self, upstream: &str, uri: &str, text: &str) -> Self {
        edit(upstream, |server| server.resources.insert(uri.into(), text.into()));
        self
    }

    /// Gives an upstream a prompt, which is answered with its `description` and `messages`.
    pub fn prompt(
        self,
        upstream: &str,
        prompt: &str,
        answer: impl Fn(Value) -> Result<Value> + 'static,
    ) -> Self {
        edit(upstream, |server| server.prompts.insert(prompt.into(), Rc::new(answer)));
        self
    }
}

pub fn upstreams() -> Vec<String> {
    state::with(|mcp: &mut State| mcp.servers.keys().cloned().collect())
}

pub fn initialize(upstream: &str) -> Result<ServerInfo, WitError> {
    server(upstream).map(|_| ServerInfo {
        name: upstream.into(),
        version: "0".into(),
        protocol_version: "2025-11-25".into(),
        instructions: None,
        capabilities: json!({ "tools": {}, "resources": {}, "prompts": {} }).to_string(),
        extra: None,
    })
}

pub fn ping(upstream: &str) -> Result<(), WitError> {
    server(upstream).map(drop)
}

pub fn list_tools(upstream: &str) -> Result<Vec<Method>, WitError> {
    Ok(server(upstream)?.tools.into_keys().map(describe).collect())
}

pub(super) fn describe(name: String) -> Method {
    Method {
        name,
        description: String::new(),
        input_schema: json!({ "type": "object" }).to_string(),
        output_schema: None,
        annotations: None,
        extra: None,
    }
}

pub fn call_tool(upstream: &str, tool: &str, arguments: &str) -> Result<Output, WitError> {
    let answer = server(upstream)?.tools.remove(tool);
    run(&answer.ok_or_else(|| denied(&format!("tool `{tool}`"), "tool"))?, arguments)
}

pub fn list_resources(upstream: &str) -> Result<String, WitError> {
    let uris = server(upstream)?.resources.into_keys();
    Ok(Value::from_iter(uris.map(|uri| json!({ "uri": uri, "name": uri }))).to_string())
}

pub fn list_resource_templates(upstream: &str) -> Result<String, WitError> {
    server(upstream).map(|_| "[]".into())
}

pub fn read_resource(upstream: &str, uri: &str) -> Result<Vec<Content>, WitError> {
    let text = server(upstream)?.resources.remove(uri);
    let body = ResourceBody::Text(text.ok_or_else(|| not_found("resource", uri))?);
    Ok(vec![Content::Resource(EmbeddedResource { uri: uri.into(), mime_type: None, body })])
}

pub fn list_prompts(upstream: &str) -> Result<String, WitError> {
    let names = server(upstream)?.prompts.into_keys();
    Ok(Value::from_iter(names.map(|name| json!({ "name": name }))).to_string())
}

pub fn get_prompt(upstream: &str, prompt: &str, arguments: &str) -> Result<String, WitError> {
    let answer = server(upstream)?.prompts.remove(prompt);
    Ok(run(&answer.ok_or_else(|| not_found("prompt", prompt))?, arguments)?.to_string())
}

fn edit<T>(upstream: &str, change: impl FnOnce(&mut Server) -> T) {
    state::with(|mcp: &mut State| change(mcp.servers.entry(upstream.into()).or_default()));
}

/// A copy of the upstream, so that its answers are free to call the host.
fn server(upstream: &str) -> Result<Server, WitError> {
    state::with(|mcp: &mut State| mcp.servers.get(upstream).cloned())
        .ok_or_else(|| denied(&format!("upstream `{upstream}`"), "tool"))
}

pub(super) fn run<T>(answer: &Answer<T>, arguments: &str) -> Result<T, WitError> {
    match serde_json::from_str(arguments) {
        Ok(object @ Value::Object(_)) => answer(object),
        _ => Err(Error::invalid("the arguments must be a JSON object")),
    }
    .map_err(Error::into_wit)
}

fn not_found(kind: &str, name: &str) -> WitError {
    Error::not_found(format!("the upstream has no {kind} `{name}`")).into_wit()
}
