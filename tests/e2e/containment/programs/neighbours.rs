//! The sockets and processes that a confined program reaches.

use std::net::{Ipv4Addr, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::process::Command;

use super::*;

const NETWORK: &str = "network = true";

#[test]
fn tcp_and_udp_need_the_network_to_be_on() {
    let (tcp, udp) = (TcpServer::start(), UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    udp.set_read_timeout(Some(PATIENCE)).unwrap();
    let attempts = |project: Project| {
        let mut client = project.serve();
        let ports = [("tcp", tcp.port), ("udp", udp.local_addr().unwrap().port())];
        ports.map(|(tool, port)| relay(&mut client, tool, json!({ "port": port })))
    };
    for reply in attempts(careless("")) {
        assert_stopped(&reply);
        assert_has!(reply.error(), NETWORK);
    }
    assert_eq!(attempts(careless(NETWORK)).map(|it| it.text()), ["HELLO", "done"]);
    assert_eq!(udp.recv(&mut [0; 16]).unwrap(), "hello".len());
    assert_eq!(tcp.connections(), 1);
}

#[test]
fn a_confined_program_reaches_no_unix_socket_even_in_a_root_and_with_the_network() {
    for more in ["", NETWORK, UNCONFINED] {
        let project = careless(more);
        // It fills the whole address, as some versions of Node do with zeros.
        let name = format!("{:-<107}", project.folder().display());
        let _listeners = [
            UnixListener::bind(project.path("open/socket")).unwrap(),
            UnixListener::bind(project.path("outside/socket")).unwrap(),
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap(),
        ];
        let mut client = project.serve();
        for path in ["open/socket", "outside/socket", &format!("\0{name}")] {
            let reply = at(&mut client, "unix", path);
            match more {
                UNCONFINED => assert_eq!(reply.text(), "done"),
                _ => assert_stopped(&reply),
            }
        }
    }
}

#[test]
fn only_an_unconfined_program_inspects_or_signals_another_process() {
    let bystander = Process::spawn(Command::new("sleep").arg("120").env("MARK", "private"));
    let (pid, confined, unconfined) = (bystander.id(), careless(NETWORK), careless(UNCONFINED));
    let mut client = confined.serve();
    for entry in ["environ", "cmdline", "mem"] {
        assert_stopped(&at(&mut client, "read", format!("/proc/{pid}/{entry}")));
    }
    assert_stopped(&relay(&mut client, "signal", json!({ "pid": pid })));

    let mut client = unconfined.serve();
    assert_has!(at(&mut client, "read", format!("/proc/{pid}/environ")).text(), "MARK=private");
    relay(&mut client, "signal", json!({ "pid": pid })).success();
    assert_eq!(bystander.wait().code, None);
}

#[test]
fn reading_proc_shows_another_processs_arguments_and_not_its_environment() {
    let bystander = Process::spawn(Command::new("sleep").arg("120"));
    let project = careless("read = ['/proc']");
    let mut client = project.serve();
    let mut read = |entry| at(&mut client, "read", format!("/proc/{}/{entry}", bystander.id()));
    assert_has!(read("cmdline").text(), "sleep");
    assert_stopped(&read("environ"));
}

#[test]
fn a_program_may_signal_its_own_child() {
    let project = careless("");
    let script = "sleep 120 & kill $!; wait $!; echo $?";
    let reply = relay(&mut project.serve(), "run", json!({ "words": ["sh", "-c", script] }));
    assert_eq!(reply.text().trim(), "143");
}

#[test]
fn a_detached_grandchild_ends_with_the_host_however_that_ends() {
    for signal in ["TERM", "KILL"] {
        let project = careless("");
        let (mut client, mark) =
            (project.serve(), project.path("grandchild").display().to_string());
        relay(&mut client, "detach", json!({ "mark": mark })).success();
        eventually("it runs", || processes_mentioning(&mark) > 0);
        client.process.signal(signal);
        eventually("it has ended", || processes_mentioning(&mark) == 0);
    }
}
