//! The history's bounds and cursors, and a full quota.

use super::*;

#[test]
fn the_history_is_bounded_and_a_reader_that_fell_behind_is_told() {
    let mut rig = Rig::new(json!({ "history": 3 }));
    ["a", "b", "c", "d", "e"].into_iter().for_each(|text| rig.say(1, text));
    rig.run(1);
    let late = rig.call("ToWaitForMessages", json!({ "after": 1 }));
    assert_eq!(texts(&late), ["c", "d", "e"]);
    assert_eq!((&late["missed"], &late["cursor"]), (&json!(true), &json!(5)));
    assert_eq!(rig.call("ToWaitForMessages", json!({ "after": 2 }))["missed"], false);
    let error = rig.bot.call("ToWaitForMessages", json!({ "after": 6 })).unwrap_err();
    assert!(error.message.contains("the latest is 5"), "{error}");
}

#[test]
fn pages_and_cursors_leave_nothing_out() {
    let mut rig = Rig::new(json!({}));
    (0..150).for_each(|it| rig.say(1 + it % 2, &it.to_string()));
    rig.run(2);
    let first = rig.call("ToWaitForMessages", json!({ "after": 0 }));
    let second = rig.call("ToWaitForMessages", json!({ "after": first["cursor"] }));
    assert_eq!((texts(&first).len(), texts(&second).len()), (100, 50));
    assert_eq!(texts(&second)[0], "100");

    let page = rig.call("ToGetHistory", json!({ "chat": 2, "limit": 73 }));
    assert_eq!(texts(&page)[72], "149");
    let rest = rig.call("ToGetHistory", json!({ "chat": 2, "before": page["before"], "limit": 2 }));
    assert_eq!((texts(&rest), rest.get("before")), (vec!["1".into(), "3".into()], None));
}

#[test]
fn a_full_quota_costs_history_and_no_answer() {
    let mut rig = Rig::answering();
    rig.host.store_quota(8000);
    let all: Vec<_> = (0..40).map(|it| format!("{it:0900}")).collect();
    all.iter().for_each(|text| rig.say(1, text));
    rig.run(200);
    assert_eq!(rig.sent(), all);
    assert_eq!(rig.history(1).last(), all.last());
}

#[test]
fn an_answer_larger_than_the_quota_is_still_sent() {
    let mut rig = Rig::answering();
    rig.host.store_quota(8000);
    rig.say(1, "long");
    rig.run(4);
    assert_eq!(rig.sent().concat(), "x".repeat(32_000) + " […]");
}

#[test]
fn a_message_that_cannot_be_stored_is_not_confirmed() {
    let mut rig = Rig::new(json!({}));
    rig.host.store_quota(1000);
    let text = "x".repeat(2000);
    rig.say(1, &text);
    rig.run(3);
    assert_eq!(rig.status()["problem"], "the store is full");
    rig.host.store_quota(10_000);
    rig.run(2);
    assert_eq!(rig.history(1), [text]);
}
