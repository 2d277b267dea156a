//! A TCP peer that keeps a guest waiting, so that a test decides when its call ends.

use std::io::Write;
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::eventually;

pub struct Latch {
    pub port: u16,
    listener: TcpListener,
    /// The last is the one that waits. Closing another with its input unread would reset it.
    peers: Vec<TcpStream>,
}

impl Latch {
    pub fn listen() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { port: listener.local_addr().unwrap().port(), listener, peers: Vec::new() }
    }

    /// A binding's lines for reaching it, and for waiting there as long as a test likes.
    pub fn grant(&self) -> String {
        format!("tcp = ['127.0.0.1:{}']\nlimits.timeout = '1h'\n", self.port)
    }

    /// The arguments of the rogue's `ToAwaitTcp`.
    pub fn arguments(&self) -> Value {
        json!({ "host": "127.0.0.1", "port": self.port })
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    #[track_caller]
    pub fn await_guest(&mut self) {
        eventually("a guest connects", || {
            self.listener.accept().map(|(peer, _)| self.peers.push(peer)).is_ok()
        });
    }

    /// Sends this to the guest that is waiting, and then the end.
    pub fn release(&self, text: &str) {
        let mut peer = self.peers.last().expect("a guest is waiting");
        // If the guest has gone, its call says why.
        let _ = peer.write_all(text.as_bytes()).and_then(|()| peer.shutdown(Shutdown::Write));
    }

    /// The same, as the body of an HTTP response.
    pub fn respond(&self, body: &str) {
        self.release(&format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len()));
    }
}
