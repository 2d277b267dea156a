//! `paddock data`: listing, exporting, importing and clearing.

use super::*;

/// `A` has text, bytes and both kinds of timer. `B` has nothing.
fn stocked() -> Project {
    let project = project(&(keeper("A", "") + &keeper("B", "")));
    let host = project.serve_http();
    host.put(
        "A",
        "馬\n\"\0",
        "line\r\nbreak\u{feff}\u{1b}[2J\u{7f}\u{9b}\u{202e}\u{2028}\u{e0041}",
    );
    host.put("A", "empty", "");
    host.answer("A.ToFill", json!({ "prefix": "bytes", "count": 1, "bytes": 300 }));
    host.set_timer("A", "once", after(HOUR_MS), json!({ "horse": "bay" }));
    host.set_timer("A", "leap", json!({ "cron": ["0 0 29 2 *", "Europe/Berlin"] }), json!(null));
    host.close();
    project
}

fn contents(project: &Project, binding: &str) -> [Value; 2] {
    [project.entries(binding), project.timers(binding)]
}

fn export(project: &Project, binding: &str) -> String {
    project.run(&["data", "export", binding]).success() + "\n"
}

fn import(project: &Project, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    Process::run(project.command(&["data", "import", "B", "-"]).args(arguments), input.as_ref())
}

#[test]
fn an_export_is_imported_whole_however_it_was_saved() {
    let project = stocked();
    project.run(&["data", "export", "A", "a.jsonl"]).success();
    let exported = export(&project, "A");
    assert_eq!(project.read("a.jsonl"), exported);
    assert_lacks!(exported, '\u{1b}', '\u{9b}');
    project.run(&["data", "import", "B", "a.jsonl"]).success();
    assert_eq!(contents(&project, "B"), contents(&project, "A"));
    assert_eq!(project.answer("B.ToWeigh", json!({ "key": "bytes00000" })), 300);

    let imported = export(&project, "B");
    for saved in [
        format!("\u{feff}{}", exported.replace('\n', "\r\n\r\n")),
        format!("\n{}", exported.trim_end()),
    ] {
        project.run(&["data", "clear", "B", "--yes"]).success();
        import(&project, &[], saved).success();
        assert_eq!(export(&project, "B"), imported);
    }
}

#[test]
fn an_import_overwrites_only_when_told_to_and_then_replaces_all() {
    let project = stocked();
    project.put("B", "horse", "grey");
    assert_has!(import(&project, &[], export(&project, "A")).failure(), "--replace");
    assert_eq!(project.entries("B"), json!({ "horse": "grey" }));
    import(&project, &["--replace"], export(&project, "A")).success();
    assert_eq!(contents(&project, "B"), contents(&project, "A"));
}

#[test]
fn a_wrong_file_is_refused_with_its_line_and_changes_nothing() {
    let project = stocked();
    project.put("B", "horse", "grey");
    let exported = export(&project, "A");
    let line_of = |text: &str| exported.lines().position(|it| it.contains(text)).unwrap() + 1;
    let next = exported.lines().count() + 1;
    for (input, line) in [
        (format!("{exported}not JSON\n").into_bytes(), next),
        (format!("{exported}\n{{\"colour\": 1}}\n").into_bytes(), next + 1),
        ([exported.as_bytes(), b"\xff\n"].concat(), next),
        (exported[..exported.len() - 5].into(), next - 1),
        (exported.replace("Europe/Berlin", "Mars/Olympus").into_bytes(), line_of("Berlin")),
        (exported.replace("\"empty\"", "\"\"").into_bytes(), line_of("empty")),
    ] {
        assert_has!(import(&project, &["--replace"], input).failure(), format!("line {line}"));
    }
    assert_has!(
        project.run(&["data", "import", "B", "absent.jsonl", "--replace"]).failure(),
        "absent.jsonl"
    );
    let cut = &exported[..=exported.trim_end().rfind('\n').unwrap()];
    assert_has!(import(&project, &["--replace"], cut).failure(), "4 of its 5 records");
    import(&project, &["--replace"], "").failure();
    assert_eq!(contents(&project, "B"), [json!({ "horse": "grey" }), json!([])]);
}

#[test]
fn an_import_keeps_to_the_limits() {
    let project =
        project(&(keeper("A", "") + &keeper("B", "limits = { store = '64KiB', timers = 1 }")));
    for name in ["first", "second"] {
        project.set_timer("A", name, after(HOUR_MS), json!({}));
    }
    assert_has!(import(&project, &[], export(&project, "A")).failure(), "limits.timers");
    project.answer("A.ToCancelTimer", json!({ "name": "second" }));
    project.answer("A.ToFill", json!({ "prefix": "a", "count": 10, "bytes": 10_000 }));
    assert_has!(import(&project, &[], export(&project, "A")).failure(), "limits.store");
    assert_eq!(project.entries("B"), json!({}));
}

#[test]
fn clearing_needs_consent_and_leaves_other_bindings_alone() {
    let project = stocked();
    project.put("B", "horse", "grey");
    assert_has!(project.run(&["data", "clear", "A"]).misuse(), "--yes");
    assert_has!(project.entries("A"), "empty");
    project.run(&["data", "clear", "A", "--yes"]).success();
    assert_eq!(contents(&project, "A"), [json!({}), json!([])]);
    assert_eq!(project.entries("B"), json!({ "horse": "grey" }));
}

#[test]
fn a_running_host_sees_what_is_imported_and_cleared() {
    let project = project(&(keeper("A", "") + &keeper("B", "")));
    project.set_timer("A", "feed", after(0), json!({}));
    let exported = export(&project, "A");
    let host = project.serve_http();
    host.put("B", "horse", "grey");
    import(&project, &["--replace"], exported).success();
    assert_eq!(each(&host.all_wake_ups("B"), "name"), ["feed"]);
    project.run(&["data", "clear", "B", "--yes"]).success();
    host.put("B", "pony", "dun");
    assert_eq!(
        [host.entries("B"), project.entries("B")],
        [(); 2].map(|()| json!({ "pony": "dun" }))
    );
}

#[test]
fn a_removed_bindings_data_is_kept_listed_and_reached_by_its_key() {
    let project = stocked();
    let (config, exported) = (project.read("paddock.toml"), export(&project, "A"));
    let listed = || {
        let list = project.run(&["data", "list", "--json"]).json();
        list.as_array().unwrap().iter().find(|it| it["key"] == "a").expect("it is listed").clone()
    };
    let row = listed();
    assert_eq!(json!([row["binding"], row["entries"], row["timers"]]), json!(["A", 3, 2]));
    assert!(number(&row["bytes"]) > 300);
    assert_has!(row["source"], "keeper.wasm");

    project.write("paddock.toml", keeper("B", ""));
    assert_eq!(listed()["binding"], json!(null));
    assert_has!(project.run(&["data", "list"]).success(), "keeper.wasm");
    assert_eq!(export(&project, "a").lines().count(), exported.lines().count());
    for unknown in ["Absent", "../bindings/a"] {
        assert_has!(project.run(&["data", "export", unknown]).misuse(), unknown);
    }
    project.write("paddock.toml", config);
    assert_eq!(export(&project, "A"), exported);
}
