//! Keys and values: scans, batches, bounds and the quota.

use super::*;

const MIB: usize = 1 << 20;

fn serve(more: &str) -> (Project, HttpHost) {
    let project = project(&keeper("A", more));
    let host = project.serve_http();
    (project, host)
}

fn fill(prefix: &str, count: usize, bytes: usize) -> Value {
    json!({ "prefix": prefix, "count": count, "bytes": bytes })
}

#[test]
fn each_binding_and_each_config_has_its_own_data_and_timers() {
    let config = keeper("A", "") + &keeper("B", "");
    let (first, second) = (project(&config), project(&config));
    let second = second.with_variable("PADDOCK_HOME", first.path("home"));
    let host = first.serve_http();
    host.put("A", "horse", "bay");
    host.set_timer("A", "feed", after(HOUR_MS), json!({}));
    assert_eq!([host.entries("B"), host.timers("B")], [json!({}), json!([])]);
    assert_eq!([second.entries("A"), second.timers("A")], [json!({}), json!([])]);

    host.put("B", "horse", "grey");
    assert_eq!(host.answer("B.ToCancelTimer", json!({ "name": "feed" })), false);
    assert_eq!(host.entries("A"), json!({ "horse": "bay" }));
    assert_eq!(each(&host.timers("A"), "name"), ["feed"]);
}

#[test]
fn data_outlasts_a_trap_a_session_the_host_and_a_new_name() {
    let (project, host) = serve("lifetime = 'session'");
    host.operator.in_session("first").put("A", "horse", "bay");
    refusal(&host, "A.ToPanic", json!({}), "crashed");
    assert_eq!(host.entries("A"), json!({ "horse": "bay" }));
    host.close();
    project.write("paddock.toml", keeper("Renamed", "key = 'a'"));
    assert_eq!(project.entries("Renamed"), json!({ "horse": "bay" }));
}

#[test]
fn scans_follow_the_bytes_of_any_keys_under_any_prefix_in_pages() {
    let odd = ["\0", "%", "_", "*", "[", "'", "/", "A", "a", "\u{7f}", "é", "e\u{301}", "馬"];
    let edges = ["\u{d7ff}", "\u{e000}", "\u{ffff}", "🐎", "\u{10ffff}", "1", "01", "1.0"];
    let prefixes = [&odd[..], &edges].concat();
    let endings = ["", "\0", "b", "\u{10ffff}", "\u{10ffff}z"];
    let mut keys: Vec<_> =
        prefixes.iter().flat_map(|it| endings.map(|end| format!("{it}{end}"))).collect();
    let (_project, host) = serve("");
    host.answer(
        "A.ToCommit",
        json!({ "changes": Value::from_iter(keys.iter().map(|it| json!([it, ""]))) }),
    );
    keys.sort();
    keys.dedup();

    for prefix in prefixes.into_iter().chain(["", "absent", "a\u{10ffff}"]) {
        for reverse in [false, true] {
            let mut found: Vec<String> = Vec::new();
            loop {
                let page = json!({ "prefix": prefix, "after": found.last(), "limit": 4, "reverse": reverse });
                let page: Vec<String> =
                    serde_json::from_value(host.answer("A.ToScan", page)).unwrap();
                assert!(page.len() <= 4 && found.len() <= keys.len());
                if page.is_empty() {
                    break;
                }
                found.extend(page);
            }
            if reverse {
                found.reverse();
            }
            let expected = Vec::from_iter(keys.iter().filter(|it| it.starts_with(prefix)).cloned());
            assert_eq!(found, expected, "{prefix:?}, reverse: {reverse}");
        }
    }
}

#[test]
fn a_scan_may_start_from_a_key_that_is_absent_or_outside_its_prefix() {
    let (_project, host) = serve("");
    ["a", "b", "b1", "b3", "c"].iter().for_each(|key| host.put("A", key, ""));
    for (after, forward, backward) in [
        ("", json!(["b", "b1", "b3"]), json!([])),
        ("b", json!(["b1", "b3"]), json!([])),
        ("b2", json!(["b3"]), json!(["b1", "b"])),
        ("z", json!([]), json!(["b3", "b1", "b"])),
    ] {
        let scan = |reverse| json!({ "prefix": "b", "after": after, "reverse": reverse });
        assert_eq!([false, true].map(|it| host.answer("A.ToScan", scan(it))), [forward, backward]);
    }
}

