//! Commands that run to their end.

use super::*;

#[test]
fn a_command_has_a_folder_input_two_streams_and_an_exit_code() {
    let project = shell("");
    let mut client = project.serve();
    let command = "pwd; cat - file; echo привет >&2; exit 3";
    let mut arguments = json!({ "command": command, "cwd": project.path("shelf"), "input": "語 " });
    let result = call(&mut client, "ToExec", arguments.clone()).data();
    assert_eq!(result["stdout"], format!("{}\n語 shelf", project.path("shelf").display()));
    assert_eq!((&result["stderr"], &result["exit_code"]), (&json!("привет\n"), &json!(3)));
    arguments["check"] = true.into();
    assert_has!(call(&mut client, "ToExec", arguments).error(), "exited with code 3", "привет");

    project.write("open/sub/file", "below");
    let below = json!({ "command": "cat file", "cwd": "sub" });
    assert_eq!(call(&mut client, "ToExec", below).data()["stdout"], "below");
    assert_eq!(exec(&mut client, "cat - file")["stdout"], "open");
    assert_eq!(exec(&mut client, "kill -9 $$")["signal"], 9);
    assert_eq!(exec(&mut client, "-x")["exit_code"], 127);
    assert_has!(call(&mut client, "ToExec", json!({ "command": " " })).error(), "blank");
    assert_has!(call(&mut client, "ToExec", json!({ "command": "a\0b" })).error(), "NUL");
}

#[test]
fn a_large_input_may_be_read_or_left() {
    let project = shell("");
    let mut client = project.serve();
    for (command, stdout) in [("wc -c", "3000000\n"), ("head -c 2", "xx")] {
        let arguments = json!({ "command": command, "input": "x".repeat(3_000_000) });
        assert_eq!(call(&mut client, "ToExec", arguments).data()["stdout"], stdout);
    }
}

#[test]
fn a_long_output_keeps_its_start_and_its_end() {
    let project = shell("config.output = 100");
    let result = exec(&mut project.serve(), "seq 100000; seq 100000 >&2");
    let whole: String = (1..=100_000).map(|it| format!("{it}\n")).collect();
    let dropped = whole.len() - 100;
    let excerpt =
        format!("{}\n[{dropped} bytes dropped]\n{}", &whole[..50], &whole[dropped + 50..]);
    assert_eq!([&result["stdout"], &result["stderr"]], [&excerpt; 2]);
    assert_eq!([&result["stdout_dropped"], &result["stderr_dropped"]], [dropped; 2]);
}

#[test]
fn an_output_past_what_the_host_keeps_is_still_counted_exactly() {
    let project = shell("limits.output = '4KiB'");
    let result = exec(&mut project.serve(), "yes 語 | head -n 1000000; echo end");
    let (stdout, dropped) = (result["stdout"].as_str().unwrap(), &result["stdout_dropped"]);
    let kept = stdout.replace(&format!("\n[{dropped} bytes dropped]\n"), "");
    assert!(kept.ends_with("語\nend\n") && !kept.contains('\u{fffd}'));
    assert_eq!(kept.len() as u64 + dropped.as_u64().unwrap(), 4_000_004);
}

#[test]
fn a_command_that_outlasts_its_timeout_or_the_call_is_a_result() {
    let project = shell("limits.timeout = '4s'");
    let mut client = project.serve();
    let arguments = json!({ "command": "sleep 3600", "timeout_ms": 50 });
    assert_eq!(call(&mut client, "ToExec", arguments).data()["state"], "timed_out");
    let result = exec(&mut client, "echo so far; sleep 3600");
    assert_eq!([&result["state"], &result["stdout"]], ["timed_out", "so far\n"]);
}

#[test]
fn without_its_program_the_binding_says_what_to_grant() {
    let project = Project::new(&binding("Shell", &paths::builtin("shell"), ""));
    let failure = project.call("ShellService_ToExec", json!({ "command": "true" })).failure();
    assert_has!(failure, r#"process = { programs = ["sh"] }"#);
}
