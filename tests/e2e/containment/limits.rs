//! Each limit, named when it is passed and out of the way once it is raised.

use super::*;

/// Asserts that the work fails under the low value, naming the key, and passes under the high one.
#[track_caller]
fn assert_bounds(key: &str, [low, high]: [&str; 2], work: impl Fn(&str) -> Result<(), String>) {
    let error = work(&format!("limits.{key} = {low}")).expect_err("the limit was not kept");
    assert_has!(error, format!("the {key} limit"), format!("`limits.{key}`"));
    assert_eq!(work(&format!("limits.{key} = {high}")), Ok(()));
}

/// Makes a call, and asserts that the binding works afterwards.
#[track_caller]
fn outcome(project: &Project, method: &str, arguments: Value) -> Result<(), String> {
    let mut client = project.serve();
    let reply = provoke(&mut client, method, arguments);
    assert_eq!(ask(&mut client, COUNT), "1");
    if reply.succeeded() { Ok(()) } else { Err(reply.error()) }
}

fn checked(project: Project) -> Result<(), String> {
    let outcome = project.run(&["check"]);
    if outcome.code == Some(0) { Ok(()) } else { Err(outcome.stdout + &outcome.stderr) }
}

#[test]
fn memory_is_bounded_by_default() {
    let allocate = |more| probe(more).call("A.ToAllocate", json!({ "mib": 260 }));
    assert_has!(allocate("").failure(), "memory limit of 256 MiB");
    assert_eq!(allocate("limits.memory = '300MiB'").success(), "260");
}

#[test]
fn memory_is_summed_over_memories_and_tables() {
    let component = wasm::with_memory(wasm::with_memory(wasm::guest("puppet"), 10), 10);
    let component = wasm::with_table(component, 10);
    assert_bounds("memory", ["'28MiB'", "'40MiB'"], |limit| {
        checked(Project::new(&binding("R", "./r.wasm", limit)).with_file("r.wasm", &component))
    });
}

#[test]
fn a_bindings_limit_overrides_the_one_for_all() {
    assert_bounds("timeout", ["'1s'", "'1m'"], |limit| {
        let project = rogue(&format!("{limit}\n[limits]\ntimeout = '1ms'"));
        outcome(&project, "ToDawdle", json!({ "ms": 1500 }))
    });
}

#[test]
fn files_and_pollables_count_as_handles() {
    for (method, arguments) in [
        ("ToHoldPollables", json!({ "count": 600 })),
        ("ToHoldFiles", json!({ "path": "/r/file", "count": 600 })),
    ] {
        assert_bounds("handles", ["512", "2000"], |limit| {
            let project = rogue(&format!("{limit}\nfs = [{{ host = './r', guest = '/r' }}]"));
            outcome(&project.with_file("r/file", ""), method, arguments.clone())
        });
    }
}

#[test]
fn released_handles_do_not_count() {
    let project = rogue("");
    let mut client = project.serve();
    for _ in 0..6 {
        assert_eq!(provoke(&mut client, "ToHoldPollables", json!({ "count": 100 })).text(), "100");
        ask(&mut client, "RogueService_R_ToRelease");
    }
}

#[test]
fn arguments_are_bounded_to_a_binding_and_from_it() {
    let inward =
        json!({ "upstream": "up", "tool": "describe", "bytes": 1, "argument": "x".repeat(5000) });
    let outward =
        json!({ "upstream": "up", "tool": "describe", "bytes": 5000, "argument": "other" });
    let server = Server::mock(json!({}));
    for call in [inward, outward] {
        assert_bounds("arguments", ["'4KiB'", "'8KiB'"], |limit| {
            let lines = format!("{limit}\n{}", upstream("R", "up", &server.upstream()));
            outcome(&rogue(&lines), "ToSendBytes", call.clone())
        });
    }
    assert_eq!(server.count("call describe"), 2);
}

#[test]
fn a_result_an_error_and_a_list_of_methods_are_bounded() {
    let large = json!({ "bytes": 100_000 });
    assert_bounds("result", ["'64KiB'", "'128KiB'"], |limit| {
        outcome(&rogue(limit), "ToReturnBytes", large.clone())
    });
    let error = outcome(&rogue("limits.result = '64KiB'"), "ToFailWithBytes", large).unwrap_err();
    assert_has!(error, "`limits.result`");
    assert_lacks!(error, "x".repeat(5000));
    assert_bounds("result", ["'1KiB'", "'64KiB'"], |limit| checked(rogue(limit)));
}

