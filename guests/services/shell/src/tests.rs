//! The service on a fake host.

use paddock_sdk::serde_json::{Value, json};
use paddock_sdk::testing::{FakeHost, Instance, Run};
use paddock_sdk::{ErrorKind, Result, process};

use crate::ShellService;

struct Shell {
    host: FakeHost,
    service: Instance<ShellService>,
}

impl Shell {
    /// One in which every command does the same.
    fn new(stdout: impl Into<Vec<u8>>, code: Option<i32>) -> Self {
        let run = Run { stdout: stdout.into(), stderr: b"oh".into(), code };
        let host = FakeHost::new().config(json!({ "output": 64, "sessions": 2 }));
        host.program("sh", move |_| run.clone());
        Self { host, service: host.start().unwrap() }
    }

    fn call(&mut self, method: &str, arguments: Value) -> Result<Value> {
        let text = self.service.call(method, arguments)?.into_text();
        Ok(text.parse().unwrap_or(text.into()))
    }

    fn exec(&mut self) -> Value {
        self.call("ToExec", json!({ "command": "x", "timeout_ms": 1 })).unwrap()
    }

    fn start(&mut self) -> Result<Value> {
        Ok(self.call("ToStart", json!({ "command": "x" }))?["id"].take())
    }
}

#[test]
fn a_shell_that_is_not_granted_fails_with_the_line_to_add() {
    let error = FakeHost::new().start::<ShellService>().err().unwrap();
    assert!(error.message.contains(r#"process = { programs = ["sh"] }"#), "{error}");
}

#[test]
fn output_is_whole_up_to_the_bound_and_then_loses_whole_characters_from_its_middle() {
    for text in (0..40).flat_map(|n| ["", "a", "ab"].map(|it| it.to_owned() + &"語🙂".repeat(n)))
    {
        let result = Shell::new(text.clone(), Some(0)).exec();
        let stdout = result["stdout"].as_str().unwrap();
        let Some(dropped) = result["stdout_dropped"].as_u64() else {
            assert!(stdout == text && text.len() <= 64);
            continue;
        };
        let (head, tail) = stdout.split_once(&format!("\n[{dropped} bytes dropped]\n")).unwrap();
        assert!(text.starts_with(head) && text.ends_with(tail));
        assert!((58..=64).contains(&(head.len() + tail.len())) && text.len() > 64);
        assert_eq!(head.len() + dropped as usize + tail.len(), text.len());
    }
}

#[test]
fn a_failure_is_a_result_unless_it_is_checked() {
    let mut shell = Shell::new("out", Some(3));
    assert_eq!(shell.exec()["exit_code"], 3);
    let error = shell.call("ToExec", json!({ "command": "x", "check": true })).unwrap_err();
    assert_eq!(error.message, "the command exited with code 3\noh\nout");
}

#[test]
fn a_command_that_times_out_is_closed_and_its_output_kept() {
    let result = Shell::new("so far", None).exec();
    assert_eq!([&result["state"], &result["stdout"]], ["timed_out", "so far"]);
    assert!(process::all().is_empty());
}

#[test]
fn reads_of_any_size_add_up_to_the_output() {
    let text = "aé語🙂".repeat(9).into_bytes();
    let mixed = [b"\x80\x80ok\xE8\xAA".as_slice(), &text, b"\xFF\xBF\xBF\xBF\xBF\xF0\x9F"].concat();
    for (bytes, most) in (8..20).flat_map(|most| [(&text, most), (&mixed, most)]) {
        let mut shell = Shell::new(bytes.clone(), Some(0));
        let (id, mut cursor, mut all) = (shell.start().unwrap(), json!(0), String::new());
        while cursor != bytes.len() {
            let arguments = json!({ "id": id, "cursor": cursor, "max_bytes": most });
            let mut reading = shell.call("ToRead", arguments).unwrap();
            all += reading["output"].as_str().unwrap();
            cursor = reading["cursor"].take();
        }
        assert_eq!(all, String::from_utf8_lossy(bytes));
    }
}

#[test]
fn half_a_character_waits_for_its_rest_while_the_command_runs() {
    let mut shell = Shell::new(*b"a\xE8\xAA", None);
    let id = shell.start().unwrap();
    let reading = shell.call("ToRead", json!({ "id": id })).unwrap();
    assert_eq!(reading, json!({ "output": "a", "cursor": 1, "unread": 2, "state": "running" }));
}

#[test]
fn a_wrong_cursor_is_explained() {
    let mut shell = Shell::new("a🙂b", None);
    let id = shell.start().unwrap();
    for (cursor, why) in [(2, "inside a"), (3, "inside a"), (4, "inside a"), (7, "the end, 6")] {
        let error = shell.call("ToRead", json!({ "id": id, "cursor": cursor })).unwrap_err();
        assert!(error.kind == ErrorKind::Invalid && error.message.contains(why), "{error}");
    }
}

#[test]
fn a_long_input_arrives_whole() {
    let (mut shell, input) = (Shell::new("", None), "語".repeat(5000));
    let id = shell.start().unwrap();
    let written = shell.call("ToWrite", json!({ "id": id, "input": input, "end": true })).unwrap();
    assert_eq!(written, json!({ "written": 15_000, "unwritten": 0 }));
    assert_eq!(shell.host.input_of(id.as_str().unwrap()), input.as_bytes());
    shell.call("ToWrite", json!({ "id": id, "input": "more" })).unwrap_err();
}

#[test]
fn each_client_has_a_pool_of_its_own() {
    let mut shell = Shell::new("", None);
    shell.host.caller("ann", "");
    let [hers, _] = [(); 2].map(|()| shell.start().unwrap());
    assert!(shell.start().unwrap_err().message.contains("config.sessions"));

    shell.host.caller("bob", "");
    shell.start().unwrap();
    assert_eq!(shell.call("ToClose", json!({ "id": hers })).unwrap_err().kind, ErrorKind::NotFound);

    shell.host.caller("ann", "another");
    shell.call("ToClose", json!({ "id": hers })).unwrap();
    shell.start().unwrap();
}
