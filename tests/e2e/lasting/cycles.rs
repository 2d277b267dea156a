//! A call that would wait for itself is an error, and never a deadlock.

use super::*;

/// Bindings that may call each other and themselves, and would wait for an hour.
fn circle(component: &str, names: &[&str], more: &str) -> Project {
    let grants = Value::from_iter(names.iter().map(|it| format!("{it}.*")));
    let lines = format!("services = {grants}\nlimits.timeout = '1h'\n{more}");
    project(&names.iter().map(|name| binding(name, component, &lines)).collect::<String>())
}

/// The arguments of a `ToCall` that goes through these bindings, and counts in the last.
fn chain(names: &[&str]) -> Value {
    match names {
        [last] => json!({ "method": format!("{last}.ToCount") }),
        _ => json!({ "method": format!("{}.ToCall", names[0]), "arguments": chain(&names[1..]) }),
    }
}

#[test]
fn a_call_that_comes_back_fails_and_costs_no_state() {
    for component in ["keeper", "warden"] {
        let project = circle(component, &["A", "B", "C"], "");
        let host = project.serve_http();
        for names in [&["A"][..], &["B", "A"], &["B", "C", "A"], &["B", "C", "B"]] {
            assert_has!(refusal(&host, "A.ToCall", chain(names), "failed"), "A heard", "cycle");
        }
        assert_eq!(host.answer("A.ToCall", chain(&["B", "C"])), 1);
        assert_eq!(host.answer("C.ToCall", chain(&["B", "A"])), 1);
    }
}

#[test]
fn bindings_that_call_each_other_at_the_same_time_all_answer() {
    for (component, more, names) in [
        ("keeper", "", &["A", "B"][..]),
        ("keeper", "", &["A", "B", "C"]),
        ("warden", "concurrency = 1", &["A", "B"]),
    ] {
        let project = circle(component, names, more);
        let host = project.serve_http();
        let mut calls = Vec::new();
        for (name, next) in names.iter().zip(names.iter().cycle().skip(1)) {
            let arguments = json!({ "method": format!("{next}.ToCount"), "hold": "go" });
            calls.push(host.operator.begin_call(&format!("{name}.ToCall"), arguments));
            host.process.await_log(&format!("[{name}] holding for go"));
        }
        names.iter().for_each(|name| project.put(name, "go", ""));
        let responses = calls.iter_mut().map(Connection::response);
        let failed = Vec::from_iter(responses.filter(|it| it.status != 200));
        assert_eq!(failed.len(), 1, "{component} {names:?}");
        assert_has!(failed[0].problem(500, "failed"), "cycle");
    }
}

#[test]
fn bindings_whose_instances_are_all_calling_each_other_all_answer() {
    let project = circle("warden", &["A", "B"], "concurrency = 2");
    let host = project.serve_http();
    let mut calls = Vec::new();
    let waits = [("A", "B", "one"), ("A", "B", "two"), ("B", "A", "one"), ("B", "A", "two")];
    for (name, other, key) in waits {
        let arguments = json!({ "method": format!("{other}.ToCount"), "hold": key });
        calls.push(host.operator.begin_call(&format!("{name}.ToCall"), arguments));
        host.process.await_log(&format!("[{name}] holding for {key}"));
    }
    waits.iter().for_each(|(name, _, key)| project.put(name, key, ""));
    let responses = calls.iter_mut().map(Connection::response);
    let failed = Vec::from_iter(responses.filter(|it| it.status != 200));
    assert_eq!(failed.len(), 1);
    assert_has!(failed[0].problem(500, "failed"), "cycle");
}

#[test]
fn stateless_bindings_with_room_call_each_other_at_the_same_time() {
    let project = circle("warden", &["A", "B"], "");
    let host = project.serve_http();
    let hold =
        |name: &str| json!({ "method": format!("{name}.ToHold"), "arguments": { "key": "go" } });
    let first = host.operator.begin_call("A.ToCall", hold("B"));
    host.process.await_log("[B] holding for go");
    assert_eq!(host.answer("B.ToCall", chain(&["A"])), 1);
    host.put("B", "go", "");
    { first }.response().expect(200);
}

#[test]
fn a_cycle_through_initialize_fails_it() {
    let calling = |name: &str, other: &str| {
        keeper(
            name,
            &format!(
                "services = ['{other}.*']\nconfig.call = '{other}.ToCount'\nlimits.timeout = '1h'"
            ),
        )
    };
    let apart = |name, other| calling(name, other) + "\nlifetime = 'session'\n";
    for config in [
        calling("A", "A"),
        calling("A", "B") + &calling("B", "A"),
        apart("A", "B") + &apart("B", "A"),
    ] {
        let project = project(&config);
        assert_has!(project.call("A.ToCount", json!({})).failure(), "cycle");
        let host = project.serve_http();
        eventually("it has failed", || {
            host.operator.status("A")["error"].to_string().contains("cycle")
        });
    }
}

#[test]
fn a_session_that_initializes_by_calling_its_caller_fails() {
    let callee = keeper("A", "lifetime = 'session'\nservices = ['B.*']\nconfig.call = 'B.ToCount'");
    let project = project(&(callee + &keeper("B", "services = ['A.*']\nlimits.timeout = '1h'")));
    assert_has!(project.call("B.ToCall", chain(&["A"])).failure(), "cycle");
}

#[test]
fn a_chain_has_sixteen_calls_at_most() {
    let names = Vec::from_iter((0..=17).map(|it| format!("B{it}")));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let project = circle("keeper", &names, "");
    let host = project.serve_http();
    assert_eq!(host.answer("B0.ToCall", chain(&names[1..=16])), 1);
    assert_has!(refusal(&host, "B0.ToCall", chain(&names[1..=17]), "failed"), "16");
}
