//! An MCP client on a server's standard input and output.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::{Process, Reply};

/// The last revision with an `initialize` handshake.
pub const OLD: &str = "2025-11-25";
/// The first revision without one.
pub const MODERN: &str = "2026-07-28";

/// What the server's standard input and output are.
#[derive(Clone, Copy, Debug)]
pub enum Channel {
    Pipes,
    /// As Node gives its children.
    SocketPairs,
}

/// Panics at any line from the server that is not JSON-RPC.
pub struct Client {
    pub process: Process,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
    input: Box<dyn Write + Send>,
    output: BufReader<Box<dyn Read + Send>>,
    /// Messages that were read while waiting for another.
    unclaimed: Vec<Value>,
    /// What every request carries on a revision without a handshake.
    meta: Option<Value>,
    last_id: u64,
}

impl Client {
    pub fn spawn(mut command: Command, channel: Channel) -> Self {
        let (process, input, output): (_, Box<dyn Write + Send>, Box<dyn Read + Send>);
        match channel {
            Channel::Pipes => {
                process = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
                (input, output) = (Box::new(process.take_stdin()), Box::new(process.take_stdout()));
            }
            Channel::SocketPairs => {
                let (stdin, stdout) = (UnixStream::pair().unwrap(), UnixStream::pair().unwrap());
                command.stdin(OwnedFd::from(stdin.1)).stdout(OwnedFd::from(stdout.1));
                process = Process::spawn(&mut command);
                (input, output) = (Box::new(stdin.0), Box::new(stdout.0));
            }
        }
        let (output, greeting) = (BufReader::with_capacity(64 << 10, output), Value::Null);
        Self { process, greeting, input, output, unclaimed: Vec::new(), meta: None, last_id: 0 }
    }

    /// Opens the conversation as a client of this revision does.
    #[track_caller]
    pub fn greeted(mut self, revision: &str) -> Self {
        let info = json!({ "name": "paddock-tests", "version": "0" });
        self.meta = (revision >= MODERN).then(|| {
            json!({
                "io.modelcontextprotocol/protocolVersion": revision,
                "io.modelcontextprotocol/clientInfo": info,
                "io.modelcontextprotocol/clientCapabilities": {},
            })
        });
        if self.meta.is_some() {
            self.greeting = self.result("server/discover", json!({}));
        } else {
            let offer =
                json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": info});
            self.greeting = self.result("initialize", offer);
            self.notify("notifications/initialized", json!({}));
        }
        self
    }

    /// Writes these bytes and a line break.
    #[track_caller]
    pub fn send_line(&mut self, line: impl Into<Vec<u8>>) {
        let mut line = line.into();
        line.push(b'\n');
        if let Err(error) = self.process.bounded(|| self.input.write_all(&line)) {
            panic!("cannot write to the server: {error}\n{:?}", self.process.wait());
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// Sends a request, and returns its id.
    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.last_id += 1;
        let mut request = json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method });
        request["params"] = params;
        self.send_line(request.to_string());
        self.last_id
    }

    /// Waits for the first message that is wanted, and keeps the others.
    #[track_caller]
    pub fn receive(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unclaimed.iter().position(&wanted) {
            return self.unclaimed.remove(index);
        }
        loop {
            let mut line = String::new();
            let length = self.process.bounded(|| self.output.read_line(&mut line));
            assert!(matches!(length, Ok(1..)), "the server ended: {:?}", self.process.wait());
            let message: Value = serde_json::from_str(&line).unwrap_or_default();
            assert!(message["jsonrpc"] == "2.0", "this is not protocol: {line}");
            if wanted(&message) {
                return message;
            }
            self.unclaimed.push(message);
        }
    }

    /// The whole response to a request that was sent.
    #[track_caller]
    pub fn response(&mut self, id: u64) -> Value {
        self.receive(|message| message["id"] == id)
    }

    /// Whether a response to this request was among the messages read so far.
    pub fn was_answered(&self, id: u64) -> bool {
        self.unclaimed.iter().any(|message| message["id"] == id)
    }

    #[track_caller]
    pub fn notice(&mut self, method: &str) -> Value {
        self.receive(|message| message["method"] == method)
    }

    /// Makes a request that must succeed.
    #[track_caller]
    pub fn result(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn tools(&mut self) -> Vec<Value> {
        serde_json::from_value(self.result("tools/list", json!({}))["tools"].take()).unwrap()
    }

    #[track_caller]
    pub fn tool_names(&mut self) -> Vec<String> {
        self.tools().iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
    }

    /// A tool's entry in the list, once it is there.
    #[track_caller]
    pub fn tool(&mut self, name: &str) -> Value {
        loop {
            if let Some(tool) = self.tools().into_iter().find(|tool| tool["name"] == name) {
                return tool;
            }
            self.notice("notifications/tools/list_changed");
        }
    }

    /// Sends a tool call, for [`Self::finish`] or [`Self::cancel`].
    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        let mut params = json!({ "name": tool });
        params["arguments"] = arguments;
        self.send("tools/call", params)
    }

    #[track_caller]
    pub fn finish(&mut self, id: u64) -> Reply {
        Reply(self.response(id))
    }

    pub fn cancel(&mut self, id: u64) {
        self.notify("notifications/cancelled", json!({ "requestId": id }));
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        let id = self.begin(tool, arguments);
        self.finish(id)
    }

    /// Ends the server's input, and leaves its answers to be read.
    pub fn end_input(&mut self) {
        self.input = Box::new(std::io::sink());
    }

    /// Ends the server's input, asserts that it exits with 0, and returns its whole log.
    #[track_caller]
    pub fn close(self) -> String {
        drop(self.input);
        let outcome = self.process.wait();
        outcome.success();
        outcome.stderr
    }
}
