//! Getting back in step, when the cause of a refusal or of a stuck call is not in the config.

use super::*;

#[test]
fn a_refused_edit_is_applied_once_its_root_or_its_secret_is_there() {
    let live = Front::Stdio.serve(&edition(1, ""));
    let root = "fs = [{ host = './far/away' }]\n";
    assert_has!(live.save("paddock.toml", edition(2, root)).unwrap_err(), "does not exist");
    live.project.write("far/away/a", "");
    assert_eq!(live.operator.post("/api/reload").status, 200);
    assert_eq!(live.operator.status("R")["description"], "Edition 2");

    let secret = edition(3, "secrets.KEY = { reveal = true }");
    assert_has!(live.save("paddock.toml", secret).unwrap_err(), "is not set");
    Process::run(&mut live.project.command(&["secret", "set", "KEY"]), b"a long value").success();
    eventually("it is applied", || live.operator.status("R")["description"] == "Edition 3");
}

#[test]
fn restarting_one_binding_after_a_rebuild_leaves_no_other_behind() {
    let config = binding("T", "./a.wasm", "") + &binding("U", "./a.wasm", "");
    let live = Front::Stdio.start(Project::new(&config).with_file("a.wasm", wasm::guest("rogue")));
    live.project.run(&["status"]).success();
    live.project.replace("a.wasm", wasm::guest("pool"));
    assert_eq!(live.operator.post("/api/services/T/restart").status, 200);
    eventually("U follows", || live.operator.status("U")["service"]["name"] == "PoolService");

    live.project.replace("a.wasm", "broken");
    assert_has!(live.project.run(&["restart", "T"]).failure(), "keeps the component that it had");
}

#[test]
fn a_call_on_a_removed_binding_can_be_stopped() {
    let mut live = Front::Stdio.serve(&binding("T", "talker", ""));
    let call =
        live.begin("TalkerService_T_ToSleepThenRead", json!({ "ms": HOUR_MS, "path": "/a" }));
    live.process().await_log("talker sleeping");
    live.edit("# nothing");
    assert_has!(live.project.run(&["stop", "T"]).success(), "was removed");
    assert_has!(live.finish(call).error(), "cancelled");
}

#[test]
fn a_suspended_host_keeps_no_order_from_the_others() {
    let project = Project::new(&rogue(""));
    let (suspended, healthy) = (project.serve(), project.serve_http());
    suspended.process.signal("STOP");
    let outcome = project.run(&["stop", "R"]);
    assert_eq!(outcome.code, Some(1));
    assert_has!(outcome.stderr, "1 of the hosts");
    assert_eq!(healthy.operator.status("R")["stopped"], true);
    suspended.process.signal("CONT");
}

#[test]
fn a_named_client_is_not_told_the_operators_paths() {
    let config = rogue("fs = [{ host = './hidden-root' }]\n[clients.ann]\nmethods = ['R.*']");
    let project = Project::new(&config);
    let host = project.serve_http();
    let error = |caller: &Caller| caller.call(COUNT, json!({})).problem(503, "unavailable");
    assert_has!(error(&host.operator), "hidden-root");
    assert_lacks!(error(&project.client(&host, "ann")), "hidden-root");
}