#[test]
fn a_call_past_the_queue_fails_at_once_and_those_in_it_run() {
    assert_bounds("queue", ["2", "3"], |limit| {
        let project = rogue(limit);
        let mut client = project.serve();
        let blocker = dawdle(&mut client, HOUR_MS, false);
        let [first, second, third] = [(); 3].map(|()| client.begin(COUNT, json!({})));
        let refused = limit.ends_with('2').then(|| client.finish(third).error());
        client.cancel(blocker);
        assert_eq!([first, second].map(|id| client.finish(id).text()), ["1", "2"]);
        refused.map_or(Ok(()), Err)?;
        assert_eq!(client.finish(third).text(), "3");
        Ok(())
    });
}

#[test]
fn lines_past_the_log_rate_are_dropped_with_a_notice() {
    for log in [false, true] {
        assert_bounds("log-rate", ["10", "5000"], |limit| {
            let project = rogue(limit);
            let mut client = project.serve();
            provoke(&mut client, "ToPrintLines", json!({ "count": 2000, "log": log })).success();
            let log = client.close();
            if log.matches("rogue line").count() == 2000 { Ok(()) } else { Err(log) }
        });
    }
}

#[test]
fn a_components_size_is_bounded() {
    assert_bounds("component", ["'16KiB'", "'16MiB'"], |limit| checked(rogue(limit)));
}

#[test]
fn compiling_is_bounded_in_time_and_memory() {
    let compile = |limit: &str| checked(Project::cold(&binding("R", "puppet", limit)));
    assert_bounds("compile-time", ["'1ms'", "'5m'"], compile);
    assert_bounds("compile-memory", ["'1MiB'", "'8GiB'"], compile);
}

#[test]
fn identity_initialize_and_methods_have_the_deadline_too() {
    const SHORT: &str = "limits.timeout = '1s'";
    let hooks = ["initialize = 'spin'", "initialize = 'sleep'", "methods = 'sleep'"];
    let names = ["A", "B", "C"];
    let hanging = names
        .iter()
        .zip(hooks)
        .map(|(name, hook)| binding(name, "rogue", &format!("{SHORT}\nconfig.{hook}")));
    let project = Project::new(&(hanging.collect::<String>() + &binding("D", "stuck", SHORT)));
    project.run(&["check"]);
    let status = project.run(&["status", "--json"]).json();
    assert_eq!(each(&status["bindings"], "name"), ["A", "B", "C", "D"]);
    for binding in status["bindings"].as_array().unwrap() {
        assert_has!(binding, "timeout limit of 1s", "`limits.timeout`");
    }
}

#[test]
fn a_guest_cannot_make_the_host_allocate_gigabytes_of_random_bytes() {
    for insecure in [false, true] {
        let random = |bytes: u64| {
            outcome(&rogue(""), "ToGetRandom", json!({ "bytes": bytes, "insecure": insecure }))
        };
        assert_eq!(random(1000), Ok(()));
        assert_has!(random(3 << 30).unwrap_err(), "state was reset");
    }
}

#[test]
fn large_calls_take_several_places_in_the_queue() {
    let project = Project::new(&binding("P", "probe", "limits = { queue = 8 }"));
    let mut client = project.serve();
    client.call("ProbeService_P_ToCount", json!({})).success();
    client.begin("ProbeService_P_ToSleep", json!({ "ms": 600_000 }));
    let large = || json!({ "message": "x".repeat(1 << 20) });
    let (_waiting, refused) = (
        client.begin("ProbeService_P_ToFail", large()),
        client.begin("ProbeService_P_ToFail", large()),
    );
    assert_has!(client.finish(refused).error(), "`limits.queue`");
}

#[test]
fn json_of_too_many_values_is_refused_from_a_client_and_from_a_guest() {
    let project = Project::new(&binding("P", "probe", ""));
    let mut client = project.serve();
    let refusal = client.call("ProbeService_P_ToCount", json!({ "a": vec![0; 1_000_001]}));
    assert_has!(refusal.0["error"], "1,000,000 values");
    assert_has!(
        client.call("ProbeService_P_ToMakeList", json!({ "count": 1_000_001 })).error(),
        "1,000,000 values"
    );
}
