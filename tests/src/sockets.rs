//! Plain TCP on loopback: a server, and a port that refuses.

use std::io::Write;
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::thread;

/// Answers each connection with its input in capitals. It lasts as long as the process.
pub struct TcpServer {
    pub port: u16,
}

impl TcpServer {
    const ASK_COUNT: &str = "how many before me?";

    pub fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let port = listener.local_addr().unwrap().port();
        thread::spawn(move || {
            for (earlier, mut peer) in listener.incoming().flatten().enumerate() {
                let answer = match std::io::read_to_string(&peer).unwrap_or_default().as_str() {
                    Self::ASK_COUNT => earlier.to_string(),
                    text => text.to_uppercase(),
                };
                let _ = peer.write_all(answer.as_bytes());
            }
        });
        Self { port }
    }

    /// How many connections it had. Asking by one more means that none is still queued.
    pub fn connections(self) -> usize {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(crate::PATIENCE)).unwrap();
        stream.write_all(Self::ASK_COUNT.as_bytes()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        std::io::read_to_string(stream).unwrap().parse().unwrap()
    }
}

/// A port that nothing listens on, and that nothing else is given while this lives.
pub struct ClosedPort {
    pub port: u16,
    _connection: (TcpStream, TcpListener),
}

impl ClosedPort {
    pub fn reserve() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let stream = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        Self { port: stream.local_addr().unwrap().port(), _connection: (stream, listener) }
    }
}
