//! Blocking name lookup, TCP and UDP on `wasi:sockets`. An error is the step and WASI's code.

use std::io::{Read, Write};
use std::net::{IpAddr, Ipv4Addr};

use paddock_sdk::{Error, Result};
use wasip2::io::poll::Pollable;
use wasip2::sockets::instance_network::instance_network;
use wasip2::sockets::ip_name_lookup::resolve_addresses;
use wasip2::sockets::network::{
    ErrorCode, IpAddress, IpAddressFamily, IpSocketAddress, Ipv4SocketAddress, Ipv6SocketAddress,
};
use wasip2::sockets::tcp::ShutdownType;
use wasip2::sockets::tcp_create_socket::create_tcp_socket;
use wasip2::sockets::udp::OutgoingDatagram;
use wasip2::sockets::udp_create_socket::create_udp_socket;

pub fn look_up(name: &str) -> Result<Vec<IpAddr>> {
    let stream = resolve_addresses(&instance_network(), name).map_err(at("lookup"))?;
    let mut addresses = Vec::new();
    while let Some(address) =
        wait(stream.subscribe(), || stream.resolve_next_address()).map_err(at("lookup"))?
    {
        addresses.push(match address {
            IpAddress::Ipv4(octets) => <[u8; 4]>::from(octets).into(),
            IpAddress::Ipv6(segments) => <[u16; 8]>::from(segments).into(),
        });
    }
    Ok(addresses)
}

pub fn exchange(host: &str, port: u16, text: &str) -> Result<String> {
    let (family, address) = socket_address(resolve(host)?, port);
    let socket = create_tcp_socket(family).map_err(at("create"))?;
    socket.start_connect(&instance_network(), address).map_err(at("connect"))?;
    let (mut input, mut output) =
        wait(socket.subscribe(), || socket.finish_connect()).map_err(at("connect"))?;
    output.write_all(text.as_bytes())?;
    Write::flush(&mut output)?;
    // A peer that has already answered and hung up makes this fail, and its answer still counts.
    let _ = socket.shutdown(ShutdownType::Send);
    let mut answer = String::new();
    input.read_to_string(&mut answer)?;
    Ok(answer)
}

pub fn send_datagram(host: &str, port: u16, text: &str) -> Result<()> {
    let ip = resolve(host)?;
    let (family, remote) = socket_address(ip, port);
    let any = if ip.is_ipv4() { IpAddr::from([0u8; 4]) } else { IpAddr::from([0u16; 8]) };
    let socket = create_udp_socket(family).map_err(at("create"))?;
    socket.start_bind(&instance_network(), socket_address(any, 0).1).map_err(at("bind"))?;
    wait(socket.subscribe(), || socket.finish_bind()).map_err(at("bind"))?;
    let (_incoming, outgoing) = socket.stream(Some(remote)).map_err(at("connect"))?;
    while outgoing.check_send().map_err(at("send"))? == 0 {
        outgoing.subscribe().block();
    }
    let datagram = OutgoingDatagram { data: text.into(), remote_address: None };
    outgoing.send(&[datagram]).map(drop).map_err(at("send"))
}

pub fn listen(port: u16) -> Result<()> {
    let (family, address) = socket_address(Ipv4Addr::LOCALHOST.into(), port);
    let socket = create_tcp_socket(family).map_err(at("create"))?;
    socket.start_bind(&instance_network(), address).map_err(at("bind"))?;
    wait(socket.subscribe(), || socket.finish_bind()).map_err(at("bind"))?;
    socket.start_listen().map_err(at("listen"))?;
    wait(socket.subscribe(), || socket.finish_listen()).map_err(at("listen"))
}

/// An IP address skips the lookup, so that a test reaches the check on connecting.
fn resolve(host: &str) -> Result<IpAddr> {
    host.parse().or_else(|_| {
        let ipv4_first = look_up(host)?.into_iter().min_by_key(IpAddr::is_ipv6);
        ipv4_first.ok_or_else(|| Error::not_found("lookup: no addresses"))
    })
}

fn socket_address(ip: IpAddr, port: u16) -> (IpAddressFamily, IpSocketAddress) {
    match ip {
        IpAddr::V4(ip) => {
            let address = Ipv4SocketAddress { port, address: ip.octets().into() };
            (IpAddressFamily::Ipv4, IpSocketAddress::Ipv4(address))
        }
        IpAddr::V6(ip) => {
            let address = ip.segments().into();
            let address = Ipv6SocketAddress { port, address, flow_info: 0, scope_id: 0 };
            (IpAddressFamily::Ipv6, IpSocketAddress::Ipv6(address))
        }
    }
}

fn wait<T>(ready: Pollable, attempt: impl Fn() -> Result<T, ErrorCode>) -> Result<T, ErrorCode> {
    loop {
        match attempt() {
            Err(ErrorCode::WouldBlock) => ready.block(),
            settled => return settled,
        }
    }
}

fn at(step: &str) -> impl Fn(ErrorCode) -> Error {
    move |code| Error::failed(code.name()).context(step)
}
