//! No process is left behind.

use super::*;

/// A child in the background that ignores signals, and that can be told from other tests' by a path.
struct Straggler {
    mark: String,
}

impl Straggler {
    fn of(project: &Project) -> Self {
        project.write("open/straggler", "trap '' HUP INT TERM; : > up; while :; do sleep 1; done");
        Self { mark: project.path("open/straggler").display().to_string() }
    }

    /// Starts it, and then goes on with `rest`. Only the child's command line has the path.
    fn command(rest: &str) -> Value {
        let begin = r#"sh "$PWD/straggler" & until [ -e up ]; do sleep 0.01; done; rm up"#;
        json!({ "command": format!("{begin}; {rest}") })
    }

    #[track_caller]
    fn await_start(&self) {
        eventually("the child runs", || processes_mentioning(&self.mark) > 0);
    }

    #[track_caller]
    fn await_end(&self) {
        eventually("the child has ended", || processes_mentioning(&self.mark) == 0);
    }
}

#[test]
fn after_an_exec_a_cancelled_exec_or_a_close() {
    let project = shell("limits.timeout = '1h'");
    let (straggler, mut client) = (Straggler::of(&project), project.serve());
    let result = call(&mut client, "ToExec", Straggler::command("echo begun")).data();
    assert_eq!([&result["state"], &result["stdout"]], ["exited", "begun\n"]);
    straggler.await_end();

    let running = client.begin("ShellService_ToExec", Straggler::command("wait"));
    straggler.await_start();
    client.cancel(running);
    straggler.await_end();

    let id = call(&mut client, "ToStart", Straggler::command("wait")).data()["id"].take();
    straggler.await_start();
    call(&mut client, "ToClose", json!({ "id": id })).success();
    straggler.await_end();
}

#[test]
fn after_the_end_of_a_session_or_of_the_binding() {
    let project = shell("lifetime = 'session'");
    let (straggler, host) = (Straggler::of(&project), project.serve_http());
    let caller = host.operator.in_session("key");
    caller.call("ShellService_ToStart", Straggler::command("wait")).output();
    straggler.await_start();
    caller.send("DELETE", "/api/session", "").expect(200);
    straggler.await_end();

    caller.call("ShellService_ToStart", Straggler::command("wait")).output();
    straggler.await_start();
    host.operator.post("/api/services/Shell/stop").expect(200);
    straggler.await_end();
}

#[test]
fn after_the_host_ends_or_is_killed() {
    for signal in [None, Some("TERM"), Some("KILL")] {
        let project = shell("");
        let (straggler, mut client) = (Straggler::of(&project), project.serve());
        call(&mut client, "ToStart", Straggler::command("wait")).success();
        straggler.await_start();
        match signal {
            Some(signal) => client.process.signal(signal),
            None => client.end_input(),
        }
        straggler.await_end();
    }
}
