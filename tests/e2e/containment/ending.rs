//! The host's end, with calls under way and guests and programs that will not stop.

use super::*;

#[test]
fn at_the_end_of_input_a_short_call_is_answered_before_the_stop_export_runs() {
    let project = rogue("");
    let mut client = project.serve();
    let calls = [dawdle(&mut client, 300, false), client.begin(COUNT, json!({}))];
    client.end_input();
    assert_eq!(calls.map(|id| client.finish(id).text()), ["", "1"]);
    assert_has!(client.close(), "rogue stopping at count 1");
}

#[test]
fn every_ending_cancels_calls_runs_the_stop_exports_and_ends_the_programs() {
    let end = |signal: Option<&str>| {
        let project = Project::new("");
        let mark = project.path("stubborn").display().to_string();
        let stubborn = toml::launched_mock(&[], json!({ "stubborn": true }), &[&mark]);
        let hooks = [("Sleeps", "sleep"), ("Panics", "panic"), ("R", "sleep")];
        let rogues =
            hooks.map(|(name, stop)| binding(name, "rogue", &format!("config.stop = '{stop}'")));
        project.write(
            "paddock.toml",
            format!("limits.timeout = '1h'\n{}{}", rogues.concat(), bridge("M", "", &stubborn)),
        );
        let mut client = project.serve();
        for (name, _) in hooks {
            ask(&mut client, &format!("RogueService_{name}_ToCount"));
        }
        let hold = json!({ "name": "hold", "arguments": { "text": "on" } });
        client.begin("McpService_M_ToCallTool", hold);
        client.process.await_log("holding on");
        dawdle(&mut client, HOUR_MS, false);
        match signal {
            Some(signal) => client.process.signal(signal),
            None => client.end_input(),
        }
        let outcome = client.process.wait();
        outcome.success();
        for (name, _) in hooks {
            assert_has!(outcome.stderr, format!("[{name}] rogue stopping at count 1"));
        }
        eventually("the program has ended", || processes_mentioning(&mark) == 0);
    };
    std::thread::scope(|scope| {
        for signal in [None, Some("INT"), Some("TERM")] {
            scope.spawn(move || end(signal));
        }
    });
}

#[test]
fn a_queued_call_is_answered_with_an_error_after_a_signal() {
    let project = rogue("limits.timeout = '1h'");
    let mut client = project.serve();
    dawdle(&mut client, HOUR_MS, false);
    let queued = client.begin(COUNT, json!({}));
    client.result("ping", json!({}));
    client.process.signal("TERM");
    assert!(!client.finish(queued).succeeded());
    client.process.wait().success();
}

#[test]
fn a_stop_export_that_spins_holds_up_neither_the_exit_nor_later_calls() {
    let project = rogue("config.stop = 'spin'\nlimits.timeout = '1h'");
    let mut client = project.serve();
    ask(&mut client, COUNT);
    assert_has!(client.close(), "rogue stopping at count 1");

    let project = rogue("config.stop = 'spin'\nlimits.timeout = '1s'\nlifetime = 'call'");
    let mut client = project.serve();
    assert_eq!([COUNT; 2].map(|tool| ask(&mut client, tool)), ["1", "1"]);
    client.process.await_log("`limits.timeout`");
}
