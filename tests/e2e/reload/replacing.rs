//! What an edit replaces and what it keeps, and how clients learn of it.

use super::*;

both_fronts!(
    only_a_binding_whose_table_changed_is_replaced,
    clients_are_told_when_tools_come_change_and_go,
    a_rebuilt_component_replaces_its_bindings_and_an_equal_one_does_not,
    a_replaced_or_removed_upstream_leaves_no_process,
);

fn only_a_binding_whose_table_changed_is_replaced(front: Front) {
    let kept = binding("Kept", "rogue", "");
    let mut live = front.serve(&(kept.clone() + &edition(1, "")));
    let counts = |live: &mut Live| [COUNT, "RogueService_Kept_ToCount"].map(|it| live.ask(it));
    assert_eq!(counts(&mut live), ["1", "1"]);

    let reordered = format!("\u{feff}# A comment\n{}\n\n{kept}", edition(1, "  # Another"));
    live.edit(&reordered.replace('\n', "\r\n"));
    assert_eq!(counts(&mut live), ["2", "2"]);

    live.edit(&(edition(2, "") + &kept));
    assert_eq!(counts(&mut live), ["1", "3"]);
    live.process().await_log("[R] rogue stopping at count 2");

    live.edit(&format!("limits.queue = 7\n{}{kept}", edition(2, "")));
    assert_eq!(counts(&mut live), ["1", "1"], "a limit at the top is every binding's");
}

fn clients_are_told_when_tools_come_change_and_go(front: Front) {
    let puppet = |name, method| binding(name, "puppet", &format!("config.methods = ['{method}']"));
    let mut live = front.serve(&puppet("A", "ToGo"));
    assert_eq!(live.tool_names(), ["PuppetService_A_ToGo"]);
    for (config, tools) in [
        (puppet("A", "ToGo") + &puppet("B", "ToGo"), &["A_ToGo", "B_ToGo"][..]),
        (puppet("A", "ToGo") + &puppet("B", "ToStay"), &["A_ToGo", "B_ToStay"]),
        (puppet("B", "ToStay"), &["B_ToStay"]),
        (puppet("C", "ToStay"), &["C_ToStay"]),
        ("# No bindings".into(), &[]),
    ] {
        live.edit(&config);
        live.await_notice(TOOLS_CHANGED);
        let tools: Vec<_> = tools.iter().map(|it| format!("PuppetService_{it}")).collect();
        assert_eq!(live.tool_names(), tools);
    }
    live.call("PuppetService_A_ToGo", json!({})).refusal();
}

fn a_rebuilt_component_replaces_its_bindings_and_an_equal_one_does_not(front: Front) {
    let lazy = wasm::guest("lazy");
    let config = rogue("") + &binding("L", "./build/l.wasm", "");
    let mut live = front.start(Project::new(&config).with_file("build/l.wasm", &lazy));
    assert_eq!([live.ask("LazyService_L_ToCount"), live.ask(COUNT)], ["1", "1"]);
    live.tool_names();

    live.save("build/l.wasm", &lazy).unwrap();
    assert_eq!(live.ask("LazyService_L_ToCount"), "2");

    live.save("build/l.wasm", wasm::patched(lazy, "LazyService", "BusyService")).unwrap();
    live.await_notice(TOOLS_CHANGED);
    assert_eq!([live.ask("BusyService_L_ToCount"), live.ask(COUNT)], ["1", "2"]);
    live.call("LazyService_L_ToCount", json!({})).refusal();
}

fn a_replaced_or_removed_upstream_leaves_no_process(front: Front) {
    let project = Project::new("");
    let marks = ["first", "second"].map(|it| project.path(it).display().to_string());
    let config = |mark: &str| {
        bridge("M", "", &toml::launched_mock(&[], json!({ "stubborn": true }), &[mark]))
    };
    let mut live = front.start(project.with_file("paddock.toml", config(&marks[0])));
    let describe = |live: &mut Live| {
        live.call("McpService_M_ToCallTool", json!({ "name": "describe" })).data()
    };
    let first = describe(&mut live);
    live.edit(&(config(&marks[0]) + &rogue("")));
    assert_eq!(describe(&mut live), first, "another binding's edit keeps the connection");

    live.edit(&config(&marks[1]));
    assert_eq!(describe(&mut live)["args"], json!([marks[1]]));
    eventually("the first has ended", || processes_mentioning(&marks[0]) == 0);
    assert_ne!(processes_mentioning(&marks[1]), 0);
    live.edit(&rogue(""));
    eventually("the second has ended", || processes_mentioning(&marks[1]) == 0);
}

#[test]
fn a_client_of_either_generation_is_told_when_its_own_methods_change() {
    let config = |methods| format!("{}[clients.ann]\nmethods = {methods}", rogue(""));
    let project = Project::new(&config("['R.ToRelease']"));
    let host = project.serve_http();
    let clients = [OLD, MODERN].map({
        let ann = project.client(&host, "ann");
        move |revision| ann.mcp(revision)
    });
    assert_eq!(clients[0].tool_names(), ["RogueService_R_ToRelease"]);
    let streams = clients.each_ref().map(HttpClient::listen);
    assert_eq!(host.operator.ask(COUNT), "1");

    host.operator
        .reload_after(|| project.replace("paddock.toml", config("['R.ToCount']")))
        .unwrap();
    for (client, mut stream) in clients.iter().zip(streams) {
        stream.receive(|it| it["method"] == TOOLS_CHANGED);
        assert_eq!(client.tool_names(), [COUNT]);
    }
    assert_eq!(clients[0].ask(COUNT), "2");
}

#[test]
fn the_hosts_own_limits_and_names_follow_an_edit() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    let named = host.operator.with("host", "paddock.test");
    let padded = || host.operator.send("POST", "/api/tools/R.ToCount", " ".repeat(2000));
    assert_eq!([named.get("/api/client").status, padded().status], [403, 200]);
    let config = format!("limits.body = '1KiB'\nhttp.hosts = ['paddock.test']\n{}", rogue(""));
    host.operator.reload_after(|| project.replace("paddock.toml", config)).unwrap();
    assert_eq!([named.get("/api/client").status, padded().status], [200, 413]);
    assert_eq!(host.operator.ask(COUNT), "2");
}

#[test]
fn a_stopped_binding_stays_so_through_an_edit_and_starts_as_edited() {
    let mut live = Front::Stdio.serve(&binding("A", "probe", "config.label = 'old'"));
    live.tool_names();
    live.operator.post("/api/services/A/stop").expect(200);
    live.await_notice(TOOLS_CHANGED);
    live.edit(&binding("A", "probe", "config.label = 'new'"));
    assert!(live.tool_names().is_empty());

    live.operator.post("/api/services/A/start").expect(200);
    live.await_notice(TOOLS_CHANGED);
    let described = live.call("ProbeService_A_ToDescribeBinding", json!({})).data();
    assert_eq!(described["config"]["label"], "new");
}
