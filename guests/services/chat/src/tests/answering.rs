//! The hand-off to a tool, and the way back.

use std::time::Duration;

use super::*;
use crate::queue::Queue;

const APOLOGY: &str = "Sorry, I could not answer that.";

#[test]
fn a_message_fills_the_arguments_as_text() {
    let arguments =
        json!({ "a": ["{sender} ({sender_id}) in {chat}, {id}: {text} {other}"], "n": 1 });
    let mut rig =
        Rig::new(json!({ "handler": { "method": "Agent.ToAsk", "arguments": arguments } }));
    rig.say(1, r#"", "n": {chat}"#);
    rig.run(2);
    let filled = r#"Ada (7) in 1, 5: ", "n": {chat} {other}"#;
    assert_eq!(*rig.asked.borrow(), [json!({ "a": [filled], "n": 1 })]);
    assert!(rig.sent().is_empty(), "an empty answer is not sent");
    assert_eq!(rig.status()["waiting"], 0);
}

#[test]
fn a_failing_handler_holds_up_only_its_chat_and_only_for_a_while() {
    let mut rig = Rig::answering();
    rig.say(1, "fail");
    rig.say(1, "same chat");
    rig.say(2, "other chat");
    rig.run(16);
    assert_eq!(rig.sent(), ["OTHER CHAT", APOLOGY, "SAME CHAT"]);
    assert_eq!(rig.asked.borrow().len(), 5);
    assert_eq!(rig.status()["unanswered"]["reason"], "Agent.ToAsk: a private detail");
    assert_eq!(rig.host.events().last().unwrap().0, "unanswered");
}

#[test]
fn a_message_whose_attempts_were_all_killed_is_not_tried_again() {
    let mut rig = Rig::answering();
    rig.say(1, "poison");
    rig.run(1);
    let mut job = Queue::load().unwrap().next.unwrap();
    job.attempts = 3;
    job.save().unwrap();
    rig.run(1);
    assert_eq!((rig.sent(), rig.asked.borrow().len()), (vec![APOLOGY.into()], 0));
}

#[test]
fn an_answer_outlasts_an_outage_without_the_handler_being_asked_again() {
    let mut rig = Rig::answering();
    (0..6).for_each(|_| rig.fail("sendMessage", 502, json!({})));
    rig.say(1, "one");
    rig.say(1, "two");
    rig.run(40);
    assert_eq!(rig.sent(), ["ONE", "TWO"]);
    assert_eq!(rig.asked.borrow().len(), 2);
}

#[test]
fn an_answer_is_dropped_when_refused_or_a_day_old() {
    let mut rig = Rig::answering();
    rig.fail("sendMessage", 403, json!({}));
    rig.fail("sendMessage", 502, json!({}));
    rig.fail("sendMessage", 502, json!({}));
    ["refused", "old", "fine"].into_iter().for_each(|text| rig.say(1, text));
    rig.run(3);
    skip(crate::clock::DAY);
    rig.run(6);
    assert_eq!(rig.sent(), ["FINE"]);
}

#[test]
fn a_long_pause_holds_for_every_sender_while_messages_still_come_in() {
    let mut rig = Rig::answering();
    rig.fail("sendMessage", 429, json!({ "retry_after": 600 }));
    rig.say(1, "one");
    rig.run(2);
    rig.say(2, "two");
    rig.run(10);
    let error = rig.bot.call("ToSendMessage", json!({ "chat": 2, "text": "x" })).unwrap_err();
    assert!(error.message.contains("rate-limited; try again in"), "{error}");
    assert_eq!((rig.sent().len(), rig.history(2)), (0, vec!["two".into()]));
    assert!(rig.status()["paused_until"].is_string());
    rig.run(30);
    assert_eq!(rig.sent(), ["ONE", "TWO"]);
}

#[test]
fn a_long_answer_is_cut_and_goes_out_over_short_wake_ups() {
    let mut rig = Rig::answering();
    rig.host.time_left(Duration::from_secs(4));
    rig.say(1, "long");
    rig.run(3);
    assert_eq!(rig.sent().len(), 1);
    rig.run(20);
    assert_eq!(rig.sent().concat(), "x".repeat(32_000) + " […]");
}

#[test]
fn a_chat_that_left_the_list_is_neither_answered_nor_shown() {
    let mut rig = Rig::answering();
    rig.say(1, "one");
    rig.run(1);
    let config = json!({ "chats": [2], "handler": { "method": "Agent.ToAsk" } });
    rig.bot = start(rig.host, config).unwrap();
    rig.run(2);
    assert!(rig.asked.borrow().is_empty());
    assert_eq!(rig.status()["waiting"], 0);
    assert!(texts(&rig.call("ToWaitForMessages", json!({ "after": 0, "seconds": 0 }))).is_empty());
}

#[test]
fn a_flood_stays_with_the_channel_until_there_is_room() {
    let mut rig = Rig::answering();
    let flood: Vec<_> = (0..310).map(|it| it.to_string()).collect();
    flood.iter().for_each(|text| rig.say(1, text));
    for _ in 0..20 {
        rig.run(1);
        skip(5000);
    }
    assert!((200..300).contains(&rig.status()["waiting"].as_u64().unwrap()));
    assert!(!rig.network.borrow().updates.is_empty());
    rig.run(320);
    assert_eq!(rig.sent(), flood);
}
