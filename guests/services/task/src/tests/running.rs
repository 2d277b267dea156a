//! Runs and their outcomes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::*;

#[test]
fn a_one_shot_runs_even_if_missed_and_only_a_new_time_runs_it_again() {
    let mut bench = Bench::with_task(json!({ "delay": "1h", "arguments": { "a": 1 } }));
    bench.service.wake_missed(&only_timer()).unwrap();
    assert_eq!(*bench.calls.borrow(), [json!({ "a": 1 })]);
    bench.ask("ToDisable");
    assert_eq!(bench.ask("ToEnable")["state"], "done");
    assert!(timer_names().is_empty());

    bench.on_task("ToUpdate", json!({ "delay": "2h" })).unwrap();
    bench.service.wake(&only_timer()).unwrap();
    assert_eq!(bench.outcomes(), ["succeeded"; 2]);
}

#[test]
fn a_missed_cron_run_is_noted_and_not_made() {
    let mut bench = Bench::with_task(json!({ "cron": "@daily" }));
    bench.service.wake_missed(&only_timer()).unwrap();
    bench.service.wake(&only_timer()).unwrap();
    assert_eq!(bench.outcomes(), ["succeeded", "missed"]);
    assert_eq!(bench.calls.borrow().len(), 1);
    let events = bench.host.events().into_iter().map(|(name, run)| json!([name, run["outcome"]]));
    assert_eq!(events.collect::<Value>(), json!([["run", "missed"], ["run", "succeeded"]]));
}

#[test]
fn an_error_is_an_outcome_and_spends_the_timer() {
    use ErrorKind::{Cancelled, Denied, TimedOut};
    for (kind, outcome) in [(Denied, "failed"), (TimedOut, "timed_out"), (Cancelled, "interrupted")]
    {
        let mut bench = Bench::with_task(json!({ "delay": "1h" }));
        bench.host.service("A.ToWork", move |_| Err(Error::new(kind, "no luck")));
        bench.service.wake(&only_timer()).unwrap();
        assert_eq!((bench.outcomes(), timer_names()), (vec![outcome.into()], vec![]));
        assert_eq!(bench.ask("ToGet")["last_run"]["output"], "no luck");
    }
}

#[test]
fn a_scheduled_run_that_was_cut_short_is_not_repeated() {
    for schedule in [json!({ "delay": "1h" }), json!({ "cron": "@daily" })] {
        let mut bench = Bench::with_task(schedule);
        bench.host.service("A.ToWork", |_| panic!("the host is killed"));
        catch_unwind(AssertUnwindSafe(|| bench.service.wake(&only_timer()))).unwrap_err();
        assert_eq!(bench.outcomes(), ["running"]);
        bench.service.wake(&only_timer()).unwrap();
        assert_eq!(bench.outcomes(), ["interrupted"]);
        assert_eq!(bench.host.events()[0].1["outcome"], "interrupted");
    }
}

#[test]
fn a_run_by_hand_that_was_cut_short_shows_so_after_its_deadline() {
    let mut bench = Bench::with_task(json!({}));
    bench.host.time_left(Duration::from_millis(1)).service("A.ToWork", |_| panic!("killed"));
    catch_unwind(AssertUnwindSafe(|| bench.ask("ToRun"))).unwrap_err();
    std::thread::sleep(Duration::from_millis(5));
    assert_eq!(bench.outcomes(), ["interrupted"]);
}

#[test]
fn a_wake_up_that_cannot_begin_keeps_its_timer() {
    let mut bench = Bench::with_task(json!({ "delay": "1h" }));
    bench.host.time_left(Duration::ZERO);
    bench.service.wake(&only_timer()).unwrap_err();
    bench.host.time_left(Duration::from_secs(60)).store_quota(1);
    bench.service.wake(&only_timer()).unwrap_err();
    assert!(bench.calls.borrow().is_empty());
    bench.host.store_quota(usize::MAX);
    bench.service.wake(&only_timer()).unwrap();
    assert_eq!(bench.outcomes(), ["succeeded"]);
}

#[test]
fn a_task_that_is_deleted_during_its_run_leaves_nothing() {
    let mut bench = Bench::with_task(json!({ "cron": "@daily" }));
    bench.host.service("A.ToWork", |_| crate::edit::delete("t").map(|()| Output::text("")));
    bench.service.wake(&only_timer()).unwrap();
    assert_eq!((stored_keys(), timer_names()), (vec!["count".into()], vec![]));
}

#[test]
fn history_is_bounded_in_runs_and_in_text() {
    let mut bench = Bench::new(json!({ "history": 2 }));
    bench.host.service("A.ToWork", |_| Ok(Output::text("語".repeat(2000))));
    bench.on_task("ToCreate", work(json!({}))).unwrap();
    for _ in 0..11 {
        bench.ask("ToRun");
    }
    let runs = bench.ask("ToGetHistory")["runs"].take();
    assert_eq!(json!([runs[0]["number"], runs[1]["number"], runs[2]]), json!([11, 10, null]));
    assert_eq!(runs[0]["output"], "語".repeat(1365) + "\n[1905 more bytes were not kept]");
}
