//! The commands that reach a running host through its socket.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

#[track_caller]
fn count(project: &Project) -> String {
    project.call(COUNT, json!({})).success()
}

/// `ask` counts as the host's own client does.
fn assert_commands_reach_it(project: &Project, mut ask: impl FnMut() -> String) {
    let run = |words: &str| project.run(&words.split(' ').collect::<Vec<_>>());
    assert_eq!([ask(), count(project), ask()], ["1", "2", "3"]);
    assert_eq!(run("--standalone call R.ToCount").success(), "1");
    assert_has!(run("call R.ToCoun").failure(), "did you mean");
    assert_has!(run("logs R").success(), "R.ToCount  ok");

    assert_eq!(run("stop R").success(), "R is stopped.");
    assert_eq!(project.status("R")["stopped"], true);
    assert_lacks!(run("tools").success(), COUNT);
    assert_has!(run("--standalone tools").success(), COUNT);
    assert_has!(run("call R.ToCount").failure(), "paddock start R");

    run("start R").success();
    assert_has!(run("tools").success(), COUNT);
    assert_eq!(ask(), "1");
    run("restart R").success();
    assert_eq!(ask(), "1");
    assert_has!(run("restart Absent").failure(), "no binding Absent");
}

#[test]
fn commands_show_and_change_a_host_on_http() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    assert_commands_reach_it(&project, || host.operator.ask(COUNT));
}

#[test]
fn commands_show_and_change_a_host_on_stdio_under_a_home_too_long_for_a_sockets_address() {
    let project = Project::new(&rogue(""));
    let home = format!("{}/home", "long".repeat(40));
    let project = project.with_folder(&format!("{home}/cache"));
    let code = project.path(&format!("{home}/cache/code"));
    std::os::unix::fs::symlink(project.path("home/cache/code"), code).unwrap();
    let home = project.path(&home);
    let project = project.with_variable("PADDOCK_HOME", home);
    let mut client = project.serve();
    assert_commands_reach_it(&project, || ask(&mut client, COUNT));
}

#[test]
fn commands_show_what_is_running_rather_than_what_the_file_says() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    assert_eq!(host.operator.ask(COUNT), "1");
    host.operator.reload_after(|| project.replace("paddock.toml", "[oops")).unwrap_err();
    for (command, shown) in [(&["status"][..], "RogueService"), (&["call", COUNT], "2")] {
        let outcome = project.run(command);
        assert_has!(outcome.success(), shown);
        assert_has!(outcome.stderr, "the last edit", "paddock.toml:1");
    }
    assert_has!(project.run(&["tools"]).success(), COUNT);
    project.run(&["stop", "R"]).success();
}

#[test]
fn a_call_just_after_an_edit_is_to_the_new_version() {
    let project = probe("config.label = 'old'");
    let _host = project.serve_http();
    project.write("paddock.toml", binding("A", "probe", "config.label = 'new'"));
    assert_eq!(project.call("A.ToDescribeBinding", json!({})).json()["config"]["label"], "new");
}

#[test]
fn the_socket_is_the_owners_alone_and_goes_with_its_host() {
    let project = Project::new("");
    let mut command = project.program("sh");
    command.args(["-c", "umask 0; exec \"$@\"", "sh"]).arg(paths::binary());
    let host = HttpHost::spawn(command.args(project.http_command().get_args()));
    assert_eq!(project.socket().get("/api/client").json()["operator"], true);
    let socket = &project.sockets()[0];
    assert_eq!([socket, socket.parent().unwrap()].map(permissions), [0o600, 0o700]);
    host.close();
    assert!(project.sockets().is_empty());
}

#[test]
fn a_killed_hosts_socket_is_ignored() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    assert_eq!(count(&project), "1");
    drop(host);
    assert_eq!(project.sockets().len(), 1);
    assert_eq!(count(&project), "1");
    assert_has!(project.run(&["stop", "R"]).failure(), "no host is running");

    let _next = project.serve_http();
    assert_eq!([count(&project), count(&project)], ["1", "2"]);
    assert_eq!(project.sockets().len(), 1);
}

#[test]
fn an_order_goes_to_every_host_of_the_config_and_a_call_to_the_one_on_http() {
    let project = Project::new(&rogue("")).with_file("other.toml", rogue(""));
    let (mut editor, host) = (project.serve(), project.serve_http());
    let mut other = project.program(paths::binary());
    other.args(["--config", "other.toml", "serve"]);
    let mut other = Client::spawn(other, Channel::Pipes).greeted(OLD);
    assert_eq!([count(&project), host.operator.ask(COUNT)], ["1", "2"]);
    assert_eq!(ask(&mut editor, COUNT), "1");

    project.run(&["stop", "R"]).success();
    assert!(editor.tools().is_empty());
    assert_eq!(host.operator.status("R")["stopped"], true);
    assert_eq!(ask(&mut other, COUNT), "1");
}

#[test]
fn logs_follows_one_bindings_calls_until_the_host_stops() {
    let project = probe(&rogue(""));
    assert_has!(project.run(&["logs", "--follow"]).failure(), "no host is running");
    let host = project.serve_http();
    host.operator.ask(COUNT);
    let mut command = project.command(&["logs", "R", "--follow", "--json"]);
    let logs = Process::spawn(command.stdout(Stdio::piped()));
    let mut lines = BufReader::new(logs.take_stdout()).lines();
    let mut next = || logs.bounded(|| lines.next()).unwrap().unwrap();
    assert_has!(next(), "ToCount");
    host.operator.ask("A.ToCount");
    host.operator.ask("R.ToRelease");
    assert_has!(next(), "ToRelease");
    host.close();
    logs.wait().success();
}
