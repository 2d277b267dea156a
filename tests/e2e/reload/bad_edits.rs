//! An edit that would not work leaves everything running, and its fix is taken up.

use super::*;

both_fronts!(a_bad_edit_changes_nothing_and_is_reported_until_it_is_fixed);

fn puppet(name: &str, method: &str) -> String {
    binding(name, "puppet", &format!("config.methods = ['{method}']"))
}

/// `R` has counted to `count`, and is still the instance that did.
#[track_caller]
fn assert_refused(live: &mut Live, verdict: Result<(), String>, words: &str, count: usize) {
    let error = verdict.expect_err(words);
    assert_has!(error, words);
    live.process().await_log(words);
    assert_eq!(live.operator.get("/api/services").json()["reload_error"], error);
    assert_eq!(live.operator.metric("paddock_reload_failed"), Some(1.0));
    assert_eq!(live.operator.post("/api/reload").problem(400, "invalid"), error);
    assert_eq!(live.ask(COUNT), (count + 1).to_string());
}

#[track_caller]
fn assert_no_complaint(live: &Live) {
    assert_eq!(live.operator.get("/api/services").json()["reload_error"], Value::Null);
    assert_eq!(live.operator.metric("paddock_reload_failed"), Some(0.0));
}

fn a_bad_edit_changes_nothing_and_is_reported_until_it_is_fixed(front: Front) {
    let good = edition(1, "") + &puppet("A", "ToB_ToC");
    let mut live = front.serve(&good);
    let tools = live.tool_names();
    // Each also has a sound change, which must not be applied either.
    let with = |lines: &str| edition(2, lines) + &puppet("A", "ToB_ToC");
    let edits = [
        (with("[oops"), "paddock.toml:4"),
        (with("colour = 'red'"), "colour"),
        (with("config.stop = 7"), "`config` is wrong"),
        (with(&binding("New", "./absent.wasm", "")), "absent.wasm does not exist"),
        (with("fs = [{ host = '.', guest = '/r', write = true }]"), "bindings.R"),
        (with("fs = [{ host = './no-folder', guest = '/r' }]"), "no-folder"),
        (with("secrets.TOKEN = { env = 'UNSET', reveal = true }"), "UNSET"),
        (with(&upstream("R", "up", "command = 'no-such-program'")), "no-such-program"),
        (with(&puppet("A_ToB", "ToC")), "PuppetService_A_ToB_ToC"),
        (format!("id = 'another'\n{}", with("")), "`id` changed"),
    ];
    for (count, (config, words)) in edits.iter().enumerate() {
        let verdict = live.save("paddock.toml", config);
        assert_refused(&mut live, verdict, words, count);
        assert_eq!(live.tool_names(), tools);
    }

    live.edit(&good);
    assert_no_complaint(&live);
    assert_eq!(live.ask(COUNT), (edits.len() + 1).to_string());
    live.edit(&with(""));
    assert_eq!(live.ask(COUNT), "1");
}

#[test]
fn a_deleted_config_changes_nothing() {
    let mut live = Front::Stdio.serve(&edition(1, ""));
    let delete = || std::fs::remove_file(live.project.path("paddock.toml")).unwrap();
    let verdict = live.operator.reload_after(delete);
    assert_refused(&mut live, verdict, "paddock.toml", 0);
    assert_eq!(live.project.call(COUNT, json!({})).success(), "2");
    live.edit(&edition(2, ""));
    assert_eq!(live.ask(COUNT), "1");
}

#[test]
fn an_emptied_config_changes_nothing() {
    let mut live = Front::Stdio.serve(&rogue(""));
    let verdict = live.save("paddock.toml", "");
    assert_refused(&mut live, verdict, "empty", 0);
    live.edit(&rogue(""));
    assert_eq!(live.ask(COUNT), "2");
}

#[test]
fn two_new_bindings_may_not_collide_with_each_other() {
    let mut live = Front::Stdio.serve(&rogue(""));
    let rivals = puppet("A", "ToB_ToC") + &puppet("A_ToB", "ToC");
    let verdict = live.save("paddock.toml", rogue("") + &rivals);
    assert_refused(&mut live, verdict, "PuppetService_A_ToB_ToC", 0);
}

#[test]
fn a_new_binding_may_not_be_one_that_an_old_root_could_change() {
    let config = rogue("fs = [{ host = './root', guest = '/r', write = true }]");
    let project = Project::new(&config).with_file("root/e.wasm", wasm::guest("echo"));
    let mut live = Front::Stdio.start(project);
    live.tool_names();
    let verdict = live.save("paddock.toml", config + &binding("E", "./root/e.wasm", ""));
    assert_refused(&mut live, verdict, "the component of E", 0);
}

#[test]
fn a_broken_build_keeps_the_old_component_and_does_not_hold_up_an_edit() {
    let (config, sound) = (|more| binding("R", "./r.wasm", more), wasm::guest("rogue"));
    let latch = Latch::listen();
    let grant = latch.grant();
    let mut live = Front::Stdio.start(Project::new(&config(&grant)).with_file("r.wasm", &sound));
    live.call("RogueService_R_ToConnect", latch.arguments()).success();
    let verdict = live.save("r.wasm", &sound[..sound.len() / 2]);
    assert_refused(&mut live, verdict, "is damaged", 0);

    assert_has!(live.save("paddock.toml", config("")).unwrap_err(), "keeps the component");
    assert_has!(live.call("RogueService_R_ToConnect", latch.arguments()).error(), "tcp = [");
    assert_eq!(live.ask(COUNT), "1");
    live.save("r.wasm", sound).unwrap();
    assert_no_complaint(&live);
    assert_eq!(live.ask(COUNT), "2");
}

#[test]
fn a_refused_edit_is_taken_up_once_its_component_is_built() {
    let mut live = Front::Stdio.serve(&rogue(""));
    live.save("paddock.toml", rogue("") + &binding("L", "./build/l.wasm", "")).unwrap_err();
    live.save("build/l.wasm", wasm::guest("lazy")).unwrap();
    assert_eq!(live.ask("LazyService_L_ToCount"), "1");
}

#[test]
fn a_binding_that_failed_from_the_start_holds_up_no_edit_and_recovers() {
    let config = |number, lines| edition(number, "") + &binding("A", "./a.wasm", lines);
    let mut live = Front::Stdio.serve(&config(1, "config.lable = 'x'"));
    assert_eq!(live.ask(COUNT), "1");
    live.tool_names();
    live.edit(&config(2, "config.lable = 'x'"));
    assert_eq!(live.ask(COUNT), "1");
    assert_has!(live.operator.status("A")["error"], "does not exist");

    live.save("a.wasm", wasm::guest("probe")).unwrap();
    assert_has!(live.operator.status("A")["error"], "lable");
    live.edit(&config(2, "config.fail = 'not yet'"));
    assert_has!(live.call("ProbeService_A_ToCount", json!({})).error(), "not yet");
    live.edit(&config(2, ""));
    assert_eq!([live.ask("ProbeService_A_ToCount"), live.ask(COUNT)], ["1", "2"]);
    assert_eq!(live.operator.status("A")["error"], Value::Null);
}
