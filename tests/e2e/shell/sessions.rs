//! Commands in the background.

use super::*;

#[test]
fn a_session_is_written_to_while_other_calls_wait_on_it() {
    let project = shell("");
    let mut client = project.serve();
    let id = start(&mut client, "sh");
    let patiently = json!({ "id": id, "wait_ms": HOUR_MS });
    let waiting = client.begin("ShellService_ToWait", patiently.clone());
    let reading = client.begin("ShellService_ToRead", patiently);
    assert_eq!(call(&mut client, "ToGetStatus", json!({ "id": id })).data()["state"], "running");

    call(&mut client, "ToWrite", json!({ "id": id, "input": "a=7; echo one\n" })).success();
    let first = client.finish(reading).data();
    assert_eq!(first["output"], "one\n");
    assert!(!client.was_answered(waiting));
    let last_line = json!({ "id": id, "input": "echo two >&2; (exit $a)\n", "end": true });
    call(&mut client, "ToWrite", last_line).success();
    assert_eq!(client.finish(waiting).data()["exit_code"], 7);

    let rest =
        json!({"output": "two\n", "cursor": 8, "unread": 0, "state": "exited", "exit_code": 7});
    assert_eq!(read(&mut client, &id, first["cursor"].clone()), rest);
    assert_eq!(read(&mut client, &id, 8)["output"], "");
    assert_has!(call(&mut client, "ToWrite", json!({ "id": id, "input": "x" })).error(), "input");
}

#[test]
fn a_session_shows_its_syntax_error_and_ends_by_signal_or_timeout() {
    let project = shell("");
    let mut client = project.serve();
    let id = start(&mut client, "if then");
    wait(&mut client, &id);
    assert_has!(read(&mut client, &id, 0)["output"], "yntax error");

    let id = start(&mut client, "echo $#; sleep 3600");
    assert_eq!(read(&mut client, &id, 0)["output"], "0\n");
    let briefly = json!({ "id": id, "wait_ms": 1 });
    assert_eq!(call(&mut client, "ToWait", briefly).data()["state"], "running");
    call(&mut client, "ToSignal", json!({ "id": id, "signal": "terminate" })).success();
    assert_eq!(wait(&mut client, &id)["signal"], 15);

    let session = call(&mut client, "ToStart", json!({ "command": "cat", "timeout_ms": 50 }));
    assert_eq!(wait(&mut client, &session.data()["id"])["state"], "timed_out");
}

#[test]
fn a_write_that_is_not_read_stops_between_characters() {
    let project = shell("");
    let mut client = project.serve();
    let id = start(&mut client, "sleep 3600");
    let arguments = json!({ "id": id, "input": "語".repeat(1_000_000), "wait_ms": 100 });
    let result = call(&mut client, "ToWrite", arguments).data();
    let [written, unwritten] = ["written", "unwritten"].map(|it| result[it].as_u64().unwrap());
    assert!(unwritten > 0 && written + unwritten == 3_000_000 && written % 3 == 0, "{result}");
}

#[test]
fn cursors_stay_right_when_the_output_overflows() {
    let project = shell("limits.output = '4KiB'");
    let mut client = project.serve();
    let id = start(&mut client, r"yes 語 | head -n 100000 | tr -d '\n'");
    assert_eq!(wait(&mut client, &id)["output_bytes"], 300_000);
    let (mut cursor, mut kept, mut drops) = (json!(3), String::new(), Vec::new());
    while cursor != 300_000 {
        let arguments = json!({ "id": id, "cursor": cursor, "max_bytes": 1000 });
        let mut reading = call(&mut client, "ToRead", arguments).data();
        kept += reading["output"].as_str().unwrap();
        drops.extend(reading["dropped"].as_u64());
        cursor = reading["cursor"].take();
    }
    assert_eq!((kept, drops), ("語".repeat(1365), vec![300_000 - 3 - 4095]));

    for (cursor, why) in [(300_001, "past the end, 300000"), (299_999, "inside a character")] {
        let error = call(&mut client, "ToRead", json!({ "id": id, "cursor": cursor })).error();
        assert_has!(error, why);
    }
}

#[test]
fn a_character_that_is_printed_in_halves_is_read_whole() {
    let project = shell("");
    let mut client = project.serve();
    let id = start(&mut client, r"printf 'a\350\252'; read _; printf '\236'; read _");
    assert_eq!(read(&mut client, &id, 0)["cursor"], 1);
    let arguments = json!({ "id": id, "cursor": 1, "wait_ms": HOUR_MS });
    let reading = client.begin("ShellService_ToRead", arguments);
    call(&mut client, "ToWrite", json!({ "id": id, "input": "\n" })).success();
    assert_eq!(client.finish(reading).data()["output"], "語");
}

#[test]
fn the_pool_is_bounded_even_for_calls_side_by_side() {
    let project = shell("config.sessions = 2");
    let mut client = project.serve();
    let calls = [(); 6].map(|()| client.begin("ShellService_ToStart", json!({ "command": "cat" })));
    let replies = calls.map(|id| client.finish(id));
    let (started, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|it| it.succeeded());
    refused.iter().for_each(|reply| assert_has!(reply.error(), "ToClose", "config.sessions"));
    let listed = call(&mut client, "ToList", json!({})).data();
    assert_eq!((started.len(), each(&listed["sessions"], "command")), (2, vec!["cat"; 2]));

    assert_eq!(exec(&mut client, "echo still")["stdout"], "still\n");
    call(&mut client, "ToClose", json!({ "id": started[0].data()["id"] })).success();
    start(&mut client, "cat");
}
