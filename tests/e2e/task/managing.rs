//! Tasks in a host that stays up.

use super::*;

#[test]
fn a_task_is_created_run_changed_and_deleted() {
    let project = tasks("config.history = 2", "");
    let mut client = project.serve();
    let task = json!({ "name": "Größe 1", "method": "R.ToReturnBytes", "arguments": {"bytes": 3} });
    assert_eq!(call(&mut client, "ToCreate", task).data()["state"], "manual");
    assert_eq!(on(&mut client, "ToRun", "Größe 1")["output"].as_str().unwrap().len(), 3);

    let change = json!({ "name": "Größe 1", "arguments": { "bytes": 100_000 } });
    call(&mut client, "ToUpdate", change).success();
    assert_has!(on(&mut client, "ToRun", "Größe 1")["output"], "95904 more bytes");
    let change = json!({ "name": "Größe 1", "arguments": { "bytes": "many" } });
    call(&mut client, "ToUpdate", change).success();
    assert_has!(on(&mut client, "ToRun", "Größe 1")["output"], "bytes");
    assert_eq!(outcomes(&mut client, "Größe 1"), ["succeeded", "failed"]);

    let listed = call(&mut client, "ToList", json!({})).data();
    assert_eq!(listed["tasks"][0]["last_run"]["number"], 3);
    call(&mut client, "ToDelete", json!({ "name": "Größe 1" })).success();
    assert_eq!(call(&mut client, "ToList", json!({})).data()["tasks"], json!([]));
}

#[test]
fn what_could_never_run_is_refused_at_creation() {
    let project = tasks("", "");
    let mut client = project.serve();
    let found = call(&mut client, "ToListMethods", json!({ "filter": "TOREAD file" })).data();
    assert_eq!(each(&found["methods"], "method"), ["R.ToReadFile"]);
    assert_eq!(found["methods"][0]["input_schema"]["required"], json!(["path"]));

    for (mut task, expected) in [
        (json!({ "method": "Other.ToCount" }), "`services` under [bindings.Tasks]"),
        (json!({ "method": "R.ToReadFile" }), r#"needs the argument "path""#),
        (json!({ "method": COUNT, "arguments": { "by": 2 } }), r#"has no argument "by""#),
        (json!({ "method": COUNT, "cron": "61 * * * *" }), "cron"),
        (json!({ "method": COUNT, "cron": "@daily", "zone": "Europe/Atlantis" }), "Atlantis"),
        (json!({ "method": COUNT, "at": "tomorrow" }), "RFC 3339"),
    ] {
        task["name"] = "t".into();
        assert_has!(call(&mut client, "ToCreate", task).error(), expected);
    }
    assert_eq!(call(&mut client, "ToList", json!({})).data()["tasks"], json!([]));
}

#[test]
fn a_cron_line_is_read_in_its_zone() {
    let project = tasks("config.zone = 'Asia/Kolkata'", "");
    let mut client = project.serve();
    let task = json!({ "name": "t", "method": COUNT, "cron": "0 9 * * *" });
    assert_has!(call(&mut client, "ToCreate", task).data()["next"], "T09:00:00+05:30");
    let change = json!({ "name": "t", "zone": "Asia/Tokyo" });
    assert_has!(call(&mut client, "ToUpdate", change).data()["next"], "T09:00:00+09:00");

    let project = tasks("config.zone = 'Atlantis'", "");
    assert_has!(project.call("TaskService_ToList", json!({})).failure(), "config.zone");
}

#[test]
fn a_cron_task_runs_only_while_it_is_enabled() {
    let project = tasks("", "");
    let mut client = project.serve();
    let task = json!({ "name": "t", "method": COUNT, "cron": "* * * * * *", "enabled": false });
    assert_eq!(call(&mut client, "ToCreate", task).data()["state"], "disabled");
    on(&mut client, "ToEnable", "t");
    eventually("it has run twice", || outcomes(&mut client, "t").len() >= 2);
    let last = on(&mut client, "ToDisable", "t")["last_run"]["number"].take();
    await_due_timers(&mut client);
    let last_run = on(&mut client, "ToGet", "t")["last_run"].take();
    assert_eq!((&last_run["number"], &last_run["outcome"]), (&last, &json!("succeeded")));
}

#[test]
fn a_tool_that_fails_crashes_or_hangs_is_called_once() {
    let project = tasks("limits.timeout = '4s'", "");
    let mut client = project.serve();
    let cases = [
        ("R.ToFailWithBytes", json!({ "bytes": 5 }), "failed"),
        ("R.ToExit", json!({}), "failed"),
        ("R.ToDawdle", json!({ "ms": HOUR_MS }), "timed_out"),
    ];
    for (method, arguments, outcome) in &cases {
        let task = json!({"name": method, "method": method, "arguments": arguments, "delay": "0s"});
        call(&mut client, "ToCreate", task).success();
        await_outcome(&mut client, method, outcome);
    }
    await_due_timers(&mut client);
    for (method, _, outcome) in cases {
        assert_eq!(outcomes(&mut client, method), [outcome]);
    }
}

#[test]
fn each_run_is_an_event() {
    let project = tasks("", "");
    let host = project.serve_http();
    let mut events = host.operator.events();
    let task = json!({ "name": "t", "method": COUNT, "delay": "10ms" });
    host.operator.call("TaskService_ToCreate", task).output();
    let mut next = || events.receive(|it| it["event"] == "emitted" && it["name"] == "run");
    let scheduled = next()["data"].take();
    assert_eq!([&scheduled["task"], &scheduled["outcome"]], ["t", "succeeded"]);
    host.operator.call("TaskService_ToRun", json!({ "name": "t" })).output();
    let by_hand = next()["data"].take();
    assert_eq!([&scheduled["output"], &by_hand["output"]], ["1", "2"]);
    assert!(scheduled["due"].is_string() && by_hand["due"].is_null());
}

#[test]
fn a_run_whose_caller_gives_up_is_interrupted() {
    let mut latch = Latch::listen();
    let project = tasks("", &latch.grant());
    let mut client = project.serve();
    let task = json!({ "name": "t", "method": "R.ToAwaitTcp", "arguments": latch.arguments() });
    call(&mut client, "ToCreate", task).success();
    let run = client.begin("TaskService_ToRun", json!({ "name": "t" }));
    latch.await_guest();
    client.cancel(run);
    await_outcome(&mut client, "t", "interrupted");
}
