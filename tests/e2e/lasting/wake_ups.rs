//! How a wake-up runs: its instance, its limits and its retries.

use super::*;

#[test]
fn a_failed_wake_up_is_tried_again_ever_later_and_holds_up_no_other() {
    let project = project(&keeper("A", ""));
    let host = project.serve_http();
    let due = host.set_timer("A", "flaky", after(0), json!({ "failures": 1, "traps": 2 }));
    host.set_timer("A", "hopeless", after(0), json!({ "failures": 1000 }));
    host.set_timer("A", "fine", after(0), json!({}));
    eventually("only one is left", || each(&host.timers("A"), "name") == ["hopeless"]);

    let woke = host.wake_ups("A");
    let flaky = Value::from_iter(
        woke.as_array().unwrap().iter().filter(|it| it["name"] == "flaky").cloned(),
    );
    assert_eq!(
        [column(&flaky, "attempt"), column(&flaky, "due")],
        [json!([1, 2, 3]), json!([due, due, due])]
    );
    let [first, second, third] = [0, 1, 2].map(|it| number(&flaky[it]["began"]));
    assert!(second - first >= 1000 && third - second >= 2000, "{flaky}");
    assert_has!(host.close(), "the keeper overslept");
}

#[test]
fn a_wake_up_is_ended_at_the_timeout_and_tried_again() {
    let project = project(&warden("A", "limits.timeout = '2s'"));
    let host = project.serve_http();
    let due = host.set_timer("A", "feed", after(0), json!({ "sleep_ms": HOUR_MS }));
    eventually("it is tried again", || host.wake_ups("A")[1]["attempt"] == 2);
    assert_eq!(column(&host.timers("A"), "due"), json!([due]));
}

#[test]
fn a_failing_cron_line_starts_afresh_when_it_next_comes() {
    let project = project(&keeper("A", ""));
    let host = project.serve_http();
    let every_second = json!({ "cron": ["* * * * * *", "UTC"] });
    host.set_timer("A", "tick", every_second, json!({ "failures": 1000 }));
    eventually("it has fired twice", || host.wake_ups("A")[1].is_object());
    let woke = host.wake_ups("A");
    assert!(number(&woke[1]["due"]) > number(&woke[0]["due"]) && woke[1]["attempt"] == 1, "{woke}");
}

#[test]
fn a_stateless_service_answers_while_it_wakes_and_wakes_while_it_is_busy() {
    let project = project(&warden("A", "concurrency = 1\nlimits.timeout = '1h'"));
    let host = project.serve_http();
    assert_eq!(host.answer("A.ToCount", json!({})), 1);
    host.set_timer("A", "first", after(0), json!({ "hold": "first" }));
    host.process.await_log("holding for first");
    host.set_timer("A", "second", after(0), json!({ "hold": "second" }));
    assert_eq!(column(&host.wake_ups("A"), "count"), json!([0]));

    let mut call = host.operator.begin_call("A.ToHold", json!({ "key": "second" }));
    host.process.await_log("holding for second");
    project.put("A", "first", "");
    eventually("the second has begun", || project.wake_ups("A")[1].is_object());
    project.put("A", "second", "");
    call.response().expect(200);
}

#[test]
fn a_stateful_service_wakes_in_its_one_instance_in_turn_with_its_methods() {
    let project = project(&keeper("A", ""));
    let host = project.serve_http();
    host.answer("A.ToCount", json!({}));
    host.set_timer("A", "feed", after(0), json!({ "hold": "go", "sleep_ms": 200 }));
    host.process.await_log("holding for go");
    let mut call = host.operator.begin_call("A.ToList", json!({ "prefix": "woke/" }));
    project.put("A", "go", "");
    assert_has!(call.response().output(), "ended");
    assert_eq!(column(&host.all_wake_ups("A"), "count"), json!([1]));
}

#[test]
fn a_service_wakes_under_any_lifetime() {
    let project =
        project(&(keeper("A", "lifetime = 'session'") + &keeper("B", "lifetime = 'call'")));
    let host = project.serve_http();
    for binding in ["A", "B"] {
        host.answer(&format!("{binding}.ToCount"), json!({}));
        host.set_timer(binding, "feed", after(0), json!({}));
        assert_eq!(column(&host.all_wake_ups(binding), "count"), json!([0]));
    }
}

#[test]
fn a_timer_that_is_set_again_or_cancelled_during_its_wake_up_stays_so() {
    let project = project(&warden("A", ""));
    let host = project.serve_http();
    host.set_timer("A", "cancelled", after(0), json!({ "hold": "one", "failures": 1 }));
    host.process.await_log("holding for one");
    assert_eq!(host.answer("A.ToCancelTimer", json!({ "name": "cancelled" })), true);
    host.put("A", "one", "");

    // The very same timer, so that only the act of setting it tells them apart.
    let (when, plan) = (json!({ "at": now() + 200 }), json!({ "hold": "two" }));
    host.set_timer("A", "twice", when.clone(), plan.clone());
    host.process.await_log("holding for two");
    host.set_timer("A", "twice", when, plan);
    host.put("A", "two", "");
    assert_eq!(each(&host.all_wake_ups("A"), "name"), ["cancelled", "twice", "twice"]);
}

#[test]
fn a_service_that_wakes_itself_without_end_is_kept_to_its_rate() {
    let project = project(&warden("A", "limits.wake-rate = 5"));
    let host = project.serve_http();
    host.set_timer("A", "spin", after(0), json!({ "again_ms": 0 }));
    eventually("it has woken 15 times", || host.wake_ups("A")[14].is_object());
    let woke = host.wake_ups("A");
    assert!(number(&woke[14]["began"]) - number(&woke[0]["due"]) >= 1000, "{woke}");
}

#[test]
fn a_wake_up_has_its_bindings_grants_and_is_in_the_audit_trail() {
    let project = project(&(keeper("A", "services = ['B.ToCount']") + &keeper("B", "")));
    let host = project.serve_http();
    let mut events = host.operator.events();
    host.set_timer("A", "feed", after(0), json!({ "call": "B.ToCount" }));
    let entry = events.receive(|it| it["event"] == "call" && it["client"] == "(timers)");
    assert_eq!([&entry["binding"], &entry["method"], &entry["outcome"]], ["A", "(wake)", "ok"]);
    assert_eq!(each(&host.all_wake_ups("A"), "answer"), ["1"]);
}
