//! An address on loopback that stays the same while the host behind it restarts.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Default)]
struct State {
    host: Option<SocketAddr>,
    loses_replies: bool,
    requests: Vec<u8>,
}

/// It lasts as long as the process.
pub struct Relay {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Relay {
    pub fn listen() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let relay = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let state = relay.state.clone();
        thread::spawn(move || listener.incoming().flatten().for_each(|it| _ = join(it, &state)));
        relay
    }

    /// With `None`, it hangs up on each connection.
    pub fn lead_to(&self, host: Option<SocketAddr>) {
        self.state.lock().unwrap().host = host;
    }

    /// Meanwhile it passes each request on, and hangs up when the reply comes.
    pub fn losing_replies<T>(&self, act: impl FnOnce() -> T) -> T {
        self.state.lock().unwrap().loses_replies = true;
        let outcome = act();
        self.state.lock().unwrap().loses_replies = false;
        outcome
    }

    /// All that was sent to the host.
    pub fn requests(&self) -> String {
        String::from_utf8_lossy(&self.state.lock().unwrap().requests).into()
    }
}

fn join(client: TcpStream, state: &Arc<Mutex<State>>) -> io::Result<()> {
    let Some(address) = state.lock().unwrap().host else { return Ok(()) };
    let host = TcpStream::connect(address)?;
    let (inward, outward) = (state.clone(), state.clone());
    pass(client.try_clone()?, host.try_clone()?, move |bytes| {
        inward.lock().unwrap().requests.extend(bytes);
        true
    });
    pass(host, client, move |_| !outward.lock().unwrap().loses_replies);
    Ok(())
}

fn pass(mut from: TcpStream, mut to: TcpStream, goes_on: impl Fn(&[u8]) -> bool + Send + 'static) {
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if !goes_on(&buffer[..length]) || to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}
