//! Just enough of HTTP/1.1 to send a request exactly as written, on TCP or a Unix socket.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::os::unix::net::UnixStream;
use std::path::Path;

use serde_json::Value;

use crate::PATIENCE;

trait Duplex: Read + Write + Send {}
impl<T: Read + Write + Send> Duplex for T {}

pub struct Connection(BufReader<Box<dyn Duplex>>);

impl Connection {
    pub fn tcp(address: SocketAddr) -> io::Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        Ok(Self(BufReader::new(Box::new(stream))))
    }

    pub fn unix(path: &Path) -> io::Result<Self> {
        let stream = UnixStream::connect(path)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        Ok(Self(BufReader::new(Box::new(stream))))
    }

    /// A server may answer and stop reading, so a failure shows only when the answer is read.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        let _ = self.0.get_mut().write_all(bytes.as_ref());
    }

    /// Waits for the server to close it, and returns what it sent first.
    #[track_caller]
    pub fn rest(&mut self) -> String {
        let mut rest = Vec::new();
        if let Err(error) = self.0.read_to_end(&mut rest) {
            assert_eq!(error.kind(), io::ErrorKind::ConnectionReset, "it was left open");
        }
        String::from_utf8_lossy(&rest).into_owned()
    }

    /// The next response, whole.
    #[track_caller]
    pub fn response(&mut self) -> Response {
        let mut response = self.head();
        while let Some(part) = self.part(&mut response) {
            response.body.extend(part);
        }
        response
    }

    /// The next response, as far as its headers.
    #[track_caller]
    pub fn stream(mut self) -> Stream {
        Stream { response: self.head(), connection: self }
    }

    #[track_caller]
    fn head(&mut self) -> Response {
        let line = self.line();
        let status = line.split(' ').nth(1).and_then(|it| it.parse().ok());
        let status = status.expect("the connection was closed with no response");
        let mut headers = Vec::new();
        while let Some((name, value)) = self.line().split_once(':') {
            headers.push((name.to_lowercase(), value.trim().to_owned()));
        }
        Response { status, headers, body: Vec::new(), is_whole: false }
    }

    /// Empty once the connection is closed.
    #[track_caller]
    fn line(&mut self) -> String {
        let mut line = String::new();
        if let Err(error) = self.0.read_line(&mut line) {
            assert_eq!(error.kind(), io::ErrorKind::ConnectionReset, "the server is silent");
        }
        line.trim_end().to_owned()
    }

    #[track_caller]
    fn part(&mut self, response: &mut Response) -> Option<Vec<u8>> {
        if response.is_whole {
            return None;
        }
        let is_chunked = response.header("transfer-encoding") == Some("chunked");
        let length = match is_chunked {
            true => usize::from_str_radix(&self.line(), 16).unwrap_or(0),
            false => response.header("content-length").map_or(0, |it| it.parse().unwrap()),
        };
        let mut part = vec![0; length];
        self.0.read_exact(&mut part).expect("the body is as long as it was said to be");
        if is_chunked {
            self.line();
        }
        response.is_whole = !is_chunked || length == 0;
        Some(part)
    }
}

pub struct Response {
    pub status: u16,
    /// With their names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    is_whole: bool,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(it, _)| it == name).map(|(_, value)| value.as_str())
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// Asserts this status, and returns the body.
    #[track_caller]
    pub fn expect(&self, status: u16) -> String {
        assert_eq!(self.status, status, "{}", self.text());
        self.text()
    }

    /// Asserts status 200, and returns the body, parsed.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.expect(200)).expect("the body is JSON")
    }

    /// Asserts that a call succeeded, and returns its text.
    #[track_caller]
    pub fn output(&self) -> String {
        crate::Reply(serde_json::json!({ "result": self.json() })).text()
    }

    /// Asserts this status and kind of error, and returns its message.
    #[track_caller]
    pub fn problem(&self, status: u16, kind: &str) -> String {
        let body: Value = serde_json::from_str(&self.expect(status)).unwrap_or_default();
        assert_eq!(body["error"]["kind"], kind, "{}", self.text());
        body["error"]["message"].as_str().expect("an error has a message").to_owned()
    }
}

/// A response that is still arriving: server-sent events, or one JSON value.
pub struct Stream {
    /// Its body is what has arrived and was not yet taken.
    pub response: Response,
    connection: Connection,
}

impl Stream {
    /// The JSON of the next `data:` line, or `None` at the end.
    #[track_caller]
    pub fn message(&mut self) -> Option<Value> {
        let is_events = self.response.header("content-type") == Some("text/event-stream");
        let start = std::time::Instant::now();
        loop {
            let body = &mut self.response.body;
            if let Some(end) = body.iter().position(|it| is_events && *it == b'\n') {
                let line: Vec<_> = body.drain(..=end).collect();
                match line.strip_prefix(b"data:").map(<[u8]>::trim_ascii) {
                    None | Some([]) => continue,
                    Some(data) => return Some(serde_json::from_slice(data).expect("it is JSON")),
                }
            }
            // Keep-alive comments would hold off the read timeout for ever.
            assert!(start.elapsed() < PATIENCE, "gave up waiting for a message");
            match self.connection.part(&mut self.response) {
                Some(part) => self.response.body.extend(part),
                None => {
                    return serde_json::from_slice(&std::mem::take(&mut self.response.body)).ok();
                }
            }
        }
    }

    /// Every message up to and with the first that is wanted.
    #[track_caller]
    pub fn through(&mut self, wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        let mut messages = Vec::new();
        while !messages.last().is_some_and(&wanted) {
            let Some(message) = self.message() else {
                panic!("a stream with status {} ended after {messages:?}", self.response.status)
            };
            messages.push(message);
        }
        messages
    }

    /// The first message that is wanted. Those before it are dropped.
    #[track_caller]
    pub fn receive(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        self.through(wanted).pop().expect("it ends with that one")
    }

    /// Waits for its end, and returns the messages that were left.
    #[track_caller]
    pub fn rest(mut self) -> Vec<Value> {
        std::iter::from_fn(|| self.message()).collect()
    }
}
