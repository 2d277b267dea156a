//! Using a process: input, output, cursors, signals and limits.

use super::*;

fn serve(more: &str) -> (Project, HttpHost) {
    let project = project(&warden("A", &format!("{SHELL}{more}")));
    let host = project.serve_http();
    (project, host)
}

#[track_caller]
fn read(host: &HttpHost, id: &Value, cursor: u64) -> Value {
    host.answer("A.ToRead", json!({ "id": id, "cursor": cursor, "ms": HOUR_MS }))
}

#[track_caller]
fn wait(host: &HttpHost, id: &Value) -> Value {
    host.answer("A.ToWait", json!({ "id": id, "ms": HOUR_MS }))
}

#[test]
fn a_program_gets_its_arguments_as_they_are_and_leaves_its_output_and_code() {
    let (_project, host) = serve("");
    let script = r#"printf '%s|' "$@"; echo oops >&2; exit 3"#;
    let command =
        json!({ "program": "sh", "args": ["-c", script, "sh", "a b", "$HOME;", "", "馬"] });
    assert_eq!(
        host.answer("A.ToRun", json!({ "command": command })),
        json!({ "ending": "exited 3", "stdout": "a b|$HOME;||馬|", "stderr": "oops\n" })
    );
}

#[test]
fn one_call_writes_while_another_waits_and_reading_consumes_nothing() {
    let (_project, host) = serve("");
    let id = host.start("A", "cat");
    let silence = host.answer("A.ToRead", json!({ "id": id, "cursor": 0, "ms": 1 }));
    assert_eq!(silence, json!({ "start": 0, "text": "", "last": false }));
    let mut waiting =
        host.operator.begin_call("A.ToRead", json!({ "id": id, "cursor": 0, "ms": HOUR_MS }));
    host.operator.await_calls(1);
    let write = json!({ "id": id, "text": "neigh", "ms": HOUR_MS });
    assert_eq!(host.answer("A.ToWrite", write.clone()), 5);
    assert_has!(waiting.response().output(), "neigh");

    host.answer("A.ToCloseInput", json!({ "id": id }));
    refusal(&host, "A.ToWrite", write, "failed");
    let status = wait(&host, &id);
    assert_eq!(json!([status["ending"], status["stdout_bytes"]]), json!(["exited 0", 5]));
    let part = host.answer("A.ToRead", json!({ "id": id, "cursor": 1, "most": 2, "ms": 0 }));
    assert_eq!(part, json!({ "start": 1, "text": "ei", "last": false }));
    assert_eq!(read(&host, &id, 0), json!({ "start": 0, "text": "neigh", "last": true }));
    assert_eq!(read(&host, &id, 5), json!({ "start": 5, "text": "", "last": true }));
    let past = json!({ "id": id, "cursor": 6, "ms": 0 });
    assert_has!(refusal(&host, "A.ToRead", past, "invalid"), "cursor");
}

#[test]
fn cursors_stay_right_when_output_overflows() {
    let (_project, host) = serve("limits.output = '64KiB'");
    let all: String = (1..=200_000).map(|it| format!("{it}\n")).collect();
    let id = host.start("A", "seq 200000; seq 200000 >&2");
    let mut cursor = 0;
    loop {
        let chunk = read(&host, &id, cursor);
        let (start, text) = (number(&chunk["start"]), chunk["text"].as_str().unwrap());
        assert!(start >= cursor && all[start as usize..].starts_with(text), "from {cursor}");
        cursor = start + text.len() as u64;
        if chunk["last"] == true {
            break;
        }
    }
    let status = wait(&host, &id);
    assert_eq!(
        [cursor, number(&status["stdout_bytes"]), number(&status["stderr_bytes"])],
        [all.len() as u64; 3]
    );
    let dropped = all.len() - (64 << 10);
    assert_eq!(
        read(&host, &id, 0),
        json!({ "start": dropped, "text": all[dropped..], "last": true })
    );
}

#[test]
fn a_write_to_a_full_pipe_says_how_much_was_taken() {
    let (_project, host) = serve("");
    let id = host.start("A", "trap 'exec wc -c' INT; echo ready; while :; do sleep 1; done");
    read(&host, &id, 0);
    let taken =
        host.answer("A.ToWrite", json!({ "id": id, "text": "x", "times": 4 << 20, "ms": 200 }));
    assert!((1..4 << 20).contains(&number(&taken)));
    host.answer("A.ToCloseInput", json!({ "id": id }));
    host.answer("A.ToSignal", json!({ "id": id, "signal": "interrupt" }));
    assert_eq!(read(&host, &id, 6)["text"], format!("{taken}\n"));
}

#[test]
fn a_process_ends_by_each_signal_or_by_its_timeout() {
    let (_project, host) = serve("");
    for (signal, number) in [("interrupt", 2), ("terminate", 15), ("kill", 9)] {
        let id = host.start("A", "exec sleep 600");
        assert_eq!(host.answer("A.ToWait", json!({ "id": id, "ms": 1 }))["ending"], json!(null));
        for signal in [signal, "kill"] {
            host.answer("A.ToSignal", json!({ "id": id, "signal": signal }));
            assert_eq!(wait(&host, &id)["ending"], format!("signalled {number}"));
        }
    }
    let command =
        json!({ "program": "sh", "args": ["-c", "trap '' TERM; sleep 600"], "timeout_ms": 100 });
    assert_eq!(host.answer("A.ToRun", json!({ "command": command }))["ending"], "timed out");
}

#[test]
fn a_wait_is_cut_short_before_the_calls_deadline() {
    let (_project, host) = serve("limits.timeout = '3s'");
    let id = host.start("A", "sleep 600");
    assert_eq!(wait(&host, &id)["ending"], json!(null));
}

#[test]
fn open_processes_are_listed_and_counted_until_they_are_closed() {
    let (_project, host) = serve("limits.processes = 2");
    let start = |label| json!({ "command": { "program": "sh", "args": ["-c", ""], "keep": true, "label": label } });
    let before = now();
    let [first, second] = ["first", "second"].map(|it| host.answer("A.ToStart", start(it)));
    assert!((before..=now()).contains(&number(&wait(&host, &first)["started"])));
    assert_has!(refusal(&host, "A.ToStart", start("third"), "unavailable"), "limits.processes");

    host.answer("A.ToClose", json!({ "id": first }));
    let third = host.answer("A.ToStart", start("third"));
    let open = host.answer("A.ToListProcesses", json!({}));
    assert_eq!(
        [column(&open, "id"), column(&open, "label")],
        [json!([second, third]), json!(["second", "third"])]
    );
    for id in [first, json!("never given")] {
        refusal(&host, "A.ToWait", json!({ "id": id, "ms": 0 }), "not-found");
    }
}

#[test]
fn a_command_that_is_too_large_or_has_a_nul_is_refused_and_takes_no_place() {
    let (_project, host) = serve("limits.processes = 1");
    for (key, value) in [
        ("args", json!(["a\0b"])),
        ("args", json!(vec!["x".repeat(100_000); 11])),
        ("label", json!("x".repeat((64 << 10) + 1))),
    ] {
        refusal(
            &host,
            "A.ToStart",
            json!({ "command": { "program": "sh", key: value } }),
            "invalid",
        );
    }
    host.start("A", "");
}
