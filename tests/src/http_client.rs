//! An MCP client on streamable HTTP, of a revision with a handshake or without.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

use crate::{Caller, Connection, MODERN, Reply, Stream};

pub struct HttpClient {
    /// With the headers that every message has.
    pub caller: Caller,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
    /// The `Mcp-Session-Id` that the handshake gave.
    pub session: Option<String>,
    /// What every request carries on a revision without a handshake.
    meta: Option<Value>,
    last_id: AtomicU64,
}

impl HttpClient {
    /// A client that has sent nothing yet.
    pub fn new(caller: &Caller, revision: &str, capabilities: Value) -> Self {
        let caller = (caller.with("content-type", "application/json"))
            .with("accept", "application/json, text/event-stream")
            .with("mcp-protocol-version", revision);
        let meta = (revision >= MODERN).then(|| {
            json!({
                "io.modelcontextprotocol/protocolVersion": revision,
                "io.modelcontextprotocol/clientInfo": info(),
                "io.modelcontextprotocol/clientCapabilities": capabilities,
            })
        });
        Self { caller, greeting: Value::Null, session: None, meta, last_id: 0.into() }
    }

    /// Opens the conversation as a client of this revision does.
    #[track_caller]
    pub fn greeted(caller: &Caller, revision: &str, capabilities: Value) -> Self {
        let mut client = Self::new(caller, revision, capabilities.clone());
        if client.meta.is_some() {
            client.greeting = client.result("server/discover", json!({}));
            return client;
        }
        let mut stream = client.offer(revision, capabilities).stream();
        let mut answer = stream.receive(is_response);
        assert!(answer["result"].is_object(), "initialize: {answer}");
        let session = stream.response.header("mcp-session-id").expect("it opens a session");
        client.caller = client.caller.with("mcp-session-id", session);
        (client.greeting, client.session) = (answer["result"].take(), Some(session.to_owned()));
        client.notify("notifications/initialized", json!({}));
        client
    }

    /// Sends `initialize`.
    pub fn offer(&self, revision: &str, capabilities: Value) -> Connection {
        let offer = json!({"protocolVersion": revision, "capabilities": capabilities, "clientInfo": info()});
        self.send("initialize", offer)
    }

    /// Sends a notification or an answer, and asserts that it is accepted.
    #[track_caller]
    pub fn tell(&self, message: Value) {
        self.caller.send("POST", "/mcp", message.to_string()).expect(202);
    }

    #[track_caller]
    pub fn notify(&self, method: &str, params: Value) {
        self.tell(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// The id of the latest request.
    pub fn last_id(&self) -> u64 {
        self.last_id.load(Ordering::Relaxed)
    }

    /// Sends a request, and leaves its response to be read. Its own `_meta` is kept.
    #[track_caller]
    pub fn send(&self, method: &str, params: Value) -> Connection {
        let mut connection = self.caller.connect();
        connection.write(self.request(method, params));
        connection
    }

    pub fn request(&self, method: &str, mut params: Value) -> Vec<u8> {
        let mut caller = self.caller.clone();
        if let Some(Value::Object(meta)) = &self.meta {
            meta.iter().for_each(|(key, value)| params["_meta"][key] = value.clone());
            caller = caller.with("mcp-method", method);
            if let Some(name) = params["name"].as_str().or(params["uri"].as_str()) {
                caller = caller.with("mcp-name", name);
            }
        }
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        caller.request("POST", "/mcp", request.to_string())
    }

    /// The whole JSON-RPC response to a request.
    #[track_caller]
    pub fn response(&self, method: &str, params: Value) -> Value {
        Self::finish(self.send(method, params)).0
    }

    /// Makes a request that must succeed.
    #[track_caller]
    pub fn result(&self, method: &str, params: Value) -> Value {
        let mut response = self.response(method, params);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn tool_names(&self) -> Vec<String> {
        let list = self.result("tools/list", json!({}));
        let tools = list["tools"].as_array().expect("it is a list").iter();
        tools.map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
    }

    /// Sends a tool call, for [`Self::finish`].
    #[track_caller]
    pub fn begin(&self, tool: &str, arguments: Value) -> Connection {
        self.send("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    #[track_caller]
    pub fn finish(request: Connection) -> Reply {
        Reply(request.stream().receive(is_response))
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        Self::finish(self.begin(tool, arguments))
    }

    /// The text of a call with no arguments.
    #[track_caller]
    pub fn ask(&self, tool: &str) -> String {
        self.call(tool, json!({})).text()
    }

    /// The stream of notices that belong to no request, such as a changed list.
    #[track_caller]
    pub fn listen(&self) -> Stream {
        if self.meta.is_none() {
            let stream = self.caller.begin("GET", "/mcp", "").stream();
            stream.response.expect(200);
            return stream;
        }
        let lists = json!({
            "toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true,
        });
        let mut stream =
            self.send("subscriptions/listen", json!({"notifications": lists})).stream();
        stream.receive(|it| it["method"] == "notifications/subscriptions/acknowledged");
        stream
    }
}

fn info() -> Value {
    json!({ "name": "paddock-tests", "version": "0" })
}

fn is_response(message: &Value) -> bool {
    message["method"].is_null()
}
