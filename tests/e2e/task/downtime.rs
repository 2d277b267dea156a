//! Tasks across a host's end.

use std::time::Duration;

use super::*;

#[test]
fn after_downtime_a_one_shot_runs_and_cron_runs_are_not_replayed() {
    let project = tasks("", "");
    let once = json!({ "name": "once", "method": COUNT, "delay": "0s" });
    let often = json!({ "name": "often", "method": "R.ToRelease", "cron": "* * * * * *" });
    for task in [once, often] {
        project.call("TaskService_ToCreate", task).success();
    }
    std::thread::sleep(Duration::from_millis(3200));

    let mut client = project.serve();
    await_outcome(&mut client, "once", "succeeded");
    await_outcome(&mut client, "often", "succeeded");
    let runs = on(&mut client, "ToGetHistory", "often")["runs"].take();
    let [.., next, missed] = runs.as_array().unwrap().as_slice() else { panic!("{runs}") };
    assert_eq!(missed["outcome"], "missed");
    // RFC 3339 times in UTC sort as text, here to the second.
    let second = |time: &Value| time.as_str().unwrap()[..19].to_owned();
    assert!(second(&next["due"]) >= second(&missed["started"]), "{runs}");
    assert_eq!(on(&mut client, "ToGet", "once")["state"], "done");
    assert_eq!(ask(&mut client, "RogueService_R_ToCount"), "2");
}

#[test]
fn a_run_that_the_hosts_end_cuts_short_is_interrupted_and_not_repeated() {
    for signal in ["KILL", "TERM"] {
        let mut latch = Latch::listen();
        let project = tasks("limits.timeout = '1h'", &latch.grant());
        let mut client = project.serve();
        let (method, arguments) = ("R.ToAwaitTcp", latch.arguments());
        let task = json!({ "name": "t", "method": method, "arguments": arguments, "delay": "0s" });
        call(&mut client, "ToCreate", task).success();
        latch.await_guest();
        assert_eq!(outcomes(&mut client, "t"), ["running"]);
        client.process.signal(signal);
        client.process.wait();

        let mut client = project.serve();
        await_outcome(&mut client, "t", "interrupted");
        await_due_timers(&mut client);
        assert_eq!(outcomes(&mut client, "t"), ["interrupted"], "{signal}");
    }
}

#[test]
fn a_kill_amid_edits_leaves_no_task_without_its_timer() {
    let project = tasks("", "");
    let name = |round: usize, index: usize| format!("{round}-{index}");
    for round in 0..3 {
        let mut client = project.serve();
        let task = |index| json!({ "name": name(round, index), "method": COUNT, "delay": "50ms" });
        let calls: Vec<_> =
            (0..8).map(|it| client.begin("TaskService_ToCreate", task(it))).collect();
        client.finish(calls[round]).success();
        kill(client);
    }
    let mut client = project.serve();
    await_due_timers(&mut client);
    eventually("every task has run once", || {
        let tasks = call(&mut client, "ToList", json!({})).data()["tasks"].take();
        (0..3).for_each(|round| assert!(each(&tasks, "name").contains(&&*name(round, round))));
        let mut runs = tasks.as_array().unwrap().iter().map(|task| &task["last_run"]);
        runs.all(|run| run["number"] == 1 && run["outcome"] != "running")
    });
}
