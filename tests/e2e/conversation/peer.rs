//! An MCP client that hides how the transports and revisions differ.

use std::collections::HashMap;

use super::*;

const META: &str = "io.modelcontextprotocol";

enum Link {
    Stdio(Client),
    Http { client: HttpClient, streams: HashMap<u64, Stream>, notices: Option<Stream> },
}

pub struct Peer {
    link: Link,
    pub is_modern: bool,
    /// Goes with each request, on a revision without a handshake.
    meta: Value,
}

/// A request that is under way, through all of its retries.
#[derive(Clone)]
pub struct Exchange {
    id: u64,
    pub method: String,
    pub params: Value,
    /// The message that last asked a question.
    pub asked: Value,
}

impl Peer {
    pub fn on_stdio(project: &Project, revision: &str, capabilities: Value) -> Self {
        let mut client = project.connect(Channel::Pipes);
        if revision < MODERN {
            let info = json!({ "name": "paddock-tests", "version": "0" });
            let offer = json!({"protocolVersion": revision, "capabilities": capabilities, "clientInfo": info});
            client.result("initialize", offer);
            client.notify("notifications/initialized", json!({}));
        }
        Self::new(Link::Stdio(client), revision, capabilities)
    }

    pub fn on_http(caller: &Caller, revision: &str, capabilities: Value) -> Self {
        let client = HttpClient::greeted(caller, revision, capabilities.clone());
        let link = Link::Http { client, streams: HashMap::new(), notices: None };
        Self::new(link, revision, capabilities)
    }

    fn new(link: Link, revision: &str, capabilities: Value) -> Self {
        let meta = json!({
            format!("{META}/protocolVersion"): revision,
            format!("{META}/clientCapabilities"): capabilities,
        });
        Self { link, is_modern: revision >= MODERN, meta }
    }

    pub fn send(&mut self, method: &str, params: Value) -> Exchange {
        let mut sent = params.clone();
        for (key, value) in self.meta.as_object().into_iter().flatten().filter(|_| self.is_modern) {
            sent["_meta"][key] = value.clone();
        }
        let id = match &mut self.link {
            Link::Stdio(client) => client.send(method, sent),
            Link::Http { client, streams, .. } => {
                let stream = client.send(method, sent).stream();
                streams.insert(client.last_id(), stream);
                client.last_id()
            }
        };
        Exchange { id, method: method.into(), params, asked: Value::Null }
    }

    /// Sends a tool call that asks for progress.
    pub fn begin(&mut self, tool: &str, arguments: Value) -> Exchange {
        let meta = json!({ "progressToken": tool });
        self.send("tools/call", json!({ "name": tool, "arguments": arguments, "_meta": meta }))
    }

    /// The next message about a request. On stdio, only one request may be talking.
    #[track_caller]
    pub fn next(&mut self, exchange: &Exchange) -> Value {
        match &mut self.link {
            Link::Stdio(client) => client.receive(|it| match it["method"].is_null() {
                true => it["id"] == exchange.id,
                false => !is_notice(it),
            }),
            Link::Http { streams, .. } => {
                streams.get_mut(&exchange.id).unwrap().message().expect("the stream goes on")
            }
        }
    }

    /// The messages that come before the response, and the response.
    #[track_caller]
    pub fn hear_out(&mut self, exchange: &Exchange) -> (Vec<Value>, Reply) {
        let mut remarks = Vec::new();
        loop {
            match self.next(exchange) {
                response if response["method"].is_null() => return (remarks, Reply(response)),
                remark => remarks.push(remark),
            }
        }
    }

    /// The response, which must be the next message.
    #[track_caller]
    pub fn finish(&mut self, exchange: &Exchange) -> Reply {
        let (remarks, reply) = self.hear_out(exchange);
        assert!(remarks.is_empty(), "nothing should come before the response: {remarks:?}");
        assert!(reply.0["result"]["inputRequests"].is_null(), "it asks: {}", reply.0);
        reply
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Reply {
        let exchange = self.send(method, params);
        self.finish(&exchange)
    }

    #[track_caller]
    pub fn result(&mut self, method: &str, params: Value) -> Value {
        self.request(method, params).success().clone()
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        self.request("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    /// Waits for a question, and returns its parameters.
    #[track_caller]
    pub fn question(&mut self, exchange: &mut Exchange) -> Value {
        exchange.asked = self.next(exchange);
        let by_retry = exchange.asked["result"]["inputRequests"].as_object();
        assert_eq!(by_retry.is_some(), self.is_modern, "{}", exchange.asked);
        let request = by_retry.and_then(|it| it.values().next()).unwrap_or(&exchange.asked);
        assert_eq!(request["method"], "elicitation/create", "{request}");
        request["params"].clone()
    }

    pub fn answer(&mut self, exchange: &mut Exchange, answer: Value) {
        if self.is_modern {
            let (mut params, asked) = (exchange.params.clone(), &exchange.asked["result"]);
            let name = asked["inputRequests"].as_object().unwrap().keys().next().unwrap();
            params["inputResponses"] = json!({ name: answer });
            params["requestState"] = asked["requestState"].clone();
            exchange.id = self.send(&exchange.method, params).id;
        } else {
            self.tell(json!({ "id": exchange.asked["id"], "result": answer }));
        }
    }

    pub fn tell(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        match &mut self.link {
            Link::Stdio(client) => client.send_line(message.to_string()),
            Link::Http { client, .. } => client.tell(message),
        }
    }

    pub fn cancel(&mut self, exchange: &Exchange) {
        let params = json!({ "requestId": exchange.id });
        match &mut self.link {
            Link::Http { streams, .. } if self.is_modern => drop(streams.remove(&exchange.id)),
            _ => self.tell(json!({ "method": "notifications/cancelled", "params": params })),
        }
    }

    pub fn set_log_level(&mut self, level: &str) {
        self.meta[format!("{META}/logLevel")] = json!(level);
        if !self.is_modern {
            self.result("logging/setLevel", json!({ "level": level }));
        }
    }

    /// Starts to hear notices. After a handshake, the filter gives only the resources.
    #[track_caller]
    pub fn listen(&mut self, filter: Value) {
        if self.is_modern {
            let id = self.send("subscriptions/listen", json!({ "notifications": filter })).id;
            if let Link::Http { streams, notices, .. } = &mut self.link {
                *notices = streams.remove(&id);
            }
            let first = self.notice();
            assert_eq!(first["method"], "notifications/subscriptions/acknowledged", "{first}");
            return;
        }
        if let Link::Http { client, notices, .. } = &mut self.link {
            *notices = Some(client.listen());
        }
        for uri in filter["resourceSubscriptions"].as_array().into_iter().flatten() {
            self.result("resources/subscribe", json!({ "uri": uri }));
        }
    }

    /// The next message that belongs to no call.
    #[track_caller]
    pub fn notice(&mut self) -> Value {
        match &mut self.link {
            Link::Stdio(client) => client.receive(is_notice),
            Link::Http { notices, .. } => notices.as_mut().expect("it listens").receive(|_| true),
        }
    }
}

fn is_notice(message: &Value) -> bool {
    let method = message["method"].as_str().unwrap_or_default();
    ["/list_changed", "/updated", "/acknowledged", "/cancelled"]
        .iter()
        .any(|it| method.ends_with(it))
        || message["params"]["data"]["event"].is_string()
}
