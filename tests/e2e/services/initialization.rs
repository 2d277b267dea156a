//! When `initialize` runs, its four states, and recovery from its failure.

use super::*;

const INITIALIZING: &str = "[A] probe initializing";

fn failing_until_a_file_exists() -> Project {
    probe("fs = [{ host = './gate', guest = '/gate' }]\nconfig.fail_until = '/gate/open'")
        .with_folder("gate")
}

#[test]
fn initialize_runs_once_at_start_up_before_any_message() {
    let project = probe("");
    let client = project.connect(Channel::Pipes);
    client.process.await_log(INITIALIZING);
    let mut client = client.greeted(OLD);
    assert_eq!(ask(&mut client, "ProbeService_A_ToCountInitializations"), "1");
    assert_eq!(client.close().matches(INITIALIZING).count(), 1);
    assert_eq!(standing(&project, "A"), ["projected", "completed"]);
}

#[test]
fn with_auto_initialize_off_it_is_skipped_until_the_first_call() {
    let project = probe("auto-initialize = false");
    assert_eq!(standing(&project, "A"), ["projected", "skipped"]);
    let mut client = project.serve();
    client.tool(COUNT);
    assert_lacks!(client.close(), INITIALIZING);
    assert_eq!(ask(&mut project.serve(), "ProbeService_A_ToCountInitializations"), "1");
}

#[test]
fn the_binding_overrides_what_the_component_declares() {
    let overrides = "auto-initialize = true\nlifetime = 'shared'";
    let project = Project::new(&(binding("Own", "lazy", "") + &binding("Told", "lazy", overrides)));
    for (name, state, lifetime) in [("Own", "skipped", "session"), ("Told", "completed", "shared")]
    {
        let status = project.status(name);
        assert_eq!([&status["initialization"], &status["service"]["lifetime"]], [state, lifetime]);
    }
}

#[test]
fn a_call_waits_while_initialization_is_pending() {
    let server = Server::mock(json!({}));
    server.process.signal("STOP");
    let project = Project::new(&bridge("M", "", &(server.upstream() + "timeout = '1h'")));
    let mut client = project.serve();
    let id = client.begin("McpService_M_ToPing", json!({}));
    client.result("ping", json!({}));
    assert!(!client.was_answered(id));
    server.process.signal("CONT");
    assert_eq!(client.finish(id).text(), "pong");
}

#[test]
fn status_answers_with_pending_for_a_binding_that_is_still_initializing() {
    let project = probe(&format!("config.sleep_ms = {HOUR_MS}\nlimits.timeout = '2h'"));
    assert_eq!(standing(&project, "A"), ["discovered", "pending"]);
}

#[test]
fn a_failure_or_a_panic_in_initialize_shows_in_status_and_in_each_call() {
    for key in ["fail", "panic"] {
        let project = probe(&format!("config.{key} = 'no saddle'"));
        assert_eq!(standing(&project, "A"), ["discovered", "failed"]);
        assert_has!(project.status("A")["error"], "initialize failed", "no saddle");
        let error = project.serve().call(COUNT, json!({})).error();
        assert_has!(error, "ProbeService#A", "initialize failed", "no saddle");
    }
}

#[test]
fn a_call_tries_a_failed_initialization_again() {
    let project = failing_until_a_file_exists();
    let mut client = project.serve();
    assert_has!(client.call(COUNT, json!({})).error(), "initialize failed");
    project.write("gate/open", "");
    eventually("the binding recovers", || client.call(COUNT, json!({})).succeeded());
    assert_eq!(ask(&mut client, COUNT), "2");
}

#[test]
fn a_binding_recovers_by_itself_and_its_new_tools_are_announced() {
    let script = r#"test -e gate/open && exec "$@""#;
    let lines = toml::launched_mock(&["sh", "-c", script, "gate"], json!({}), &[]);
    let more = "fs = [{ host = './gate' }]\nconfig.expose = ['echo']";
    let project = Project::new(&bridge("M", more, &lines)).with_folder("gate");
    let mut client = project.serve();
    client.process.await_log("initialize failed");
    assert_lacks!(json!(client.tool_names()), "ToEcho");
    project.write("gate/open", "");
    client.notice(TOOLS_CHANGED);
    client.tool("McpService_M_ToEcho");
}

#[test]
fn check_initializes_nothing_and_call_starts_only_its_own_binding() {
    let server = Server::mock(json!({}));
    let project = Project::new(&(bridge("M", "", &server.upstream()) + &binding("A", "probe", "")));
    project.run(&["check"]).success();
    assert_eq!(project.call(COUNT, json!({})).success(), "1");
    assert!(server.events().is_empty());
}
