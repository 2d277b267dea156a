//! Whose data it is when a binding's component changes: `data adopt`, and `update --undo`.

use std::fs;

use super::*;

fn component(name: &str) -> Vec<u8> {
    fs::read(paths::guest(name)).unwrap()
}

fn logged_in(registry: &Registry, config: &str) -> Project {
    project(config).with_file("user/.docker/config.json", registry.docker_config().to_string())
}

/// Unlike [`Registry::publish`], this does not compile the guest afresh.
fn publish(registry: &Registry, name: &str, guest: &str) -> String {
    let author = logged_in(registry, "").with_file("build/service.wasm", component(guest));
    author.run_bare(&["publish", &registry.reference(name)]).success();
    registry.reference(name)
}

fn bound_to(file: &str) -> String {
    binding("A", file, "") + &keeper("Witness", "")
}

/// `A` is `./ours.wasm`, beside a `./theirs.wasm` with the very same bytes.
fn with_two_files() -> Project {
    let project = project(&bound_to("./ours.wasm"));
    project
        .with_file("ours.wasm", component("keeper"))
        .with_file("theirs.wasm", component("keeper"))
}

#[test]
fn a_component_from_another_source_gets_nothing_until_the_operator_agrees() {
    let project = with_two_files();
    project.put("A", "horse", "bay");
    project.set_timer("A", "feed", after(0), json!({ "hold": "horse" }));
    project.write("paddock.toml", bound_to("./theirs.wasm"));
    let check = project.run(&["check"]);
    assert_has!(check.stdout + &check.stderr, "ours.wasm", "paddock data adopt A");

    let host = project.serve_http();
    assert_has!(host.operator.status("A")["warnings"], "paddock data adopt A");
    for (method, arguments) in [
        ("A.ToGet", json!({ "key": "horse" })),
        ("A.ToScan", json!({ "prefix": "" })),
        ("A.ToCommit", json!({ "changes": [["horse", null]] })),
        ("A.ToListTimers", json!({})),
        ("A.ToCancelTimer", json!({ "name": "feed" })),
        ("A.ToSetTimer", json!({ "name": "feed", "when": after(HOUR_MS) })),
    ] {
        assert_has!(refusal(&host, method, arguments, "denied"), "paddock data adopt A");
    }
    host.set_timer("Witness", "wait", after(500), json!({}));
    host.all_wake_ups("Witness");

    project.run(&["data", "adopt", "A"]).success();
    assert_eq!(host.answer("A.ToGet", json!({ "key": "horse" })), "bay");
    assert_eq!(column(&host.all_wake_ups("A"), "attempt"), json!([1]));
    assert_lacks!(host.operator.status("A")["warnings"], "adopt");
}

#[test]
fn the_same_holds_in_a_running_host_and_going_back_needs_no_consent() {
    let project = with_two_files();
    let host = project.serve_http();
    host.put("A", "horse", "bay");
    edit(&project, &host, &bound_to("./theirs.wasm"));
    refusal(&host, "A.ToGet", json!({ "key": "horse" }), "denied");
    edit(&project, &host, &bound_to("./ours.wasm"));
    assert_eq!(host.entries("A"), json!({ "horse": "bay" }));
}

#[test]
fn an_empty_store_passes_to_another_source() {
    let project = with_two_files();
    project.put("A", "horse", "bay");
    project.answer("A.ToCommit", json!({ "changes": [["horse", null]] }));
    project.write("paddock.toml", bound_to("./theirs.wasm"));
    project.put("A", "horse", "grey");
    project.write("paddock.toml", bound_to("./ours.wasm"));
    assert_has!(project.call("A.ToGet", json!({ "key": "horse" })).failure(), "adopt");
}

#[test]
fn a_file_is_the_same_source_when_it_is_rebuilt_respelled_or_moved_with_its_config() {
    let config = |file| format!("id = 'abc123'\n{}", binding("A", file, ""));
    let first = project(&config("./ours.wasm")).with_file("ours.wasm", component("keeper"));
    first.put("A", "horse", "bay");
    let moved = project(&config("././ours.wasm")).with_file("ours.wasm", component("warden"));
    let moved = moved.with_variable("PADDOCK_HOME", first.path("home"));
    assert_eq!(moved.entries("A"), json!({ "horse": "bay" }));
}

#[test]
fn an_update_can_be_undone_with_its_data_and_another_tag_is_the_same_source() {
    let registry = Registry::start();
    let reference = publish(&registry, "team/keeper:stable", "keeper");
    let project = logged_in(&registry, &binding("A", &reference, ""));
    project.put("A", "horse", "bay");
    project.set_timer("A", "feed", after(HOUR_MS), json!({}));
    let (lock, timers) = (project.read("paddock.lock"), project.timers("A"));
    project.run(&["update", "--undo", "A"]).failure();

    publish(&registry, "team/keeper:stable", "warden");
    project.run(&["update", "--yes"]).success();
    assert_has!(project.run(&["tools"]).success(), "WardenService");
    assert_eq!(project.entries("A"), json!({ "horse": "bay" }));
    project.put("A", "horse", "grey");
    project.answer("A.ToCancelTimer", json!({ "name": "feed" }));

    // Neither a damaged lock nor another tag's copy changes anything.
    let moved = project.read("paddock.lock");
    project.write("paddock.lock", "<<<<<<<");
    project.run(&["update", "--undo", "A"]).failure();
    project.write("paddock.lock", moved);
    project.write("paddock.toml", binding("A", &registry.reference("team/keeper:other"), ""));
    assert_has!(project.run(&["update", "--undo", "A"]).failure(), "no update to undo");
    project.write("paddock.toml", binding("A", &reference, ""));
    assert_eq!(project.entries("A"), json!({ "horse": "grey" }));

    let undone = project.run(&["update", "--undo", "A"]);
    let said = undone.success() + &undone.stderr;
    assert_eq!(project.read("paddock.lock"), lock);
    assert_eq!([project.entries("A"), project.timers("A")], [json!({ "horse": "bay" }), timers]);
    let kept = said
        .split([' ', '`', '\n'])
        .map(|it| it.trim_end_matches(['.', ',']))
        .find(|it| it.ends_with(".jsonl"));
    project.run(&["data", "import", "A", kept.expect(&said), "--replace"]).success();

    let tagged = publish(&registry, "team/keeper:next", "warden");
    project.write("paddock.toml", binding("A", &tagged, ""));
    assert_eq!(project.entries("A"), json!({ "horse": "grey" }));
    let renamed = publish(&registry, "rival/keeper:next", "warden");
    project.write("paddock.toml", binding("A", &renamed, ""));
    assert_has!(project.call("A.ToGet", json!({ "key": "horse" })).failure(), "adopt");
}

#[test]
fn a_running_host_follows_an_update_and_its_undoing() {
    let registry = Registry::start();
    let reference = publish(&registry, "keeper", "keeper");
    let project =
        logged_in(&registry, &(binding("A", &reference, "") + &binding("Idle", &reference, "")));
    let host = project.serve_http();
    host.put("A", "horse", "bay");
    publish(&registry, "keeper", "warden");
    project.run(&["update", "--yes"]).success();
    eventually("it is updated", || host.operator.get("/api/tools").text().contains("Warden"));
    host.put("A", "horse", "grey");
    host.operator.post("/api/services/Idle/stop").expect(200);

    project.run(&["update", "--undo", "A"]).success();
    assert_eq!(host.answer("KeeperService_A_ToGet", json!({ "key": "horse" })), "bay");
    assert_has!(refusal(&host, "Idle.ToCount", json!({}), "unavailable"), "stopped");
}
