//! Polling: positions, back-off, and what is made of an update.

use paddock_sdk::store;

use super::*;

#[test]
fn failures_back_off_to_a_minute_and_retry_after_overrides_that() {
    let mut rig = Rig::new(json!({}));
    (0..5).for_each(|_| rig.fail("getUpdates", 502, json!({})));
    rig.fail("getUpdates", 429, json!({ "retry_after": 300 }));
    assert_eq!(rig.run(6), [1, 4, 16, 60, 60, 300]);
    assert!(rig.status()["problem"].is_string());
    assert_eq!(rig.run(1), [0]);
    assert!(rig.status()["problem"].is_null());
}

#[test]
fn a_server_that_does_not_wait_is_asked_once_a_second() {
    let mut rig = Rig::new(json!({}));
    let empty = ("getUpdates", 200, json!({ "ok": true, "result": [] }));
    rig.network.borrow_mut().faults.push_back(empty);
    assert_eq!(rig.run(1), [1]);
}

#[test]
fn another_instance_leaves_the_timer_alone() {
    let mut rig = Rig::answering();
    rig.say(1, "one");
    rig.run(1);
    let before = timers::pending();
    start(rig.host, json!({})).unwrap();
    assert_eq!(timers::pending(), before);
}

#[test]
fn lower_update_ids_are_not_lost_after_a_lull_downtime_or_a_new_token() {
    let changes: [fn(&mut Rig); 3] = [
        |rig| drop(rig.run(1)),
        |_| skip(8 * crate::clock::DAY),
        |rig| rig.network.borrow_mut().account = "second_bot",
    ];
    for change in changes {
        let mut rig = Rig::new(json!({}));
        rig.network.borrow_mut().last_id = 900;
        rig.say(1, "before");
        rig.run(1);
        change(&mut rig);
        rig.network.borrow_mut().updates.clear();
        rig.network.borrow_mut().last_id = 3;
        rig.say(1, "after");
        rig.run(3);
        assert_eq!(rig.history(1), ["before", "after"]);
    }
}

#[test]
fn what_ends_a_long_poll_is_judged_by_the_config_of_the_next_wake_up() {
    let mut rig = Rig::new(json!({}));
    rig.say(1, "removed meanwhile");
    rig.say(3, "allowed meanwhile");
    rig.bot.wake("turn").unwrap();
    rig.bot = start(rig.host, json!({ "chats": [3] })).unwrap();
    rig.run(1);
    assert_eq!(rig.history(3), ["allowed meanwhile"]);
    assert_eq!(rig.status()["cursor"], 1);
}

#[test]
fn odd_updates_block_nothing() {
    let mut rig = Rig::answering();
    let chat = json!({ "id": 1 });
    rig.push(json!("nonsense"));
    rig.push(json!({ "message_id": 1, "date": 0, "chat": chat, "new_chat_title": "x" }));
    rig.push(json!({ "message_id": 2, "date": u64::MAX, "chat": chat, "sticker": {} }));
    rig.push(json!({ "message_id": 3, "date": 0, "chat": chat, "photo": [], "caption": "cat" }));
    rig.run(4);
    assert_eq!(rig.history(1), ["", "cat", "CAT"]);
    assert_eq!(rig.host.events()[0].1["attachment"], "sticker");
    assert!(rig.network.borrow().updates.is_empty());
}

#[test]
fn only_the_ids_of_the_latest_strangers_are_kept() {
    let mut rig = Rig::answering();
    (100..150).for_each(|chat| rig.say(chat, "unwanted"));
    // A stranger cannot move into an allowed chat's place.
    rig.push(json!({ "chat": { "id": 149 }, "migrate_to_chat_id": 1 }));
    rig.run(3);
    let strangers = rig.call("ListStrangers", json!({}))["strangers"].take();
    assert_eq!(strangers.as_array().unwrap().len(), 20);
    assert_eq!(
        strangers[0],
        json!({ "id": "149", "kind": "group", "time": "1970-01-01T00:00:00Z" })
    );
    let keys: Vec<_> = store::scan("").map(|it| it.unwrap().key).collect();
    assert_eq!(keys, ["format", "listener", "pause", "strangers"]);
    assert!(rig.asked.borrow().is_empty() && rig.host.events().is_empty());
}

#[test]
fn a_wrong_config_or_format_is_explained() {
    let host = FakeHost::new();
    let refusal = |config| start(host, config).err().unwrap().message;
    assert!(refusal(json!({ "chats": ["@ada"] })).contains("ListStrangers"));
    assert!(refusal(json!({ "chats": ["+1"] })).contains("a number such as"));
    assert!(refusal(json!({ "handler": { "method": "ToAsk" } })).contains("Binding.Method"));
    let with_token = refusal(json!({ "url": format!("{URL}/bot1:abc") }));
    assert!(with_token.contains("no path") && !with_token.contains("1:abc"));
    store::set("format", &2).unwrap();
    assert!(refusal(json!({})).contains("format 2"));
}
