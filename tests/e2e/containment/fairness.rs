//! Costly guests and schemas, beside a neighbour that works.

use super::*;

#[track_caller]
fn assert_neighbour_works(client: &mut Client) {
    for count in 1..=20 {
        assert_eq!(ask(client, COUNT), count.to_string());
    }
    client.result("ping", json!({}));
}

/// Asserts that the host never held more than one guest may, beyond its own needs.
#[track_caller]
fn assert_modest(client: &Client) {
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.process.id())).unwrap();
    let peak = status.lines().find_map(|it| it.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let mib = peak.unwrap().trim().parse::<u64>().unwrap() >> 10;
    assert!(mib < 400, "the host took {mib} MiB");
}

/// `R` beside a puppet `P`, whose `ToCheck` has this schema.
fn checking(schema: &Value) -> Project {
    let methods = format!("config.methods = [{{ name = 'ToCheck', input_schema = '{schema}' }}]");
    rogue(&binding("P", "puppet", &methods))
}

#[test]
fn more_spinners_than_cores_stall_neither_a_neighbour_nor_the_protocol() {
    let spinners = 0..std::thread::available_parallelism().unwrap().get() * 2 + 1;
    let bindings =
        spinners.clone().map(|it| binding(&format!("S{it}"), "rogue", "limits.timeout = '1h'"));
    let project = rogue(&bindings.collect::<String>());
    let mut client = project.serve();
    let spin = |number| {
        let tool = format!("RogueService_S{number}_ToDawdle");
        let id = client.begin(&tool, json!({ "ms": HOUR_MS, "spin": true }));
        client.process.await_log(&format!("[S{number}] rogue dawdling"));
        id
    };
    let calls: Vec<_> = spinners.map(spin).collect();
    assert_neighbour_works(&mut client);
    assert!(!calls.iter().any(|id| client.was_answered(*id)));
}

#[test]
fn a_check_that_outruns_its_time_fails_its_own_call_and_no_other() {
    // Each item meets every rule, so the caller decides what a check costs.
    let rules: Value = (0..30_000).map(|it| json!({ "minimum": -it })).collect();
    let list = json!({ "items": { "allOf": rules } });
    let project = checking(&json!({ "type": "object", "properties": { "list": list } }));
    let items = |count| json!({ "list": vec![1; count] });
    let mut client = project.serve();
    client.call("PuppetService_P_ToCheck", items(1)).success();
    let endless = client.begin("PuppetService_P_ToCheck", items(500_000));
    assert_neighbour_works(&mut client);
    assert_has!(client.finish(endless).error(), "schema");
    assert_modest(&client);
    client.call("PuppetService_P_ToCheck", items(1)).success();
}

#[test]
fn references_that_multiply_do_not_stall_loading_or_a_neighbour() {
    let level = |depth: usize| {
        let next = json!({ "$ref": format!("#/$defs/d{}", depth + 1) });
        let schema =
            if depth < 50 { json!({ "properties": { "a": next, "b": next } }) } else { json!({}) };
        (format!("d{depth}"), schema)
    };
    let levels: serde_json::Map<_, _> = (0..=50).map(level).collect();
    let project = checking(&json!({ "type": "object", "$ref": "#/$defs/d0", "$defs": levels }));
    let mut client = project.serve();
    assert_neighbour_works(&mut client);
    client.call("PuppetService_P_ToCheck", json!({ "a": { "b": {} } })).success();
    assert_modest(&client);
}

#[test]
fn a_pattern_that_backtracks_fails_its_own_call() {
    let pattern = json!({ "pattern": r"^(a|aa)+\1(?=b)$" });
    let project = checking(&json!({ "type": "object", "properties": { "text": pattern } }));
    let mut client = project.serve();
    let costly = client.begin("PuppetService_P_ToCheck", json!({ "text": "a".repeat(200) }));
    assert_neighbour_works(&mut client);
    assert_has!(client.finish(costly).error(), "wrong arguments");
    assert_modest(&client);
}

#[test]
fn many_large_patterns_do_not_eat_the_hosts_memory() {
    let property = |it| (format!("p{it}"), json!({ "pattern": format!("^(a{{300}}){{300}}{it}") }));
    let properties: serde_json::Map<_, _> = (0..80).map(property).collect();
    let project = checking(&json!({ "type": "object", "properties": properties }));
    let mut client = project.serve();
    let costly = client.begin("PuppetService_P_ToCheck", json!({ "p0": "a" }));
    assert_neighbour_works(&mut client);
    assert!(!client.finish(costly).succeeded());
    assert_modest(&client);
}
