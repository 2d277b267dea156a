//! Deliveries, and their bounds.

use super::*;
use crate::inbox::MAX_RECEIPTS;

#[test]
fn a_delivery_arrives_once_even_after_it_was_received() {
    let mut rig = Rig::new(json!({ "inbox-items": 1 }));
    let (bob, eve) = (rig.link("bob"), rig.link("eve"));
    assert_eq!([(); 2].map(|()| rig.say(&bob, "1", "hello")), ["done", "repeated"]);
    let item = rig.first_item();
    assert_eq!(rig.call("ToReceive", item.clone())["untrusted_text"], "hello");
    assert_eq!(rig.fail("ToReceive", item).kind, ErrorKind::NotFound);
    assert_eq!(rig.say(&bob, "1", "hello"), "repeated");
    assert_eq!(rig.say(&bob, "1", "other"), "id-taken");
    assert_eq!(rig.say(&eve, "1", "hello"), "done");
}

#[test]
fn each_contact_has_bounds_of_its_own() {
    let mut rig = Rig::new(json!({ "inbox-items": 2, "inbox-bytes": 5 }));
    let (bob, eve) = (rig.link("bob"), rig.link("eve"));
    let outcomes = [("1", "abc"), ("2", "abc"), ("3", "ab"), ("4", "")]
        .map(|(id, text)| rig.say(&eve, id, text));
    assert_eq!(outcomes, ["done", "inbox-full", "done", "inbox-full"]);
    assert_eq!(rig.say(&bob, "1", "abcde"), "done");
    let inbox = rig.call("ToListInbox", json!({ "contact": "EVE", "limit": 1 }));
    assert_eq!((inbox["items"].as_array().unwrap().len(), &inbox["total"]), (1, &json!(2)));
    rig.service.call("ToDiscard", json!({ "item": inbox["items"][0]["item"] })).unwrap();
    assert_eq!(rig.say(&eve, "2", "abc"), "done");
}

#[test]
fn receipts_do_not_grow_for_ever() {
    let mut rig = Rig::new(json!({}));
    let bob = rig.link("bob");
    for number in 0..=MAX_RECEIPTS {
        assert_eq!(rig.say(&bob, &number.to_string(), "hello"), "done");
        let item = rig.first_item();
        rig.service.call("ToDiscard", item).unwrap();
    }
    assert_eq!(["1", "0"].map(|id| rig.say(&bob, id, "hello")), ["repeated", "done"]);
}

#[test]
fn a_malformed_delivery_stores_nothing() {
    let mut rig = Rig::new(json!({}));
    let bob = rig.link("bob");
    let before = stored();
    for (field, value) in [
        ("id", "a b".into()),
        ("id", "a".repeat(65)),
        ("kind", "program".into()),
        ("kind", "file".into()),
        ("title", "a\u{1b}[2J".into()),
        ("title", "a".repeat(256)),
        ("content", "a".repeat((16 << 10) + 1)),
    ] {
        let mut delivery = json!({ "id": "1", "kind": "message", "content": "not base64" });
        delivery[field] = json!(value);
        assert_eq!(rig.post(&bob, "deliver", delivery), "malformed", "{field}");
    }
    assert_eq!(stored(), before);
}

#[test]
fn a_full_store_takes_no_part_of_a_delivery_and_can_be_emptied() {
    let mut rig = Rig::new(json!({}));
    let bob = rig.link("bob");
    rig.say(&bob, "1", "hello");
    rig.host.store_quota(1);
    let before = stored();
    let request = http::post("/peer/v1/deliver")
        .header("x-module-link", &bob.link)
        .header("x-module-secret", &bob.secret)
        .json(&json!({ "id": "2", "kind": "message", "content": "more" }));
    assert!(rig.service.web(request.unwrap()).is_err());
    assert_eq!(stored(), before);
    let item = rig.first_item();
    assert_eq!(rig.call("ToReceive", item)["untrusted_text"], "hello");
}

#[test]
fn a_file_with_a_hostile_name_lands_in_its_senders_folder() {
    let (mut rig, root) = (Rig::new(json!({})), tempfile::tempdir().unwrap());
    rig.service.service.roots.received = root.path().into();
    let bob = rig.link("bob");
    let delivery = json!({ "id": "1", "kind": "file", "title": "../.a b.sh", "content": "aGk=" });
    assert_eq!(rig.post(&bob, "deliver", delivery), "done");
    let item = rig.first_item();
    rig.call("ToReceive", json!({ "item": item["item"], "keep": true }));
    rig.call("ToReceive", item);
    for file in ["bob/a_b.sh", "bob/a_b-2.sh"] {
        assert_eq!(std::fs::read(root.path().join(file)).unwrap(), b"hi");
    }
    assert_eq!(rig.call("ToListInbox", json!({}))["total"], 0);
}
