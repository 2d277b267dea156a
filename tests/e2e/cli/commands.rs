//! `call`, `tools`, `status`, `check`, help and completions, with their exit statuses.

use std::io::Write;
use std::process::Stdio;

use crate::prelude::*;

fn echo() -> Project {
    Project::new(&binding("E", "echo", ""))
}

#[test]
fn call_takes_a_tool_name_or_an_address_and_prints_only_the_result() {
    let project = echo();
    for name in ["EchoService_E_ToEcho", "EchoService#E.ToEcho", "E.ToEcho"] {
        let outcome = project.call(name, json!({ "text": "hi" }));
        assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (Some(0), "hi\n", ""));
    }
}

#[test]
fn call_reads_its_arguments_from_standard_input() {
    let input = "\u{feff}{\"text\": \"piped\"}\r\n".as_bytes();
    assert_eq!(
        Process::run(&mut echo().command(&["call", "E.ToEcho", "-"]), input).success(),
        "piped"
    );
}

#[test]
fn call_with_json_prints_the_whole_result_even_of_a_failure() {
    let project = probe("");
    let point = project.run(&["call", "--json", "A.ToMakePoint", r#"{"x": 1, "y": 2}"#]).json();
    assert_eq!(point["structuredContent"], json!({ "x": 1, "y": 2 }));

    let failed = project.run(&["call", "--json", "A.ToFail", r#"{"message": "no"}"#]);
    assert_eq!(failed.code, Some(1));
    assert_eq!(serde_json::from_str::<Value>(&failed.stdout).unwrap()["isError"], true);
}

#[test]
fn a_failed_call_exits_with_1_and_suggests_the_nearest_name() {
    let project = echo();
    for (name, message) in [
        ("EchoService_E_ToEhco", "did you mean EchoService_E_ToEcho?"),
        ("E.ToEhco", "did you mean EchoService#E.ToEcho?"),
        ("Other#E.ToEcho", "did you mean EchoService#E.ToEcho?"),
        ("Nobody.ToEcho", "there is no binding Nobody"),
        ("E.ToEcho", r#"wrong arguments: "text" is a required property"#),
    ] {
        assert_has!(project.run(&["call", name]).failure(), message);
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let project = echo();
    for (arguments, message) in [
        (&[][..], "Usage"),
        (&["stauts"], "status"),
        (&["call"], "<TOOL>"),
        (&["tools", "--jsno"], "--json"),
        (&["completions", "cobol"], "bash"),
        (&["call", "E.ToEcho", "{text: 1}"], "the arguments are not JSON"),
        (&["call", "E.ToEcho", "[]"], "the arguments are not an object"),
    ] {
        assert_has!(project.run(arguments).misuse(), message);
    }
}

#[test]
fn tools_lists_what_a_client_sees_and_warns_of_broken_bindings() {
    let project = Project::new(&(binding("E", "echo", "") + &binding("Gone", "./gone.wasm", "")));
    let outcome = project.run(&["tools"]);
    assert_eq!(outcome.success(), "EchoService_E_ToEcho  Returns the text unchanged.");
    assert_has!(outcome.stderr, "warning: [Gone]", "gone.wasm does not exist");
    assert_eq!(project.run(&["tools", "--json"]).json(), json!(project.serve().tools()));
}

#[test]
fn status_shows_level_state_tools_other_methods_and_grants_without_values() {
    let closed = ClosedPort::reserve();
    let address = format!("127.0.0.1:{}", closed.port);
    let project = probe(&format!(
        "fs = [{{ host = './data', guest = '/data' }}]\nenv.FEED = 'hunter2'\n\
         http = ['http://{address}/v2']\ntcp = ['{address}']\n\
         mcp.up.url = 'http://{address}/mcp?key=hunter2'"
    ))
    .with_folder("data");

    let text = project.run(&["status"]).success();
    assert_has!(text, "ProbeService", "projected", "completed", "ProbeService_A_ToCount", "Reset");
    assert_has!(text, "at /data (read-only)", "env FEED", format!("http http://{address}/v2"));
    assert_has!(text, format!("tcp {address}"), format!("mcp up: http://{address}/mcp"));

    let status = project.status("A");
    assert_eq!(status["error"], Value::Null);
    assert_eq!(status["grants"]["fs"][0]["host"], json!(project.path("data")));
    assert_eq!(status["grants"]["env"], json!(["FEED"]));
    assert_lacks!(format!("{text}{status}"), "hunter2");
}

#[test]
fn a_guests_text_cannot_drive_the_terminal_through_a_report() {
    let project = probe(r#"config.fail = "\u001b[2Jcleared\u009b""#);
    for arguments in [&["status"][..], &["status", "--json"], &["tools"], &["call", "A.ToCount"]] {
        let Outcome { stdout, stderr, .. } = project.run(arguments);
        let shown = stdout + &stderr;
        assert_has!(shown, "cleared");
        assert_lacks!(shown, '\u{1b}', '\u{9b}');
    }
}

#[test]
fn check_passes_a_sound_config_and_lists_every_broken_binding() {
    assert_has!(echo().run(&["check"]).success(), "paddock.toml is sound: 1 binding.");
    let config = binding("Gone", "./gone.wasm", "") + &binding("A", "probe", "fs = [{host = 'x'}]");
    let errors = Project::new(&config).run(&["check"]).failure();
    assert_has!(errors, "paddock.toml:1: bindings.Gone", "paddock.toml:4: bindings.A");
}

#[test]
fn a_compilation_shows_progress_on_a_terminal_and_not_on_a_pipe() {
    let config = binding("E", "echo", "");
    assert_eq!(Project::cold(&config).run(&["check"]).stderr, "");

    let project = Project::cold(&binding("Big", "./big.wasm", ""))
        .with_file("big.wasm", wasm::slow_to_compile(wasm::guest("echo")))
        .with_variable("TERM", "xterm")
        .with_variable("PADDOCK", paths::binary());
    // `script` gives it a terminal.
    let mut script = project.program("script");
    script.args(["-qfc", r#"exec "$PADDOCK" --config paddock.toml check"#, "screen"]);
    let terminal = Process::spawn(script.stdin(Stdio::piped()).stdout(Stdio::null()));
    let screen = || std::fs::read_to_string(project.path("screen")).unwrap_or_default();
    eventually("progress is shown", || screen().contains("Compiling"));

    let mut keyboard = terminal.take_stdin();
    keyboard.write_all(b"\x03").unwrap();
    terminal.wait();
}

#[test]
fn output_that_nobody_reads_is_no_panic() {
    let project = probe("");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let outcome = Process::spawn(project.command(&["tools"]).stdout(writer)).wait();
    assert!(matches!(outcome.code, Some(0 | 1)), "{outcome:?}");
    assert_lacks!(outcome.stderr, "panicked");
}

#[test]
fn help_and_completions_know_every_command() {
    let project = Project::cold("not a config");
    let commands = "serve call tools status check init trust import secret logs \
                    new build sdk wit inspect publish add update";
    let scripts =
        ["bash", "zsh", "fish"].map(|it| project.run_bare(&["completions", it]).success());
    let help = project.run_bare(&["--help"]).success();
    for command in commands.split(' ') {
        scripts.iter().chain([&help]).for_each(|text| assert_has!(text, command));
        let usage = format!("Usage: paddock {command}");
        assert_has!(project.run_bare(&[command, "--help"]).success(), usage);
    }
    Process::run(project.program("bash").arg("-n"), scripts[0].as_bytes()).success();
    assert!(project.run_bare(&["--version"]).success().starts_with("paddock "));
}

#[test]
fn the_log_level_is_set_by_its_variable() {
    let print = json!({ "stderr": "neigh" });
    assert_has!(probe("").call("A.ToPrint", print.clone()).stderr, "[A] neigh");
    assert_eq!(probe("").with_variable("PADDOCK_LOG", "off").call("A.ToPrint", print).stderr, "");
}
