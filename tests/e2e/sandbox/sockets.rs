//! TCP, name lookup, UDP and listening.

use std::net::UdpSocket;

use super::*;

fn granted(host: &str, port: u16) -> Project {
    probe(&format!("tcp = ['{host}:{port}']"))
}

fn look_up_localhost(client: &mut Client) -> Reply {
    attempt(client, "ToLookUp", json!({ "name": "localhost" }))
}

#[test]
fn a_granted_address_and_port_can_be_reached_and_no_other_port() {
    let (server, other) = (TcpServer::start(), TcpServer::start());
    let project = granted("127.0.0.1", server.port);
    let mut client = project.serve();
    assert_eq!(connect(&mut client, "127.0.0.1", server.port).text(), "HELLO");
    let line = format!(r#"tcp = ["127.0.0.1:{}", "127.0.0.1:{}"]"#, server.port, other.port);
    assert_has!(connect(&mut client, "127.0.0.1", other.port).error(), "access-denied", line);
    assert_denied(&fetch(&mut client, &format!("http://127.0.0.1:{}", server.port)));
    assert_eq!((server.connections(), other.connections()), (1, 0));
}

#[test]
fn a_granted_name_can_be_looked_up_and_reached_on_its_port_only() {
    let (server, other) = (TcpServer::start(), TcpServer::start());
    let project = granted("localhost", server.port);
    let mut client = project.serve();
    assert_denied(&connect(&mut client, "127.0.0.1", server.port));
    assert_has!(look_up_localhost(&mut client).text(), "127.0.0.1");
    assert_eq!(connect(&mut client, "localhost", server.port).text(), "HELLO");
    assert_denied(&connect(&mut client, "localhost", other.port));
    assert_eq!((server.connections(), other.connections()), (1, 0));
}

#[test]
fn a_name_that_is_not_granted_cannot_be_looked_up() {
    let server = TcpServer::start();
    let project = granted("127.0.0.1", server.port);
    assert_has!(look_up_localhost(&mut project.serve()).error(), "a lookup of the name localhost");
}

#[test]
fn a_wildcard_does_not_reach_loopback_by_name_or_address() {
    let server = TcpServer::start();
    let project = granted("*", server.port);
    let mut client = project.serve();
    assert_has!(connect(&mut client, "localhost", server.port).error(), "address is not public");
    assert_denied(&connect(&mut client, "127.0.0.1", server.port));
    assert_eq!(server.connections(), 0);
}

#[test]
fn a_tcp_grant_allows_neither_udp_nor_listening() {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = socket.local_addr().unwrap().port();
    let project = granted("127.0.0.1", port);
    let mut client = project.serve();
    let datagram = json!({ "host": "127.0.0.1", "port": port, "send": "hello" });
    assert_has!(attempt(&mut client, "ToSendUdp", datagram).error(), "access-denied");
    socket.set_nonblocking(true).unwrap();
    assert!(socket.recv(&mut [0; 8]).is_err());
    assert_denied(&attempt(&mut client, "ToListen", json!({ "port": port })));
}
