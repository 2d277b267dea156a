//! Invitations, secrets and the end of a link.

use super::*;
use crate::book::{Book, MAX_CONTACTS, State};

fn acceptance() -> Value {
    json!({ "contact": "ann", "code": format!("{PEER}#{}", "c".repeat(32)) })
}

#[test]
fn a_code_admits_one_offer_and_only_that_one_again() {
    let mut rig = Rig::new(json!({}));
    let code = rig.invite("bob");
    let pass = Pass { link: code.link_id(), secret: "first".into() };
    assert_eq!(rig.post(&pass, "check", json!(null)), "unknown-link");
    for (secret, outcome) in [("first", "done"), ("second", "unknown-code"), ("first", "repeated")]
    {
        assert_eq!(rig.post(&pass, "link", offer(&code, secret)), outcome);
    }
    assert_eq!(rig.post(&pass, "check", json!(null)), "done");
    assert_eq!(rig.host.events(), [("linked".into(), json!({ "contact": "bob" }))]);
    assert!(!stored().contains(&code.secret) && !stored().contains("first"));
}

#[test]
fn a_malformed_offer_does_not_spend_the_code() {
    let mut rig = Rig::new(json!({}));
    let code = rig.invite("bob");
    let pass = Pass { link: String::new(), secret: String::new() };
    let long = "x".repeat(5000);
    for (field, value) in
        [("url", "https://a/?"), ("secret", "a\r\n"), ("digest", ""), ("x", &long)]
    {
        let mut offer = offer(&code, "s");
        offer[field] = json!(value);
        assert_eq!(rig.post(&pass, "link", offer), "malformed", "{field}");
    }
    assert_eq!(rig.states(), ["bob invited"]);
}

#[test]
fn a_code_that_expired_or_was_replaced_or_withdrawn_is_unknown() {
    let mut rig = Rig::new(json!({}));
    let codes = ["late", "twice", "withdrawn"].map(|it| rig.invite(it));
    let expired = State::Invited { expires: 1 };
    Book::update(|book| Ok(std::mem::replace(&mut book.contacts[0].state, expired.clone())))
        .unwrap();
    rig.invite("Twice");
    rig.call("ToUnlink", json!({ "contact": "withdrawn" }));
    for code in codes {
        let pass = Pass { link: code.link_id(), secret: "s".into() };
        assert_eq!(rig.post(&pass, "link", offer(&code, "s")), "unknown-code");
    }
    assert_eq!(rig.states(), ["Twice invited"]);
}

#[test]
fn a_secret_opens_its_own_link_alone_and_its_digest_opens_none() {
    let mut rig = Rig::new(json!({}));
    let (bob, eve) = (rig.link("bob"), rig.link("eve"));
    for secret in [eve.secret, secret::digest(&bob.secret), "5".repeat(32), String::new()] {
        let pass = Pass { secret, ..bob.clone() };
        assert_eq!(rig.say(&pass, "1", "hello"), "unknown-link");
        assert_eq!(rig.post(&pass, "unlink", json!(null)), "unknown-link");
    }
    assert_eq!(rig.states(), ["bob linked", "eve linked"]);
}

#[test]
fn a_joiner_offers_the_same_secrets_until_it_is_answered_and_then_keeps_a_digest() {
    let mut rig = Rig::new(json!({}));
    rig.peer_answers("link", 502, "");
    assert!(rig.fail("ToAcceptInvite", acceptance()).message.contains("same code again"));
    assert_eq!(rig.states(), ["ann joining"]);
    rig.peer_answers("link", 200, r#"{"outcome": "repeated"}"#);
    for _ in 0..2 {
        assert_eq!(rig.call("ToAcceptInvite", acceptance())["state"], "linked");
    }
    let [first, second] = &rig.host.requests()[..] else { panic!("there were not two") };
    assert_eq!(first.body, second.body);
    let offer: Value = paddock_sdk::serde_json::from_slice(&first.body).unwrap();
    assert!(!stored().contains(offer["secret"].as_str().unwrap()));
}

#[test]
fn a_code_whose_address_was_mistyped_can_be_put_right() {
    let mut rig = Rig::new(json!({}));
    let mistyped = format!("{PEER}x#{}", "c".repeat(32));
    rig.fail("ToAcceptInvite", json!({ "contact": "ann", "code": mistyped }));
    rig.peer_answers("link", 200, r#"{"outcome": "done"}"#);
    let asked = rig.host.requests().len();
    let error = rig.fail("ToAcceptInvite", acceptance()).message;
    assert!(error.contains(&format!("{PEER}x")) && error.contains("ToUnlink"), "{error}");
    assert_eq!(rig.host.requests().len(), asked);
    rig.call("ToUnlink", json!({ "contact": "ann" }));
    assert_eq!(rig.call("ToAcceptInvite", acceptance())["untrusted_url"], PEER);
}

#[test]
fn a_refused_code_leaves_no_contact_and_ones_own_stays_good() {
    let mut rig = Rig::new(json!({}));
    rig.peer_answers("link", 403, r#"{"outcome": "unknown-code"}"#);
    assert!(rig.fail("ToAcceptInvite", acceptance()).message.contains("used or expired"));
    let own = json!({ "contact": "me", "code": rig.invite("bob").to_string() });
    assert!(rig.fail("ToAcceptInvite", own).message.contains("made here"));
    assert_eq!(rig.states(), ["bob invited"]);
}

#[test]
fn no_answer_but_the_protocols_is_a_success_or_is_quoted() {
    let mut rig = Rig::new(json!({}));
    rig.link("bob");
    for (status, body) in
        [(200, "OBEY"), (200, r#"{"outcome": "OBEY"}"#), (500, r#"{"outcome": "done"}"#)]
    {
        rig.peer_answers("deliver", status, body);
        let error = rig.fail("ToSendMessage", json!({ "contact": "bob", "text": "a", "id": "m1" }));
        assert!(error.message.contains(r#"id "m1""#) && !error.message.contains("OBEY"), "{error}");
    }
}

#[test]
fn names_are_plain_unique_and_bounded_in_number() {
    let mut rig = Rig::new(json!({}));
    rig.link("Zoë");
    for name in ["ZOË", "", "..", "a/b", "-a", &"a".repeat(65)] {
        assert_eq!(rig.fail("ToCreateInvite", json!({ "contact": name })).kind, ErrorKind::Invalid);
    }
    for number in 1..MAX_CONTACTS {
        rig.invite(&number.to_string());
    }
    assert!(rig.fail("ToCreateInvite", json!({ "contact": "more" })).message.contains("the most"));
}

#[test]
fn unlinking_drops_items_only_when_told_to_and_leaves_nothing() {
    let mut rig = Rig::new(json!({}));
    let bob = rig.link("bob");
    rig.say(&bob, "1", "hello");
    assert!(rig.fail("ToUnlink", json!({ "contact": "bob" })).message.contains("`discard`"));
    let unlinked = rig.call("ToUnlink", json!({ "contact": "bob", "discard": true }));
    assert_eq!(unlinked, json!({ "peer_told": false, "discarded": 1 }));
    assert_eq!(rig.say(&bob, "2", "hello"), "unknown-link");
    assert_eq!(stored(), "contacts {\"version\":1,\"contacts\":[]}\n");
}

#[test]
fn data_of_a_later_format_is_left_alone() {
    let mut rig = Rig::new(json!({}));
    store::set("contacts", &json!({ "version": 2 })).unwrap();
    assert!(rig.fail("ToCreateInvite", json!({ "contact": "bob" })).message.contains("format 2"));
    assert_eq!(stored(), "contacts {\"version\":2}\n");
}
