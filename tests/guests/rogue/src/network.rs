//! HTTP and TCP straight on WASI. An error is WASI's code alone, and never says where it went.

use paddock_sdk::{Error, Result};
use wasip2::http::outgoing_handler;
use wasip2::http::types::{self as http, Fields, IncomingResponse, OutgoingRequest, Scheme};
use wasip2::io::poll::Pollable;
use wasip2::io::streams::{InputStream, OutputStream, StreamError};
use wasip2::sockets::instance_network::instance_network;
use wasip2::sockets::ip_name_lookup::resolve_addresses;
use wasip2::sockets::network::{
    ErrorCode, IpAddress, IpAddressFamily, IpSocketAddress, Ipv4Address, Ipv4SocketAddress,
};
use wasip2::sockets::tcp::TcpSocket;
use wasip2::sockets::tcp_create_socket::create_tcp_socket;

const READ_BYTES: u64 = 64 * 1024;

/// Fields drop in order, and the streams must go before their socket.
pub struct Connection {
    pub input: InputStream,
    _output: OutputStream,
    _socket: TcpSocket,
}

/// Sends a `GET` and waits for the head of the response.
pub fn get(url: &str) -> Result<IncomingResponse> {
    let malformed = |()| Error::invalid("malformed URL");
    let (scheme, rest) = match url.split_once("://") {
        Some(("http", rest)) => (Scheme::Http, rest),
        Some(("https", rest)) => (Scheme::Https, rest),
        _ => return Err(malformed(())),
    };
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let request = OutgoingRequest::new(Fields::new());
    request.set_scheme(Some(&scheme)).map_err(malformed)?;
    request.set_authority(Some(authority)).map_err(malformed)?;
    request.set_path_with_query(Some(&format!("/{path}"))).map_err(malformed)?;
    let pending = outgoing_handler::handle(request, None).map_err(http_code)?;
    pending.subscribe().block();
    pending.get().and_then(Result::ok).expect("a ready response is taken once").map_err(http_code)
}

pub fn read_body(response: &IncomingResponse) -> Result<String> {
    let body = response.consume().expect("the body is taken once");
    let stream = body.stream().expect("the stream is taken once");
    read_to_end(&stream)
}

pub fn connect(host: &str, port: u16) -> Result<Connection> {
    let address = IpSocketAddress::Ipv4(Ipv4SocketAddress { port, address: resolve(host)? });
    let socket = create_tcp_socket(IpAddressFamily::Ipv4).map_err(socket_code)?;
    socket.start_connect(&instance_network(), address).map_err(socket_code)?;
    let (input, output) = wait(socket.subscribe(), || socket.finish_connect())?;
    Ok(Connection { input, _output: output, _socket: socket })
}

pub fn read_to_end(stream: &InputStream) -> Result<String> {
    let mut bytes = Vec::new();
    loop {
        match stream.blocking_read(READ_BYTES) {
            Ok(chunk) => bytes.extend(chunk),
            Err(StreamError::Closed) => return Ok(String::from_utf8_lossy(&bytes).into()),
            Err(StreamError::LastOperationFailed(_)) => {
                return Err(Error::failed("last-operation-failed"));
            }
        }
    }
}

/// An IP address skips the lookup, so that a test reaches the check on connecting.
fn resolve(host: &str) -> Result<Ipv4Address> {
    if let Ok(ip) = host.parse::<std::net::Ipv4Addr>() {
        return Ok(ip.octets().into());
    }
    let stream = resolve_addresses(&instance_network(), host).map_err(socket_code)?;
    while let Some(address) = wait(stream.subscribe(), || stream.resolve_next_address())? {
        if let IpAddress::Ipv4(address) = address {
            return Ok(address);
        }
    }
    Err(socket_code(ErrorCode::NameUnresolvable))
}

fn wait<T>(ready: Pollable, attempt: impl Fn() -> Result<T, ErrorCode>) -> Result<T> {
    loop {
        match attempt() {
            Err(ErrorCode::WouldBlock) => ready.block(),
            settled => return settled.map_err(socket_code),
        }
    }
}

fn socket_code(code: ErrorCode) -> Error {
    Error::failed(code.name())
}

/// Leaves out the code's payload, which can hold the host's own words.
fn http_code(code: http::ErrorCode) -> Error {
    let debug = format!("{code:?}");
    let case = debug.trim_start_matches("ErrorCode::");
    Error::failed(case.split_once('(').map_or(case, |(name, _payload)| name))
}
