//! A component that is slow to load holds up nothing that takes a right away.

use super::*;

/// A host whose latest edit waits for a component that will never say what it is.
fn loading_for_ever() -> (Project, HttpHost, Caller) {
    let config = rogue("") + "[clients.ann]\nmethods = ['R.*']\n";
    let project = Project::new(&config);
    let host = project.serve_http();
    let ann = project.client(&host, "ann");
    let stuck = config + &binding("Stuck", "stuck", "limits.timeout = '1h'");
    // The other new binding is discovered by itself, which shows that the reload has begun.
    let mut events = host.operator.events();
    project.replace("paddock.toml", stuck + &binding("Echo", "echo", ""));
    events.receive(|it| it["binding"] == "Echo");
    (project, host, ann)
}

#[test]
fn a_slow_reload_does_not_hold_up_a_revocation() {
    let (project, _host, ann) = loading_for_ever();
    let events = ann.events();
    project.run(&["client", "revoke", "ann"]).success();
    events.rest();
}

#[test]
fn a_slow_reload_holds_up_neither_a_stop_nor_a_later_edit() {
    let (project, host, ann) = loading_for_ever();
    assert_eq!(ann.ask(COUNT), "1");
    project.run(&["stop", "R"]).success();
    project.replace("paddock.toml", rogue(""));
    eventually("she is shut out", || ann.get("/api/client").status == 401);
    assert_eq!(host.operator.status("R")["stopped"], true);
}

#[test]
fn a_stop_overtakes_a_slow_reload_that_another_command_is_waiting_for() {
    let (project, host, _) = loading_for_ever();
    let _waiting = host.operator.begin("POST", "/api/reload", "");
    project.run(&["client", "revoke", "ann"]).success();
    project.run(&["stop", "R"]).success();
}

#[test]
fn a_stop_does_not_wait_for_another_bindings_rebuilt_component() {
    let config = rogue("") + &binding("Built", "./built.wasm", "limits.timeout = '1h'");
    let mut live =
        Front::Stdio.start(Project::new(&config).with_file("built.wasm", wasm::guest("lazy")));
    assert_eq!(live.ask("LazyService_Built_ToCount"), "1");
    live.project.replace("built.wasm", wasm::guest("stuck"));
    live.project.run(&["stop", "R"]).success();
    assert_eq!(live.ask("LazyService_Built_ToCount"), "2");
}