#[test]
fn a_page_ends_at_a_thousand_entries_or_four_mebibytes() {
    let (_project, host) = serve("");
    host.answer("A.ToFill", fill("many/", 1500, 1));
    host.answer("A.ToFill", fill("large/", 3, 3 * MIB));
    let page = |prefix: &str, limit: u32| {
        host.answer("A.ToScan", json!({ "prefix": prefix, "limit": limit }))
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!([page("many/", u32::MAX), page("large/", 10), page("many/", 0)], [1000, 2, 0]);
    let all = host.answer("A.ToList", json!({ "prefix": "many/" }));
    assert_eq!(all.as_object().unwrap().len(), 1500);
}

#[test]
fn a_batch_is_made_in_order_and_only_if_all_is_as_expected() {
    let (_project, host) = serve("");
    host.put("A", "empty", "");
    host.put("A", "full", "1");
    let changes = json!([["x", "1"], ["x", null], ["y", null], ["y", "2"], ["full", null]]);
    let commit =
        |expected| host.answer("A.ToCommit", json!({ "expected": expected, "changes": changes }));
    for wrong in [json!(["empty", null]), json!(["absent", ""]), json!(["full", "2"])] {
        assert_eq!(commit(json!([["full", "1"], wrong])), false);
        assert_eq!(host.entries("A"), json!({ "empty": "", "full": "1" }));
    }
    assert_eq!(commit(json!([["empty", ""], ["absent", null], ["full", "1"]])), true);
    assert_eq!(host.entries("A"), json!({ "empty": "", "y": "2" }));
    assert_eq!(
        ["empty", "x"].map(|key| host.answer("A.ToGet", json!({ "key": key }))),
        [json!(""), json!(null)]
    );
}

#[test]
fn two_processes_that_swap_one_value_lose_no_change() {
    let project = project(&warden("A", ""));
    let hosts = [project.serve_http(), project.serve_http()];
    let begin = |host: &HttpHost| {
        host.operator.begin_call("A.ToIncrement", json!({ "key": "n", "times": 25 }))
    };
    let calls: Vec<_> = hosts.iter().chain(&hosts).map(begin).collect();
    calls.into_iter().for_each(|mut call| drop(call.response().expect(200)));
    assert_eq!(hosts.each_ref().map(|it| it.entries("A")), [(); 2].map(|()| json!({ "n": "100" })));
}

#[test]
fn what_is_too_large_is_refused_with_the_rest_of_its_batch() {
    let (_project, host) = serve("limits.store = '1GiB'");
    for key in [String::new(), "é".repeat(512) + "x"] {
        let changes = json!({ "changes": [["fine", ""], [key, ""]] });
        assert_has!(refusal(&host, "A.ToCommit", changes, "invalid"), "key");
    }
    assert_has!(refusal(&host, "A.ToFill", fill("a", 1, 16 * MIB + 1), "invalid"), "16");
    assert_has!(refusal(&host, "A.ToFill", fill("a", 10_001, 0), "invalid"), "10");
    assert_has!(refusal(&host, "A.ToFill", fill("a", 5, 13 * MIB), "invalid"), "64");
    assert_eq!(host.entries("A"), json!({}));

    host.put("A", &"é".repeat(512), "");
    host.answer("A.ToFill", fill("many", 10_000, 0));
    host.answer("A.ToFill", fill("large", 1, 16 * MIB));
    assert_eq!(host.answer("A.ToWeigh", json!({ "key": "large00000" })), 16 * MIB);
}

#[test]
fn the_quota_refuses_growth_and_counts_timers_and_what_is_freed() {
    let (_project, host) = serve("limits.store = '100KiB'");
    // Writing over a value frees it.
    (0..3).for_each(|_| drop(host.answer("A.ToFill", fill("a", 1, 70_000))));
    assert_has!(refusal(&host, "A.ToFill", fill("b", 4, 10_000), "failed"), "limits.store");
    assert_eq!(host.answer("A.ToScan", json!({ "prefix": "" })), json!(["a00000"]));
    let timer = json!({ "name": "t", "when": after(HOUR_MS), "plan": "x".repeat(60_000) });
    assert_has!(refusal(&host, "A.ToSetTimer", timer.clone(), "failed"), "limits.store");

    host.answer("A.ToCommit", json!({ "changes": [["a00000", null]] }));
    host.answer("A.ToSetTimer", timer);
    refusal(&host, "A.ToFill", fill("a", 1, 70_000), "failed");
    host.answer("A.ToCancelTimer", json!({ "name": "t" }));
    host.answer("A.ToFill", fill("a", 1, 70_000));
}

#[test]
fn data_over_a_lowered_quota_can_be_read_and_shrunk() {
    let (project, host) = serve("");
    host.answer("A.ToFill", fill("a", 3, 100_000));
    edit(&project, &host, &keeper("A", "limits.store = '64KiB'"));
    refusal(&host, "A.ToFill", fill("b", 1, 1), "failed");
    host.answer("A.ToFill", fill("a", 1, 90_000));
    host.answer("A.ToCommit", json!({ "changes": [["a00001", null]] }));
    assert_eq!(host.answer("A.ToWeigh", json!({ "key": "a00002" })), 100_000);
}
