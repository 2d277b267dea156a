//! The audit trail.

use std::os::unix::fs::PermissionsExt;

use super::*;

#[track_caller]
fn trail(project: &Project) -> Value {
    let lines = project.run(&["logs", "--json", "-n", "100000"]).success();
    lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}

/// Two hosts, each of which answers this many calls while the other does.
fn call_on_two_hosts(project: &Project, calls: usize) {
    let work = |mut client: Client| {
        (0..calls).for_each(|_| drop(ask(&mut client, COUNT)));
        client.close();
    };
    let [first, second] = [project.serve(), project.serve()];
    std::thread::scope(|scope| {
        scope.spawn(|| work(first));
        work(second);
    });
}

#[test]
fn a_call_is_recorded_with_its_upstream_tools_and_without_its_arguments_or_result() {
    let project = Project::new(&bridge("M", "", &mock(json!({}))));
    let mut client = project.serve();
    relay(&mut client, "echo", json!({ "text": "private words" })).success();
    client.close();
    let trail = trail(&project);
    assert_eq!(each(&trail, "method"), ["ToCallTool"]);
    let fields = ["event", "client", "binding", "outcome"].map(|key| &trail[0][key]);
    assert_eq!(fields, ["call", "stdio", "M", "ok"]);
    assert_eq!(trail[0]["upstream_tools"], json!(["server.echo"]));
    assert!(trail[0]["duration_us"].as_u64() > Some(0));
    assert!(trail[0]["time"].is_string() && trail[0]["session"].is_string());
    assert_lacks!(trail, "private");
    assert_has!(project.run(&["logs", "M"]).success(), "M.ToCallTool", "ok in", "server.echo");
    assert_eq!(project.run(&["logs", "M", "-n", "0"]).success(), "");
}

#[test]
fn each_way_that_a_call_ends_is_its_outcome() {
    let project = rogue("limits.result = '1MiB'");
    let mut client = project.serve();
    for (method, arguments) in [
        ("ToFailWithBytes", json!({ "bytes": 1 })),
        ("ToFailWithBytes", json!({})),
        ("ToReturnBytes", json!({ "bytes": 2 << 20 })),
        ("ToOverflowStack", json!({})),
    ] {
        provoke(&mut client, method, arguments).error();
    }
    let id = dawdle(&mut client, HOUR_MS, false);
    client.cancel(id);
    client.close();
    let outcomes = ["failed", "invalid", "limit", "crashed", "cancelled"];
    assert_eq!(each(&trail(&project), "outcome"), outcomes);
}

#[test]
fn a_denial_is_recorded_without_its_path_or_query() {
    let (project, closed) = (rogue(""), ClosedPort::reserve());
    let origin = format!("http://127.0.0.1:{}", closed.port);
    project.call("R.ToFetch", json!({ "url": format!("{origin}/private?private") })).failure();
    project.call("R.ToReadFile", json!({ "path": project.path("private/file") })).failure();
    let trail = trail(&project);
    assert_eq!(each(&trail, "event"), ["denial", "call", "denial", "call"]);
    assert_has!(trail[0]["denied"], origin);
    assert_eq!(trail[1]["outcome"], "denied");
    assert_lacks!(trail, "private");
}

#[test]
fn an_agents_try_at_a_method_that_is_no_tool_is_recorded() {
    let project = probe("");
    let mut client = project.serve();
    client.call("ProbeService_A_Reset", json!({})).refusal();
    client.close();
    assert_eq!(each(&trail(&project), "outcome"), ["unknown"]);
}

#[test]
fn a_running_hosts_calls_can_be_read_for_one_binding() {
    let project = rogue(&binding("A", "probe", ""));
    let mut client = project.serve();
    assert_eq!([COUNT, "ProbeService_A_ToCount"].map(|tool| ask(&mut client, tool)), ["1", "1"]);
    eventually("both are written", || each(&trail(&project), "binding") == ["R", "A"]);
    assert_eq!(project.run(&["logs", "A", "--json"]).json()["binding"], "A");
}

#[test]
fn two_hosts_at_once_lose_and_mix_no_lines() {
    let project = rogue("");
    call_on_two_hosts(&project, 400);
    assert_eq!(each(&trail(&project), "method"), ["ToCount"; 800]);
}

#[test]
fn the_trail_stays_private_and_within_its_limit_and_keeps_the_newest() {
    const LIMIT: u64 = 16 << 10;
    let project = rogue("[limits]\naudit = '16KiB'");
    call_on_two_hosts(&project, 300);
    // Hosts that write at the same moment can each add a batch, so one alone writes the last.
    let mut client = project.serve();
    (0..200).for_each(|_| drop(ask(&mut client, COUNT)));
    ask(&mut client, "RogueService_R_ToRelease");
    client.close();
    assert_eq!(each(&trail(&project), "method").last(), Some(&"ToRelease"));
    let files = files_under(&project.path("home/data"));
    let files: Vec<_> =
        files.iter().map(|it| it.metadata().unwrap()).filter(|it| it.len() > 0).collect();
    let size: u64 = files.iter().map(|it| it.len()).sum();
    assert!((LIMIT / 4..=LIMIT).contains(&size), "{size}");
    assert!(files.iter().all(|it| it.permissions().mode() & 0o077 == 0));
}
