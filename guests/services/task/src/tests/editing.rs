//! Tasks and their timers stay in step.

use paddock_sdk::store::Batch;
use paddock_sdk::timers::Cron;

use super::*;
use crate::edit::Fence;

#[test]
fn wrong_input_is_explained_and_leaves_nothing() {
    let mut bench = Bench::new(json!({}));
    for (arguments, expected) in [
        (json!({ "name": "a/b" }), "a task's name"),
        (json!({ "name": "" }), "a task's name"),
        (json!({ "method": "A.ToRest" }), "can call A.ToWork"),
        (json!({ "at": "2999-01-01T09:00:00" }), "with an offset"),
        (json!({ "at": "2001-01-01T09:00:00Z" }), "has passed"),
        (json!({ "delay": "-5s" }), "1h 30m"),
        (json!({ "delay": "90000 years" }), "9999"),
        (json!({ "delay": "1s", "cron": "@daily" }), "one schedule"),
        (json!({ "zone": "UTC" }), "give `cron` too"),
        (json!({ "cron": "often", "enabled": false }), "five or six"),
        (json!({ "description": "x".repeat(1025) }), "1 KiB"),
        (json!({ "arguments": { "a": "x".repeat(65_536) } }), "64 KiB"),
    ] {
        let error = bench.on_task("ToCreate", work(arguments)).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
    }
    assert_eq!((stored_keys(), timer_names()), (vec![], vec![]));
}

#[test]
fn a_delay_in_capitals_is_in_hours_and_minutes_and_not_months() {
    let before = jiff::Timestamp::now().as_second();
    let next = Bench::with_task(json!({ "delay": "1H 5M" })).ask("ToGet")["next"].take();
    let set = next.as_str().unwrap().parse::<jiff::Timestamp>().unwrap().as_second() - 65 * 60;
    assert!((before..=jiff::Timestamp::now().as_second()).contains(&set), "{next}");
}

#[test]
fn a_time_is_read_with_its_offset_in_either_case() {
    for at in ["2999-01-01T09:00:00+02:00", " 2999-01-01t07:00:00z\r\n"] {
        let task = Bench::with_task(json!({ "at": at })).ask("ToGet");
        assert_eq!(task["next"], "2999-01-01T07:00:00Z");
    }
}

#[test]
fn an_update_keeps_what_it_does_not_give() {
    let mut bench = Bench::with_task(json!({ "cron": "@daily", "arguments": { "a": 1 } }));
    let first = only_timer();
    bench.on_task("ToUpdate", json!({ "description": "why" })).unwrap();
    assert_eq!(only_timer(), first);

    bench.on_task("ToUpdate", json!({ "zone": "Asia/Tokyo" })).unwrap();
    let task = bench.on_task("ToUpdate", json!({ "cron": "@hourly" })).unwrap();
    assert_eq!((&task["description"], &task["arguments"]), (&json!("why"), &json!({ "a": 1 })));
    assert_ne!(only_timer(), first);
    assert_eq!(timers::pending().unwrap()[0].cron, Some(Cron::new("@hourly", "Asia/Tokyo")));

    assert_eq!(bench.on_task("ToUpdate", json!({ "manual": true })).unwrap()["state"], "manual");
    assert!(timer_names().is_empty());
}

#[test]
fn a_disabled_task_has_no_timer_and_a_deleted_one_leaves_nothing() {
    let mut bench = Bench::with_task(json!({ "cron": "@daily" }));
    assert_eq!(bench.ask("ToDisable")["state"], "disabled");
    assert!(timer_names().is_empty());
    assert_eq!(bench.ask("ToRun")["outcome"], "succeeded");
    assert_eq!(bench.ask("ToEnable")["state"], "scheduled");
    only_timer();
    bench.ask("ToDelete");
    assert_eq!((stored_keys(), timer_names()), (vec!["count".into()], vec![]));
    assert_eq!(bench.on_task("ToRun", json!({})).unwrap_err().kind, ErrorKind::NotFound);
}

#[test]
fn a_one_shot_whose_time_passed_while_it_was_disabled_is_not_enabled() {
    let mut bench = Bench::with_task(json!({ "delay": "0s", "enabled": false }));
    std::thread::sleep(std::time::Duration::from_millis(2));
    assert!(bench.on_task("ToEnable", json!({})).unwrap_err().message.contains("has passed"));
    bench.on_task("ToUpdate", json!({ "delay": "1h" })).unwrap();
    assert_eq!(bench.ask("ToEnable")["state"], "scheduled");
}

#[test]
fn names_are_unique_and_tasks_are_counted() {
    let mut bench = Bench::new(json!({ "tasks": 1 }));
    let hourly = |name| work(json!({ "name": name, "cron": "@hourly" }));
    bench.on_task("ToCreate", hourly("t")).unwrap();
    assert!(bench.on_task("ToCreate", hourly("t")).unwrap_err().message.contains("already"));
    assert!(bench.on_task("ToCreate", hourly("u")).unwrap_err().message.contains("config.tasks"));
    only_timer();
    bench.ask("ToDelete");
    bench.on_task("ToCreate", hourly("u")).unwrap();
}

#[test]
fn a_full_store_leaves_the_task_and_its_timer_as_they_were() {
    let mut bench = Bench::with_task(json!({ "cron": "@daily" }));
    let before = (bench.ask("ToGet")["schedule"].take(), only_timer());
    bench.host.store_quota(1);
    let change = json!({ "delay": "1h", "description": "x".repeat(500) });
    assert!(bench.on_task("ToUpdate", change).unwrap_err().message.contains("full"));
    assert_eq!((bench.ask("ToGet")["schedule"].take(), only_timer()), before);
}

#[test]
fn a_timer_that_no_task_names_runs_nothing_and_restarts_the_edits_under_way() {
    let mut bench = Bench::with_task(json!({ "cron": "@daily" }));
    let (own, fence) = (only_timer(), Fence::read().unwrap());
    timers::cron("stray", Cron::new("@hourly", "UTC"), &"t").unwrap();
    bench.service.wake("stray").unwrap();
    assert_eq!((only_timer(), bench.calls.borrow().len()), (own, 0));
    assert!(!fence.guard(Batch::new()).commit().unwrap());
}

#[test]
fn a_later_format_is_refused() {
    let mut bench = Bench::new(json!({}));
    store::set("task/t", &json!({ "version": 2 })).unwrap();
    assert!(bench.on_task("ToGet", json!({})).unwrap_err().message.contains("format 2"));
}

#[test]
fn a_name_may_have_marks_and_nothing_invisible() {
    assert!(crate::task::check_name("नमस्ते").is_ok());
    assert!(crate::task::check_name("a\u{202e}b").is_err());
}
