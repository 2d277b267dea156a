//! What a client gets while bindings are slow or broken, and how a server ends.

use crate::prelude::*;

const COUNT: &str = "ProbeService_A_ToCount";

fn beside_a_probe(others: &str) -> Project {
    Project::new(&format!("{others}{}", binding("A", "probe", "")))
}

#[test]
fn dead_silent_and_slow_bindings_do_not_delay_the_others() {
    let closed = ClosedPort::reserve();
    let project = beside_a_probe(
        &[
            bridge("Dead", "", &format!("url = 'http://127.0.0.1:{}/mcp'", closed.port)),
            bridge("Silent", "", &(mock(json!({ "mute": true })) + "timeout = '1h'")),
            binding(
                "Slow",
                "probe",
                &format!("config.sleep_ms = {HOUR_MS}\nlimits.timeout = '2h'"),
            ),
        ]
        .concat(),
    );
    let mut client = project.serve();
    assert_eq!(ask(&mut client, COUNT), "1");
    let dead = client.call("McpService_Dead_ToPing", json!({})).error();
    assert_has!(dead, "McpService#Dead", "cannot reach", closed.port);
    assert_has!(json!(client.tool_names()), COUNT);
    client.close();
}

#[test]
fn a_long_compilation_delays_neither_the_handshake_nor_other_bindings_nor_the_exit() {
    let config = binding("Big", "./big.wasm", "") + &binding("E", "echo", "");
    let big = wasm::slow_to_compile(wasm::guest("echo"));
    let project = Project::cold(&config).with_file("big.wasm", big);
    let mut client = project.serve();
    let waiting = client.begin("EchoService_Big_ToEcho", json!({ "text": "late" }));
    assert_eq!(client.call("EchoService_E_ToEcho", json!({ "text": "now" })).text(), "now");
    assert!(!client.was_answered(waiting));
    client.cancel(waiting);
    client.close();
}

#[test]
fn broken_components_leave_the_rest_serving() {
    let broken = binding("Gone", "./gone.wasm", "") + &binding("Junk", "./junk.wasm", "");
    let project = beside_a_probe(&broken).with_file("junk.wasm", "junk");
    let mut client = project.serve();
    assert_has!(json!(client.tool_names()), COUNT);
    assert_eq!(ask(&mut client, COUNT), "1");
    assert_has!(client.call("Some_Gone_ToRun", json!({})).error(), "gone.wasm does not exist");
    assert_has!(client.close(), "[Gone]", "[Junk]");
}

#[test]
fn the_first_list_waits_for_tools_that_are_learned_from_an_upstream() {
    let server = Server::mock(json!({}));
    let project = beside_a_probe(&bridge("M", "config.expose = ['echo']", &server.upstream()));
    assert_has!(json!(project.serve().tool_names()), "McpService_M_ToEcho", COUNT);
}

#[test]
fn tools_and_instructions_are_remembered_between_runs() {
    let server = Server::mock(json!({ "instructions": "Mock gently." }));
    let lines = server.upstream() + "timeout = '1h'";
    let project = Project::new(&bridge("M", "config.expose = ['echo']", &lines));
    project.run(&["tools"]).success();

    server.process.signal("STOP");
    let mut client = project.serve();
    assert_has!(json!(client.tool_names()), "McpService_M_ToEcho");
    assert_has!(client.greeting["instructions"], "Mock gently.");
}

#[test]
fn what_was_remembered_is_dropped_when_the_binding_changes() {
    let config = |method: &str| binding("P", "puppet", &format!("config.methods = ['{method}']"));
    let project = Project::new(&config("ToOld"));
    assert_eq!(project.serve().tool_names(), ["PuppetService_P_ToOld"]);
    project.write("paddock.toml", config("ToNew"));
    assert_eq!(project.serve().tool_names(), ["PuppetService_P_ToNew"]);
}

#[test]
fn two_servers_on_one_config_both_work() {
    let project = probe("");
    let starting = [Channel::Pipes, Channel::SocketPairs].map(|it| project.connect(it));
    let [mut first, mut second] = starting.map(|client| client.greeted(OLD));
    assert_eq!(first.tools(), second.tools());
    assert_eq!([ask(&mut first, COUNT), ask(&mut second, COUNT)], ["1", "1"]);
    first.close();
    assert_eq!(ask(&mut second, COUNT), "2");
}

#[test]
fn the_end_of_input_stops_the_services() {
    let project = probe("");
    let mut client = project.serve();
    ask(&mut client, COUNT);
    assert_has!(client.close(), "[A] probe stopped at count 1");
}

#[test]
fn a_signal_stops_the_services_and_exits_cleanly() {
    let project = probe("");
    for signal in ["TERM", "INT"] {
        let mut client = project.serve();
        ask(&mut client, COUNT);
        client.process.signal(signal);
        let outcome = client.process.wait();
        outcome.success();
        assert_has!(outcome.stderr, "[A] probe stopped at count 1");
    }
}

#[test]
fn a_spinning_guest_does_not_keep_the_server_from_ending() {
    let project = probe("limits.timeout = '1h'");
    let mut client = project.serve();
    ask(&mut client, COUNT);
    client.begin("ProbeService_A_ToSpin", json!({}));
    assert_lacks!(client.close(), "panicked");
}

#[test]
fn an_empty_config_serves_no_tools() {
    let project = Project::new("");
    assert!(project.serve().tools().is_empty());
}
