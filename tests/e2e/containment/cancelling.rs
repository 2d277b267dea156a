//! What cancelling a call does to its instance.

use std::net::{Ipv4Addr, TcpListener};

use super::*;

const PATIENT: &str = "limits.timeout = '1h'";

/// Counts once, cancels the call that `begin` gets under way, and returns the next count.
#[track_caller]
fn count_after_cancelling(more: &str, begin: impl FnOnce(&mut Client) -> u64) -> String {
    let project = rogue(more);
    let mut client = project.serve();
    assert_eq!(ask(&mut client, COUNT), "1");
    let id = begin(&mut client);
    client.cancel(id);
    let count = ask(&mut client, COUNT);
    assert!(!client.was_answered(id));
    count
}

#[test]
fn a_cancelled_sleep_ends_and_keeps_the_state() {
    assert_eq!(count_after_cancelling(PATIENT, |client| dawdle(client, HOUR_MS, false)), "2");
}

#[test]
fn a_cancelled_tcp_read_ends_and_keeps_the_state() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    listener.set_nonblocking(true).unwrap();
    let (port, mut peer) = (listener.local_addr().unwrap().port(), None);
    let count =
        count_after_cancelling(&format!("{PATIENT}\ntcp = ['127.0.0.1:{port}']"), |client| {
            let id = client
                .begin("RogueService_R_ToAwaitTcp", json!({ "host": "127.0.0.1", "port": port }));
            eventually("it connects", || {
                peer = listener.accept().ok();
                peer.is_some()
            });
            client.result("ping", json!({}));
            id
        });
    assert_eq!(count, "2");
}

#[test]
fn a_cancelled_wait_for_a_body_ends_and_keeps_the_state() {
    let server = Server::tattler();
    let count =
        count_after_cancelling(&format!("{PATIENT}\nhttp = ['{}']", server.url("")), |client| {
            let id =
                client.begin("RogueService_R_ToAwaitBody", json!({ "url": server.url("/stall") }));
            eventually("the body has begun", || !server.events().is_empty());
            client.result("ping", json!({}));
            id
        });
    assert_eq!(count, "2");
}

#[test]
fn a_cancelled_wait_for_an_upstream_ends_and_keeps_the_state() {
    let lines = format!("{PATIENT}\n{}timeout = '1h'", upstream("R", "up", &mock(json!({}))));
    let count = count_after_cancelling(&lines, |client| {
        let call = json!({ "upstream": "up", "tool": "hold", "bytes": 1 });
        let id = client.begin("RogueService_R_ToSendBytes", call);
        client.process.await_log("holding x");
        id
    });
    assert_eq!(count, "2");
}

#[test]
fn a_shared_instance_may_compute_past_the_grace_and_keeps_its_state() {
    assert_eq!(count_after_cancelling(PATIENT, |client| dawdle(client, 1500, true)), "2");
}

#[test]
fn a_shared_instance_that_never_unwinds_is_stopped_at_its_deadline() {
    let spin = |client: &mut Client| dawdle(client, HOUR_MS, true);
    assert_eq!(count_after_cancelling("limits.timeout = '1s'", spin), "1");
}

#[test]
fn a_sessions_instance_is_stopped_after_the_grace_unless_it_unwinds() {
    let lines = format!("{PATIENT}\nlifetime = 'session'");
    assert_eq!(count_after_cancelling(&lines, |client| dawdle(client, HOUR_MS, true)), "1");
    assert_eq!(count_after_cancelling(&lines, |client| dawdle(client, HOUR_MS, false)), "2");
}
