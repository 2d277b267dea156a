//! What a binding cannot see of the host, or of another binding of its component.

use super::*;

#[test]
fn a_binding_without_grants_sees_no_environment_files_network_or_upstreams() {
    let server = TcpServer::start();
    let project = probe("").with_variable("HOST_SECRET", "hunter2");
    let mut client = project.serve();
    assert_eq!(attempt(&mut client, "ToGetEnvironment", json!({})).data(), json!({}));
    for path in [json!("paddock.toml"), json!(project.path("paddock.toml"))] {
        read(&mut client, path).error();
    }
    attempt(&mut client, "ToListFolder", json!({ "path": "." })).error();
    assert_denied(&fetch(&mut client, &format!("http://127.0.0.1:{}", server.port)));
    assert_denied(&connect(&mut client, "127.0.0.1", server.port));
    assert_denied(&attempt(&mut client, "ToLookUp", json!({ "name": "localhost" })));
    let call = json!({ "upstream": "server", "tool": "echo" });
    assert_denied(&attempt(&mut client, "ToCallUpstream", call));
    assert_eq!(server.connections(), 0);
}

#[test]
fn a_guest_sees_exactly_the_variables_of_its_binding() {
    let project = probe("env = { FEED = 'oats', PLAIN = '$HOME' }").with_variable("FEED", "hay");
    let seen = attempt(&mut project.serve(), "ToGetEnvironment", json!({})).data();
    assert_eq!(seen, json!({ "FEED": "oats", "PLAIN": "$HOME" }));
}

/// Probes `A` and `B`, each with grants of its own, which `grants` writes.
fn pair(grants: impl Fn(&str, usize) -> String) -> Project {
    let each = ["A", "B"].into_iter().enumerate();
    Project::new(&each.map(|(n, it)| binding(it, "probe", &grants(it, n))).collect::<String>())
}

#[test]
fn two_bindings_cannot_reach_each_others_files() {
    let project = pair(|name, _| format!("fs = [{{ host = '{name}', guest = '/data' }}]"))
        .with_file("A/owner", "A")
        .with_file("B/owner", "B");
    let mut client = project.serve();
    for (own, other) in [("A", "B"), ("B", "A")] {
        let tool = format!("ProbeService_{own}_ToReadFile");
        let mut read = |path: Value| client.call(&tool, json!({ "path": path }));
        assert_eq!(read(json!("/data/owner")).text(), own);
        read(json!(format!("/data/../{other}/owner"))).error();
        read(json!(project.path(other).join("owner"))).error();
    }
}

#[test]
fn two_bindings_cannot_reach_each_others_hosts() {
    let servers = [Server::web(json!({})), Server::web(json!({}))];
    let project = pair(|_, n| format!("http = ['{}']", servers[n].url("")));
    let mut client = project.serve();
    for (name, own, other) in [("A", 0, 1), ("B", 1, 0)] {
        let url = |n: usize| json!({ "url": servers[n].url(&format!("/{name}")) });
        let tool = format!("ProbeService_{name}_ToFetch");
        client.call(&tool, url(own)).success();
        assert_has!(client.call(&tool, url(other)).error(), format!("binding {name} was denied"));
    }
    assert_eq!(servers.map(|server| server.events()), [["GET /A"], ["GET /B"]]);
}

#[test]
fn two_bindings_cannot_reach_each_others_upstreams() {
    let project = pair(|name, _| {
        let lines = mock(json!({ "label": name }));
        upstream(name, "common", &lines) + &upstream(name, &format!("only{name}"), &lines)
    });
    let mut client = project.serve();
    for (own, other) in [("A", "B"), ("B", "A")] {
        let tool = format!("ProbeService_{own}_ToCallUpstream");
        let mut describe =
            |it: &str| client.call(&tool, json!({"upstream": it, "tool": "describe"}));
        assert_eq!(describe("common").data()["label"], own);
        assert_has!(describe(&format!("only{other}")).error(), format!("binding {own} was denied"));
    }
}

#[test]
fn two_bindings_share_no_state_config_or_variables() {
    let project = pair(|name, _| format!("config.label = '{name}'\nenv.{name} = 'set'"));
    let mut client = project.serve();
    let counts = ["A", "A", "B"].map(|it| ask(&mut client, &format!("ProbeService_{it}_ToCount")));
    assert_eq!(counts, ["1", "2", "1"]);
    for name in ["A", "B"] {
        let mut get =
            |it: &str| client.call(&format!("ProbeService_{name}_{it}"), json!({})).data();
        assert_eq!(get("ToGetWasiConfig"), json!({ "label": name }));
        assert_eq!(get("ToGetEnvironment"), json!({ name: "set" }));
    }
}
