//! Setting timers, and which host fires them.

use super::*;

#[test]
fn a_timer_fires_with_its_payload_no_sooner_than_it_is_due() {
    let project = project(&keeper("A", ""));
    let host = project.serve_http();
    host.set_timer("A", "later", after(HOUR_MS), json!({}));
    let (before, payload) = (now(), json!({ "horse": "馬" }));
    let due = host.set_timer("A", "soon", after(300), payload.clone());
    assert!((before + 300..=now() + 301).contains(&due));
    eventually("it is spent", || each(&host.timers("A"), "name") == ["later"]);

    let woke = host.wake_ups("A");
    assert_eq!(each(&woke, "name"), ["soon"]);
    let fields = ["payload", "due", "attempt", "missed", "client"].map(|it| &woke[0][it]);
    assert_eq!(json!(fields), json!([payload, due, 1, false, "(timers)"]));
    assert!(number(&woke[0]["began"]) >= due);
}

#[test]
fn timers_are_listed_soonest_first_and_replaced_and_cancelled_by_name() {
    let project = project(&keeper("A", ""));
    let host = project.serve_http();
    let time = now() + 2 * HOUR_MS;
    assert_eq!(host.set_timer("A", "a", json!({ "at": time }), json!([1])), time);
    host.set_timer("A", "b", json!({ "cron": ["@yearly", "UTC"] }), json!({}));
    host.set_timer("A", "b", after(HOUR_MS), json!([2]));
    let timers = host.timers("A");
    assert_eq!([each(&timers, "name"), each(&timers, "payload")], [["b", "a"], ["[2]", "[1]"]]);
    assert_eq!(column(&timers, "cron"), json!([null, null]));
    assert_eq!(
        [(); 2].map(|()| host.answer("A.ToCancelTimer", json!({ "name": "b" }))),
        [true, false]
    );

    host.set_timer("A", "a", json!({ "at": 0 }), json!({}));
    assert_eq!(column(&host.all_wake_ups("A"), "missed"), json!([false]));
}

#[test]
fn a_wrong_timer_and_one_too_many_are_refused() {
    let project = project(&keeper("A", "limits.timers = 2"));
    let host = project.serve_http();
    for (key, value) in [
        ("name", json!("")),
        ("name", json!("x".repeat(257))),
        ("raw", json!("{not json")),
        ("plan", json!("x".repeat(64 << 10))),
        ("when", after(u64::MAX)),
        ("when", json!({ "at": 253_402_300_800_000_u64 })),
    ] {
        let mut timer = json!({ "name": "a", "when": after(HOUR_MS) });
        timer[key] = value;
        refusal(&host, "A.ToSetTimer", timer, "invalid");
    }
    for name in ["a", &"x".repeat(256), "a"] {
        host.set_timer("A", name, after(HOUR_MS), json!({}));
    }
    let third = json!({ "name": "c", "when": after(HOUR_MS) });
    assert_has!(refusal(&host, "A.ToSetTimer", third, "failed"), "limits.timers");
}

#[test]
fn timers_wait_for_a_host_that_serves_and_then_fire_the_longest_due_first() {
    let project = project(&keeper("A", "auto-initialize = false"));
    for name in ["c", "a", "b"] {
        project.set_timer("A", name, after(0), json!({ "hold": "horse" }));
    }
    project.put("A", "horse", "bay");
    assert_eq!(project.wake_ups("A"), json!([]));

    // Nothing is asked of this host.
    let client = project.serve();
    let woke = project.all_wake_ups("A");
    assert_eq!(each(&woke, "name"), ["c", "a", "b"]);
    assert_eq!(column(&woke, "missed"), json!([true, true, true]));
    client.close();
}

#[test]
fn a_host_notices_a_timer_that_another_process_set() {
    let project = project(&(keeper("A", "") + &keeper("B", "")));
    let host = project.serve_http();
    // `A` has no database yet, and `B` is waiting for a later timer.
    host.set_timer("B", "later", after(HOUR_MS), json!({}));
    for binding in ["A", "B"] {
        project.set_timer(binding, "soon", after(0), json!({ "hold": "go" }));
        host.process.await_log(&format!("[{binding}] holding for go"));
    }
}

#[test]
fn two_hosts_fire_each_timer_once_and_one_at_a_time() {
    let project = project(&warden("A", ""));
    let hosts = [project.serve_http(), project.serve_http()];
    let (names, time) = (Vec::from_iter((10..30).map(|it| it.to_string())), now() + 300);
    for (name, host) in names.iter().zip(hosts.iter().cycle()) {
        host.set_timer("A", name, json!({ "at": time }), json!({ "sleep_ms": 20 }));
    }
    let woke = hosts[0].all_wake_ups("A");
    let mut fired = each(&woke, "name");
    fired.sort_unstable();
    assert_eq!(fired, names);
    for pair in woke.as_array().unwrap().windows(2) {
        assert!(number(&pair[0]["ended"]) <= number(&pair[1]["began"]), "{pair:?}");
    }
}

#[test]
fn another_host_takes_over_a_wake_up_whose_host_has_ended() {
    for signal in ["KILL", "TERM"] {
        let project = project(&warden("A", "limits.timeout = '1h'"));
        let first = project.serve_http();
        let due = first.set_timer("A", "feed", after(0), json!({ "hold": "go" }));
        first.process.await_log("holding for go");
        let second = project.serve_http();
        assert_eq!(column(&second.wake_ups("A"), "attempt"), json!([1]));
        first.process.signal(signal);
        first.process.wait();

        second.put("A", "go", "");
        let woke = second.all_wake_ups("A");
        assert_eq!(
            [column(&woke, "attempt"), column(&woke, "due")],
            [json!([1, 2]), json!([due, due])]
        );
    }
}

/// Lets enough time pass for a host to have fired any timer that is due.
fn let_timers_fire(host: &HttpHost) {
    host.set_timer("Witness", "wait", after(1500), json!({}));
    host.all_wake_ups("Witness");
}

#[test]
fn a_stopped_binding_does_not_wake_until_it_is_started() {
    let project = project(&(keeper("A", "") + &keeper("Witness", "")));
    let host = project.serve_http();
    host.operator.post("/api/services/A/stop").expect(200);
    project.set_timer("A", "feed", after(0), json!({}));
    let_timers_fire(&host);
    assert_eq!(project.wake_ups("A"), json!([]));

    host.operator.post("/api/services/A/start").expect(200);
    assert_eq!(column(&host.all_wake_ups("A"), "missed"), json!([true]));
}

#[test]
fn a_removed_binding_does_not_wake_until_it_is_back() {
    let config = keeper("A", "") + &keeper("Witness", "");
    let project = project(&config);
    let host = project.serve_http();
    host.set_timer("A", "feed", after(0), json!({ "again_ms": 100 }));
    edit(&project, &host, &keeper("Witness", ""));
    let_timers_fire(&host);
    let absent_from = now();
    let_timers_fire(&host);

    let back = now();
    edit(&project, &host, &config);
    let began = || {
        Vec::from_iter(column(&host.wake_ups("A"), "began").as_array().unwrap().iter().map(number))
    };
    eventually("it wakes again", || began().last() >= Some(&back));
    assert!(!began().iter().any(|it| (absent_from..back).contains(it)));
}
