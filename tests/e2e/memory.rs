//! `builtin:memory`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::prelude::*;

const STORE: &str = "MemoryService_ToStore";
const GET: &str = "MemoryService_ToGet";
const FORGET: &str = "MemoryService_ToForget";
const STATUS: &str = "MemoryService_ToGetStatus";
const WRITABLE: &str = "fs = [{ host = './memory', guest = '/memory', write = true }]";

fn bound(lines: &str) -> Project {
    let project = Project::new(&binding("Memory", &paths::builtin("memory"), lines));
    project.with_folder("memory")
}

fn memory(config: &str) -> Project {
    bound(&format!("{WRITABLE}\nconfig = {{ {config} }}"))
}

fn search(client: &mut Client, query: &str) -> Value {
    client.call("MemoryService_ToSearch", json!({ "query": query })).data()
}

fn instructions(project: &Project) -> String {
    project.serve().greeting["instructions"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_note_is_stored_found_by_another_host_read_and_forgotten() {
    let project = memory("").with_file("memory/trips/Japan.md", "# 旅行\n\n東京の会議は火曜日\n");
    let stored = project.call(STORE, json!({ "content": "Ada lives on\nKönigstraße" })).json();
    project.call(STORE, json!({ "content": "Ada likes tea" })).success();
    let id = &stored["id"];

    let mut client = project.serve();
    let found = search(&mut client, "ADA KÖNIGSTRASSE");
    let text = "Ada lives on\nKönigstraße";
    let note = json!({ "id": id, "file": "MEMORY.md", "lines": [1, 2], "text": text });
    assert_eq!((&found["results"][0], &found["total"]), (&note, &json!(2)));
    let meeting = &search(&mut client, "会議はいつ")["results"][0];
    assert_eq!((&meeting["file"], &meeting["lines"]), (&json!("trips/Japan.md"), &json!([3, 3])));

    assert_eq!(client.call(GET, json!({ "id": id })).data()["notes"], json!([note]));
    assert_eq!(client.call(FORGET, json!({ "id": id })).data(), note);
    assert_eq!(project.read("memory/MEMORY.md"), "- Ada likes tea\n");
    let status = client.call(STATUS, json!({})).data();
    assert_eq!((&status["notes"], &status["files"]), (&json!(2), &json!(2)));
}

#[test]
fn the_next_search_sees_each_kind_of_outside_edit() {
    let project = memory("").with_file("memory/a/one.md", "apple");
    let mut client = project.serve();
    let mut files = |query| each(&search(&mut client, query)["results"], "file").join(" ");
    assert_eq!(files("apple"), "a/one.md");

    let path = project.path("memory/a/one.md");
    for word in ["lemon", "mango", "peach"] {
        fs::write(&path, word).unwrap();
        assert_eq!((files(word), files("apple")), ("a/one.md".into(), "".into()));
    }
    project.write("memory/a/b/two.md", "peach pie");
    assert_eq!(files("peach"), "a/one.md a/b/two.md");
    fs::remove_file(path).unwrap();
    fs::rename(project.path("memory/a"), project.path("memory/c")).unwrap();
    assert_eq!(files("peach"), "c/b/two.md");
}

#[test]
fn a_windows_file_keeps_its_form_and_an_edited_note_is_not_forgotten() {
    let project = memory("").with_file("memory/Memory.md", "\u{feff}- one\r\n- two");
    let mut client = project.serve();
    let notes = client.call(GET, json!({})).data()["notes"].take();
    assert_eq!(each(&notes, "text"), ["one", "two"]);

    project.write("memory/Memory.md", "\u{feff}- two\r\n- new\r\n- one, changed");
    assert_has!(client.call(FORGET, json!({ "id": notes[0]["id"] })).error(), "search again");
    client.call(FORGET, json!({ "id": notes[1]["id"] })).success();
    client.call(STORE, json!({ "content": "three\nlines" })).success();
    let expected = "\u{feff}- new\r\n- one, changed\r\n- three\r\n  lines\r\n";
    assert_eq!(project.read("memory/Memory.md"), expected);
    assert_eq!(project.files("memory").len(), 1);
}

#[test]
fn a_private_file_stays_private_through_a_store_and_a_forget() {
    let project = memory("").with_file("memory/MEMORY.md", "- the first note\n- two\n");
    let path = project.path("memory/MEMORY.md");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    let mode = || fs::metadata(&path).unwrap().permissions().mode() & 0o777;
    let mut client = project.serve();
    client.call(STORE, json!({ "content": "three" })).success();
    assert_eq!(mode(), 0o600);
    let id = search(&mut client, "first")["results"][0]["id"].take();
    client.call(FORGET, json!({ "id": id })).success();
    assert_eq!((mode(), &*project.read("memory/MEMORY.md")), (0o600, "- two\n- three\n"));
    assert_eq!(project.files("memory").len(), 1);
}

#[test]
fn a_daily_note_goes_to_the_day_that_it_is_in_the_zone() {
    // These are 25 hours apart, so they never share a date. POSIX counts hours westwards.
    for (zone, posix) in [("Pacific/Kiritimati", "AAA-14"), ("Pacific/Pago_Pago", "AAA+11")] {
        let today = || {
            Process::run(Command::new("date").env("TZ", posix).arg("+daily/%F.md"), b"").success()
        };
        let project = memory(&format!("zone = '{zone}'"));
        let before = today();
        let stored = project.call(STORE, json!({ "content": "Rain", "kind": "daily" })).json();
        let file = stored["file"].as_str().unwrap();
        assert_has!(before + &today(), file);
        assert_eq!(project.read(&format!("memory/{file}")), "- Rain\n");
        let days = ["today", "yesterday"].map(|day| project.call(GET, json!({ "file": day })));
        assert_has!(days.map(|day| day.success()).concat(), "Rain");
    }
    let wrong = memory("zone = 'Mars/Olympus'").call(STATUS, json!({})).failure();
    assert_has!(wrong, "`zone`", "Mars/Olympus");
}

#[test]
fn pinned_notes_reach_the_instructions_and_leave_them() {
    let project = memory("");
    let mut client = project.serve();
    client.call(STORE, json!({ "content": "Unpinned" })).success();
    let pinned = client.call(STORE, json!({ "content": "Answer in French", "kind": "pinned" }));
    eventually("the note is pinned", || instructions(&project).contains("- Answer in French"));
    assert_lacks!(instructions(&project), "Unpinned");

    client.call(FORGET, json!({ "id": pinned.data()["id"] })).success();
    eventually("the note is gone", || !instructions(&project).contains("French"));
}

#[test]
fn without_pinning_only_a_person_changes_the_pinned_notes() {
    let project = memory("pinning = false").with_file("memory/pinned.md", "- Be brief\n");
    let mut client = project.serve();
    let id = search(&mut client, "brief")["results"][0]["id"].take();
    assert_has!(client.call(FORGET, json!({ "id": id })).error(), "pinning = false");
    let stored = client.call(STORE, json!({ "content": "Ramble", "kind": "pinned" }));
    assert_has!(stored.error(), "pinning = false");
    assert_eq!(project.read("memory/pinned.md"), "- Be brief\n");
}

#[test]
fn bad_input_is_refused_with_its_cause_and_changes_nothing() {
    let project = memory("").with_file("memory/MEMORY.md", b"- caf\xe9\n");
    project.write("memory/fine.md", "diary");
    project.write("private.md", "dear diary");
    symlink("../private.md", project.path("memory/link.md")).unwrap();
    let (before, mut client) = (project.files("memory"), project.serve());
    for (tool, arguments, cause) in [
        (STORE, json!({ "content": " \n" }), "empty"),
        (STORE, json!({ "content": "a".repeat(20_000) }), "16 KiB"),
        (STORE, json!({ "content": "a\u{1b}[2J" }), "control characters"),
        (STORE, json!({ "content": "a" }), "MEMORY.md: it is not UTF-8"),
        (GET, json!({}), "not UTF-8"),
        (GET, json!({ "file": "../private.md" }), "no file"),
        (GET, json!({ "file": "link.md" }), "a link"),
        (FORGET, json!({ "id": "1" }), "not a note's id"),
    ] {
        assert_has!(client.call(tool, arguments).error(), cause);
    }
    let found = search(&mut client, "diary");
    assert_eq!(each(&found["results"], "file"), ["fine.md"]);
    assert_eq!(each(&found["skipped"], "file"), ["MEMORY.md", "link.md"]);
    assert_eq!(project.files("memory"), before);
}

#[test]
fn a_missing_or_read_only_root_is_named_with_the_fix() {
    assert_has!(bound("").call(STATUS, json!({})).failure(), "[bindings.Memory]", "/memory");
    let project = bound(&WRITABLE.replace("true", "false")).with_file("memory/a.md", "Kept");
    assert_has!(project.call(STORE, json!({ "content": "a" })).failure(), "write = true");
    let status = project.call(STATUS, json!({})).json();
    assert_eq!((&status["notes"], &status["writable"]), (&json!(1), &json!(false)));
}

#[test]
fn hosts_that_share_a_folder_lose_no_note_even_if_one_is_killed() {
    const EACH: usize = 20;
    let project = memory("");
    let text = |host: usize, n: usize| format!("{host} {n} {}", "x".repeat(5000));
    let mut hosts = [(); 3].map(|()| (project.serve(), Vec::new()));
    for n in 0..EACH {
        for (host, (client, calls)) in hosts.iter_mut().enumerate() {
            calls.push(client.begin(STORE, json!({ "content": text(host, n) })));
        }
    }
    let mut acknowledged = Vec::new();
    for (host, (mut client, calls)) in hosts.into_iter().enumerate() {
        // The first is killed with most of its calls still to do.
        for (n, call) in calls.into_iter().enumerate().take(if host == 0 { 3 } else { EACH }) {
            client.finish(call).success();
            acknowledged.push(format!("- {}", text(host, n)));
        }
    }
    let file = project.read("memory/MEMORY.md");
    assert!(file.lines().all(|line| line.ends_with(&"x".repeat(5000))), "a note is torn");
    for note in acknowledged {
        assert_eq!(file.lines().filter(|line| *line == note).count(), 1, "{}", &note[..8]);
    }
}
