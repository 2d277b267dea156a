//! An HTTP client on one thread, light enough to leave the server as the bottleneck.

use std::io::{ErrorKind, Read, Write};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token};
use paddock_tests::timing::Times;
use paddock_tests::{Caller, HttpClient, MODERN, PATIENCE};
use serde_json::json;

const CONNECTIONS: usize = 32;

pub struct Load {
    poll: Poll,
    lanes: Vec<Lane>,
}

/// A connection with one call in flight, whose text is its own.
struct Lane {
    stream: TcpStream,
    request: Vec<u8>,
    expected: String,
    received: Vec<u8>,
    sent: Instant,
}

impl Load {
    pub fn connect(address: SocketAddr, caller: &Caller, tool: &str) -> Self {
        let poll = Poll::new().expect("there are descriptors left");
        let client = HttpClient::new(caller, MODERN, json!({}));
        let lanes = (0..CONNECTIONS).map(|index| {
            let stream = std::net::TcpStream::connect(address).expect("the server is listening");
            stream.set_nodelay(true).and_then(|()| stream.set_nonblocking(true)).unwrap();
            let mut stream = TcpStream::from_std(stream);
            poll.registry().register(&mut stream, Token(index), Interest::READABLE).unwrap();
            let text = format!("hello {index}");
            let params = json!({ "name": tool, "arguments": { "text": text } });
            let request = client.request("tools/call", params);
            let expected = format!(r#""text":"{text}""#);
            Lane { stream, request, expected, received: Vec::new(), sent: Instant::now() }
        });
        Self { lanes: lanes.collect(), poll }
    }

    /// Keeps every connection busy for this long, notes each round trip, and returns the calls a
    /// second. The wait for the last replies does not lower that.
    pub fn run(&mut self, length: Duration, times: &mut Times) -> f64 {
        let (mut events, mut buffer) = (Events::with_capacity(CONNECTIONS), [0; 4096]);
        let (end, mut busy, mut calls) = (Instant::now() + length, CONNECTIONS, 0);
        self.lanes.iter_mut().for_each(Lane::send);
        while busy > 0 {
            self.poll.poll(&mut events, Some(PATIENCE)).expect("the wait is not interrupted");
            assert!(!events.is_empty(), "the server is silent");
            for event in &events {
                let lane = &mut self.lanes[event.token().0];
                if !lane.receive(&mut buffer) {
                    continue;
                }
                let now = Instant::now();
                times.0.push(now - lane.sent);
                if now < end {
                    calls += 1;
                    lane.send();
                } else {
                    busy -= 1;
                }
            }
        }
        f64::from(calls) / length.as_secs_f64()
    }
}

impl Lane {
    fn send(&mut self) {
        self.received.clear();
        self.sent = Instant::now();
        self.stream.write_all(&self.request).expect("a small request fits the socket");
    }

    /// Reads what has come. Once that is a whole response, it checks it and returns true.
    fn receive(&mut self, buffer: &mut [u8]) -> bool {
        match self.stream.read(buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
            Ok(length) if (1..buffer.len()).contains(&length) => {
                self.received.extend(&buffer[..length]);
            }
            other => panic!("the connection ended, or the response is too long: {other:?}"),
        }
        let response = str::from_utf8(&self.received).expect("the response is ASCII");
        let Some(body) = whole_body(response) else { return false };
        let is_echo = body.contains(&self.expected) && !body.contains(r#""isError":true"#);
        assert!(response.starts_with("HTTP/1.1 200") && is_echo, "wrong reply: {response}");
        true
    }
}

fn whole_body(response: &str) -> Option<&str> {
    let (head, body) = response.split_once("\r\n\r\n")?;
    let mut headers = head.lines().filter_map(|it| it.split_once(':'));
    let is_whole = match headers.find(|(name, _)| name.eq_ignore_ascii_case("content-length")) {
        Some((_, length)) => length.trim().parse() == Ok(body.len()),
        None => body.ends_with("\r\n0\r\n\r\n"),
    };
    is_whole.then_some(body)
}
