//! Delivering messages, text and files, and taking them from the inbox.

use std::os::unix::fs::symlink;

use super::*;

const MAX_FILE_BYTES: usize = 4 << 20;

fn share(from: &Agent, path: &str) -> Reply {
    from.call("ToShareFile", json!({ "contact": "bob", "path": path }))
}

#[test]
fn a_delivery_whose_reply_was_lost_arrives_once_across_crashes() {
    let [mut ann, mut bob] = linked("");
    let mut plan = json!({ "contact": "bob", "title": "Plan", "text": "Mend the fence" });
    let error = bob.relay.losing_replies(|| ann.call("ToShareText", plan.clone())).error();
    plan["id"] = json!(error.split_once("retry with id \"").expect(&error).1[..32]);
    ann.restart();
    bob.restart();
    assert_eq!(ann.call("ToShareText", plan.clone()).data()["repeated"], true);
    assert_eq!(each(&bob.inbox(), "untrusted_title"), ["Plan"]);
    assert_eq!(bob.read_all(), ["Mend the fence"]);

    bob.kill();
    plan["id"] = json!("second");
    assert_has!(ann.call("ToShareText", plan.clone()).error(), "retry with id \"second\"");
    bob.restart();
    let replies = race(0..4, |_| ann.call("ToShareText", plan.clone()).data());
    assert_eq!(replies.iter().filter(|it| it["repeated"] == false).count(), 1);
    assert_eq!(bob.read_all(), ["Mend the fence"]);
}

#[test]
fn the_largest_file_waits_in_the_inbox_and_is_saved_byte_for_byte() {
    let [ann, bob] = linked(ROOTS);
    let content: Vec<u8> = (0..=255).cycle().take(MAX_FILE_BYTES).collect();
    ann.project.write("shared/reports/May 1.bin", &content);
    share(&ann, "reports/May 1.bin").success();
    assert!(bob.project.files("received").is_empty());
    assert_eq!(bob.receive_first().data()["untrusted_file"], "/received/ann/May_1.bin");
    assert!(bob.project.files("received")["received/ann/May_1.bin"] == content);

    ann.project.write("shared/larger", vec![0; MAX_FILE_BYTES + 1]);
    assert_has!(share(&ann, "larger").error(), "too large", "4 MiB");
    assert_eq!(bob.inbox(), json!([]));
}

#[test]
fn a_received_file_replaces_nothing_and_is_saved_once_by_those_who_race_for_it() {
    let [ann, bob] = linked(ROOTS);
    ann.project.write("shared/plan.md", "Theirs");
    bob.project.write("received/ann/plan.md", "Mine");
    bob.project.write("received/other.md", "Mine too");
    symlink("../other.md", bob.project.path("received/ann/plan-2.md")).unwrap();
    share(&ann, "/shared/plan.md").success();
    let item = json!({ "item": bob.inbox()[0]["item"] });
    let replies = race(0..4, |_| bob.call("ToReceive", item.clone()));
    assert_eq!(replies.iter().filter(|it| it.succeeded()).count(), 1);
    let files = bob.project.files("received").into_values();
    let files: Vec<_> = files.map(|it| String::from_utf8(it).unwrap()).collect();
    assert_eq!(files, ["Mine too", "Theirs", "Mine", "Mine too"]);
}

#[test]
fn only_a_file_in_the_shared_root_is_sent() {
    let [ann, bob] = linked(ROOTS);
    for path in ["diary.md", "received/eve/letter.md", "shared/folder/a.md"] {
        ann.project.write(path, "Private");
    }
    symlink("../diary.md", ann.project.path("shared/link.md")).unwrap();
    for path in ["../diary.md", "../received/eve/letter.md", "/received/eve/letter.md", ""] {
        assert_has!(share(&ann, path).error(), "inside /shared");
    }
    for path in ["link.md", "folder", "absent"] {
        assert_has!(share(&ann, path).error(), "cannot read", path);
    }
    assert_eq!(bob.inbox(), json!([]));
}

#[test]
fn a_file_stays_in_the_inbox_until_there_is_a_root_to_write_it_to() {
    let [ann, bob] = linked("");
    ann.project.write("shared/plan.md", "Mend the fence");
    assert_has!(share(&ann, "plan.md").error(), r#"guest = "/shared""#);
    ann.reconfigure(&[&reach([&bob.relay]), ROOTS]);
    share(&ann, "plan.md").success();
    assert_has!(bob.receive_first().error(), r#"guest = "/received""#);
    bob.reconfigure(&[&ROOTS.replace("true", "false")]);
    assert_has!(bob.receive_first().error(), "no writable folder", "write = true");
    bob.reconfigure(&[ROOTS]);
    bob.call("ToReceive", json!({ "item": bob.inbox()[0]["item"], "name": "mine.md" })).success();
    assert_eq!(bob.project.read("received/ann/mine.md"), "Mend the fence");
}

#[test]
fn a_contact_that_floods_fills_its_own_share_alone() {
    let [ann, bob, eve] = agents("config.inbox-items = 3");
    bob.accept("ann", &ann.invite("bob")).success();
    eve.accept("ann", &ann.invite("eve")).success();
    let replies = race(0..8, |_| eve.say("ann", "Buy now"));
    let (taken, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|it| it.succeeded());
    assert_eq!(taken.len(), 3);
    refused.iter().for_each(|it| assert_has!(it.error(), "no room"));
    bob.say("ann", "Hello").success();
    ann.call("ToDiscard", json!({ "item": ann.inbox()[0]["item"] })).success();
    eve.say("ann", "Last chance").success();
    assert_eq!(ann.read_all(), ["Buy now", "Buy now", "Hello", "Last chance"]);
}

#[test]
fn a_full_store_refuses_a_delivery_and_keeps_what_it_has() {
    let [ann, bob] = linked("limits.store = '128KiB'");
    let long = json!({ "contact": "bob", "title": "Long", "text": "x".repeat(80_000) });
    ann.call("ToShareText", long.clone()).success();
    assert_has!(ann.call("ToShareText", long.clone()).error(), "its store is full");
    assert_eq!(bob.read_all().concat().len(), 80_000);
    ann.call("ToShareText", long).success();
}
