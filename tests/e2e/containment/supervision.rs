//! Recovering from crashes, and backing off from failures.

use std::time::Instant;

use super::*;

#[test]
fn an_overflow_or_an_exit_is_explained_and_the_next_call_starts_afresh() {
    let project = rogue("");
    let mut client = project.serve();
    for (method, cause) in [("ToOverflowStack", "stack"), ("ToExit", "exit")] {
        assert_eq!(ask(&mut client, COUNT), "1");
        assert_has!(provoke(&mut client, method, json!({})).error(), cause, "state was reset");
    }
    assert_eq!(ask(&mut client, COUNT), "1");
}

#[test]
fn crashing_arguments_do_not_lock_out_the_calls_queued_behind_them() {
    let project = probe("");
    let mut client = project.serve();
    let pair = |_| {
        let crash = client.begin("ProbeService_A_ToPanic", json!({ "message": "again" }));
        (crash, client.begin("ProbeService_A_ToCountInitializations", json!({})))
    };
    for (crash, sound) in (0..50).map(pair).collect::<Vec<_>>() {
        assert_has!(client.finish(crash).error(), "again");
        assert_eq!(client.finish(sound).text(), "1");
    }
}

#[test]
fn a_failing_initialize_is_not_run_for_each_call_and_recovers_by_itself() {
    let project = probe("config.fail_until = '/r/ready'\nfs = [{ host = './r', guest = '/r' }]")
        .with_folder("r");
    let (start, mut client) = (Instant::now(), project.serve());
    for _ in 0..200 {
        client.call("ProbeService_A_ToCount", json!({})).error();
    }
    let attempts = |client: &Client| client.process.log().matches("probe initializing").count();
    let failed = attempts(&client);
    assert!(failed as u64 <= 5 + 2 * start.elapsed().as_secs(), "{failed} attempts");
    project.write("r/ready", "");
    eventually("it tries again unasked", || attempts(&client) > failed);
    eventually("it works", || client.call("ProbeService_A_ToCount", json!({})).succeeded());
}

#[test]
fn a_bridged_program_that_dies_at_start_is_not_started_for_each_call() {
    let dying = toml::program(&["sh", "-c", "echo one more start >&2"]);
    let project = Project::new(&bridge("M", "", &dying));
    let (start, mut client) = (Instant::now(), project.serve());
    for _ in 0..40 {
        assert_has!(relay(&mut client, "echo", json!({})).error(), "one more start");
    }
    let starts = client.close().matches("[M.server] one more start").count() as u64;
    assert!(starts <= 10 + 4 * start.elapsed().as_secs(), "{starts} starts");
}
