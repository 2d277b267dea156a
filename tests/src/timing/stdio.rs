//! An MCP client on stdio that times only its write and its read, and has no threads.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::{Value, json};

use super::timed;
use crate::Channel;

/// Kills its server when dropped.
pub struct StdioClient {
    server: Child,
    input: File,
    output: BufReader<File>,
    line: Vec<u8>,
    last_id: u64,
}

impl StdioClient {
    /// Starts a server and greets it.
    pub fn start(mut command: Command, channel: Channel) -> Self {
        let ((stdin, input), (output, stdout)) = (ends(channel), ends(channel));
        let server = command.stdin(stdin).stdout(stdout).spawn().expect("the server starts");
        // It holds the server's ends, and so would hide the server's death.
        drop(command);
        let output = BufReader::with_capacity(1 << 20, output.into());
        let mut client = Self { server, input: input.into(), output, line: Vec::new(), last_id: 0 };
        let info = json!({ "name": "bench", "version": "1" });
        let offer =
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info });
        client.ask("initialize", &offer.to_string());
        client.write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n");
        client
    }

    pub fn server_id(&self) -> u32 {
        self.server.id()
    }

    /// The result of a request whose parameters are this JSON, and its round trip.
    pub fn ask(&mut self, method: &str, params: &str) -> (Value, Duration) {
        let request = self.request(method, params);
        let ((), mut elapsed) = timed(|| self.write(&request));
        loop {
            self.line.clear();
            let (length, waited) = timed(|| self.output.read_until(b'\n', &mut self.line));
            elapsed += waited;
            assert!(length.expect("the server's output is readable") > 0, "the server ended");
            let mut message: Value = serde_json::from_slice(&self.line).expect("it is JSON");
            if message["method"].is_null() {
                let is_result = message["id"] == self.last_id && message["result"].is_object();
                assert!(is_result, "{method}: {:.500}", message.to_string());
                return (message["result"].take(), elapsed);
            }
        }
    }

    /// Sends a request that must stay unanswered: an answer fails a later [`Self::ask`].
    pub fn begin(&mut self, method: &str, params: &str) {
        let request = self.request(method, params);
        self.write(&request);
    }

    /// Each run sends the text to an echo tool, checks the reply, and gives the round trip.
    pub fn echoes(&mut self, tool: &str, text: &str) -> impl FnMut() -> Duration {
        let params = json!({ "name": tool, "arguments": { "text": text } }).to_string();
        move || {
            let (result, elapsed) = self.ask("tools/call", &params);
            let is_echo = result["content"][0]["text"] == text && result["isError"] != true;
            assert!(is_echo, "wrong reply: {:.500}", result.to_string());
            elapsed
        }
    }

    fn request(&mut self, method: &str, params: &str) -> String {
        self.last_id += 1;
        let id = self.last_id;
        format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"method\":\"{method}\",\"params\":{params}}}\n")
    }

    fn write(&mut self, line: &str) {
        self.input.write_all(line.as_bytes()).expect("the server is reading");
    }
}

impl Drop for StdioClient {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// The end to read, and the end to write.
fn ends(channel: Channel) -> (OwnedFd, OwnedFd) {
    let ends = match channel {
        Channel::Pipes => std::io::pipe().map(|(read, write)| (read.into(), write.into())),
        Channel::SocketPairs => UnixStream::pair().map(|(read, write)| (read.into(), write.into())),
    };
    ends.expect("there are descriptors left")
}
