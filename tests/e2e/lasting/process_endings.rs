//! A process ends, with all that it started, when what it belongs to does.

use super::*;

/// A script with a child that ignores polite signals, and that can be found by its mark.
struct Family {
    mark: String,
}

impl Family {
    fn named(project: &Project, name: &str) -> Self {
        Self { mark: project.path(name).display().to_string() }
    }

    fn script(&self) -> String {
        format!(r#"sh -c 'trap "" TERM HUP; echo up; sleep 100; :' {} & wait"#, self.mark)
    }

    #[track_caller]
    fn start(&self, caller: &Caller) -> Value {
        let id = caller.start("A", &self.script());
        let first = caller.answer("A.ToRead", json!({ "id": id, "cursor": 0, "ms": HOUR_MS }));
        assert!(first["text"] == "up\n" && self.is_running(), "{first}");
        id
    }

    fn is_running(&self) -> bool {
        processes_mentioning(&self.mark) > 0
    }

    #[track_caller]
    fn await_end(&self) {
        eventually("the process and its child have ended", || !self.is_running());
    }
}

#[track_caller]
fn assert_ended_by(more: &str, act: impl FnOnce(&Project, &HttpHost, Value)) {
    let project =
        project(&(warden("A", &format!("{SHELL}{more}")) + &warden("B", ""))).with_folder("root");
    let (host, family) = (project.serve_http(), Family::named(&project, "family"));
    act(&project, &host, family.start(&host.operator));
    family.await_end();
}

#[test]
fn closing_or_killing_it_ends_its_children() {
    assert_ended_by("", |_, host, id| drop(host.answer("A.ToClose", json!({ "id": id }))));
    assert_ended_by("", |_, host, id| {
        host.answer("A.ToSignal", json!({ "id": id, "signal": "kill" }));
    });
}

#[test]
fn it_ends_with_its_binding() {
    for action in ["stop", "restart"] {
        assert_ended_by("", |_, host, _| {
            host.operator.post(&format!("/api/services/A/{action}")).expect(200);
        });
    }
    assert_ended_by("", |project, host, _| edit(project, host, &warden("B", "")));
}

#[test]
fn it_ends_with_the_host_even_when_that_is_killed() {
    for signal in ["TERM", "KILL"] {
        assert_ended_by("", |_, host, _| host.process.signal(signal));
    }
}

#[test]
fn it_ends_when_a_grant_is_removed_though_a_call_is_still_running() {
    let root = "fs = [{ host = './root' }]\nlimits.timeout = '1h'";
    for edited in [root, SHELL] {
        let mut call = None;
        assert_ended_by(root, |project, host, _| {
            call = Some(host.operator.begin_call("A.ToHold", json!({ "key": "never" })));
            host.process.await_log("holding for never");
            edit(project, host, &warden("A", edited));
        });
    }
}

#[test]
fn one_that_is_not_kept_ends_with_its_call_however_that_ends() {
    let project = project(&warden("A", &format!("{SHELL}limits.timeout = '1h'")));
    let (host, family) = (project.serve_http(), Family::named(&project, "family"));
    let command = json!({ "command": { "program": "sh", "args": ["-c", family.script()] } });
    let id = host.answer("A.ToStart", command.clone());
    family.await_end();
    refusal(&host, "A.ToWait", json!({ "id": id, "ms": 0 }), "not-found");

    let mut client = project.serve();
    let call = client.begin("WardenService_A_ToRun", command);
    eventually("it runs", || family.is_running());
    client.cancel(call);
    family.await_end();
}

#[test]
fn one_that_is_kept_outlives_a_trap_an_instance_and_an_edit_elsewhere() {
    let config = keeper("A", &format!("{SHELL}lifetime = 'call'"));
    let project = project(&config);
    let (host, family) = (project.serve_http(), Family::named(&project, "family"));
    let id = family.start(&host.operator);
    refusal(&host, "A.ToPanic", json!({}), "crashed");
    edit(&project, &host, &(config + &keeper("B", "")));
    let status =
        host.operator.in_session("another").answer("A.ToWait", json!({ "id": id, "ms": 100 }));
    assert!(status["ending"].is_null() && family.is_running());
}

#[test]
fn a_sessions_process_is_its_own_and_ends_with_it() {
    let project = project(&keeper("A", &format!("{SHELL}lifetime = 'session'")));
    let host = project.serve_http();
    let [first, second] = ["first", "second"].map(|it| host.operator.in_session(it));
    let [ended, kept] = ["first", "second"].map(|it| Family::named(&project, it));
    let id = ended.start(&first);
    second.call("A.ToClose", json!({ "id": id })).problem(404, "not-found");
    let id = kept.start(&second);
    assert_eq!(column(&second.answer("A.ToListProcesses", json!({})), "id"), json!([id]));

    first.send("DELETE", "/api/session", "").expect(200);
    ended.await_end();
    assert!(kept.is_running());
}

#[test]
fn each_session_has_a_home_of_its_own_which_ends_with_it() {
    let project = project(&keeper("A", &format!("{SHELL}lifetime = 'session'")));
    let host = project.serve_http();
    let [first, second] = ["first", "second"].map(|it| host.operator.in_session(it));
    let run = |caller: &Caller, script: &str| {
        caller.text("A.ToRun", json!({ "command": { "program": "sh", "args": ["-c", script] } }))
    };
    run(&first, "echo hay > ~/note");
    assert_has!(run(&first, "cat ~/note"), "hay");
    assert_lacks!(run(&second, "cat ~/note"), "hay");

    first.send("DELETE", "/api/session", "").expect(200);
    assert!(!project.files("home/data").keys().any(|it| it.ends_with("/note")));
}
