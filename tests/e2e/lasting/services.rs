//! One binding's calls to another: grants, checks, the audit trail and the deadline.

use super::*;

/// `A`, with these lines, beside `B`, with those.
fn serve(callers: &str, callees: &str) -> (Project, HttpHost) {
    let project = project(&(keeper("A", callers) + &keeper("B", callees)));
    let host = project.serve_http();
    (project, host)
}

fn call(method: &str) -> Value {
    json!({ "method": method })
}

fn hold() -> Value {
    json!({ "method": "B.ToHold", "arguments": { "key": "go" } })
}

#[test]
fn only_granted_methods_are_listed_and_called() {
    let (_project, host) = serve("services = ['B.ToCount', 'B.ToDes*']", "");
    assert_eq!(host.answer("B.ToCount", json!({})), 1);
    assert_eq!(host.answer("A.ToCall", call("B.ToCount")), 2);
    assert_eq!(host.answer("A.ToCall", call("B.ToDescribe"))["client"], "binding:A");
    assert_eq!(host.answer("A.ToListMethods", json!({})), json!(["B.ToCount", "B.ToDescribe"]));
    assert_eq!(host.answer("B.ToListMethods", json!({})), json!([]));
    assert_eq!(host.operator.status("A")["grants"]["services"], json!(["B.ToCount", "B.ToDes*"]));

    for (caller, method) in [("A", "B.ToPanic"), ("A", "Absent.ToCount"), ("B", "A.ToCount")] {
        let denial = refusal(&host, &format!("{caller}.ToCall"), call(method), "denied");
        assert_has!(denial, format!("[bindings.{caller}]"), "services = [", json!(method));
    }
    for name in ["KeeperService_B_ToPanic", "KeeperService#B.ToPanic"] {
        assert_ne!(host.operator.call("A.ToCall", call(name)).status, 200);
    }
    assert_eq!(host.answer("B.ToCount", json!({})), 3);
}

#[test]
fn a_method_that_is_not_projected_must_be_named_in_full() {
    let (project, host) = serve("services = ['B.*', 'B.Res*']", "");
    refusal(&host, "A.ToCall", call("B.Reset"), "denied");
    assert_lacks!(host.answer("A.ToListMethods", json!({})), "Reset");
    edit(&project, &host, &(keeper("A", "services = ['B.Reset']") + &keeper("B", "")));
    host.answer("A.ToCall", call("B.Reset"));
    assert_eq!(host.answer("A.ToListMethods", json!({})), json!(["B.Reset"]));
}

#[test]
fn the_callee_keeps_its_own_grants_checks_and_errors() {
    let (_project, host) =
        serve(&format!("services = ['B.*']\n{SHELL}"), "limits.arguments = '1KiB'");
    for (method, arguments, kind, cause) in [
        ("B.ToStart", json!({ "command": { "program": "sh" } }), "denied", "[bindings.B]"),
        ("B.ToGet", json!({ "key": 7 }), "invalid", "key"),
        ("B.ToCount", json!([]), "invalid", "object"),
        ("B.ToGet", json!({ "key": "x".repeat(2000) }), "failed", "arguments"),
        ("B.ToFly", json!({}), "not-found", "ToFly"),
        ("B.ToPanic", json!({}), "failed", "the keeper panicked"),
    ] {
        let arguments = json!({ "method": method, "arguments": arguments });
        assert_has!(refusal(&host, "A.ToCall", arguments, kind), "A heard", cause);
    }
    host.operator.post("/api/services/B/stop").expect(200);
    assert_has!(refusal(&host, "A.ToCall", call("B.ToCount"), "unavailable"), "stopped");
    assert_eq!(host.answer("A.ToListMethods", json!({})), json!([]));
}

#[test]
fn calls_and_denials_are_recorded_under_the_calling_binding() {
    let (project, host) = serve("services = ['B.ToCount']", "");
    host.answer("A.ToCall", call("B.ToCount"));
    refusal(&host, "A.ToCall", call("B.ToPanic"), "denied");
    host.close();
    let trail = project.run(&["logs", "--json"]).success();
    let summary = |line: &str| {
        let entry: Value = serde_json::from_str(line).unwrap();
        ["event", "client", "binding", "method"].map(|it| entry[it].as_str().unwrap()).join(" ")
    };
    let summaries = Vec::from_iter(trail.lines().map(summary)).join("\n");
    assert_has!(
        summaries,
        "call binding:A B ToCount\ncall operator A ToCall",
        "denial operator A ToCall"
    );
    assert_lacks!(summaries, "B ToPanic");
}

#[test]
fn the_deadline_is_carried_along_and_leaves_time_to_handle_the_error() {
    let (_project, host) =
        serve("services = ['B.*']\nlimits.timeout = '3s'", "limits.timeout = '1h'");
    host.answer("B.ToCount", json!({}));
    let left = |arguments| number(&host.answer("A.ToCall", arguments)["time_left"]);
    assert!((1..3000).contains(&left(call("B.ToDescribe"))));
    assert!(left(json!({ "method": "B.ToDescribe", "timeout_ms": 2000 })) <= 2000);
    assert_has!(refusal(&host, "A.ToCall", hold(), "timed-out"), "A heard");
    assert_eq!(host.answer("B.ToCount", json!({})), 2);
}

#[test]
fn cancelling_the_caller_cancels_the_callee() {
    let patient = "limits.timeout = '1h'";
    let project =
        project(&(keeper("A", &format!("services = ['B.*']\n{patient}")) + &keeper("B", patient)));
    let mut client = project.serve();
    assert_eq!(ask(&mut client, "KeeperService_B_ToCount"), "1");
    let id = client.begin("KeeperService_A_ToCall", hold());
    client.process.await_log("holding for go");
    client.cancel(id);
    assert_eq!(ask(&mut client, "KeeperService_B_ToCount"), "2");
}

#[test]
fn a_removed_grant_ends_for_a_call_that_is_running() {
    let project = project(&(warden("A", "services = ['B.*']") + &keeper("B", "")));
    let host = project.serve_http();
    let mut running =
        host.operator.begin_call("A.ToCall", json!({ "method": "B.ToCount", "hold": "go" }));
    host.process.await_log("holding for go");
    edit(&project, &host, &(warden("A", "") + &keeper("B", "")));
    host.put("A", "go", "");
    running.response().problem(403, "denied");
}

#[test]
fn initialize_may_call_a_binding_that_has_not_started() {
    let config = keeper("A", "services = ['B.*']\nconfig.call = 'B.ToCount'")
        + &keeper("B", "auto-initialize = false");
    assert_eq!(project(&config).answer("A.ToCall", call("B.ToCount")), 2);
}

#[test]
fn a_callee_with_sessions_keeps_its_callers_apart() {
    let (granted, own) = ("services = ['B.*']\n", "lifetime = 'session'");
    let callers =
        keeper("A", granted) + &keeper("C", granted) + &keeper("S", &format!("{granted}{own}"));
    let project = project(&(callers + &keeper("B", own)));
    let host = project.serve_http();
    let count = |caller: &Caller, binding: &str| {
        caller.answer(&format!("{binding}.ToCall"), call("B.ToCount"))
    };
    assert_eq!(["A", "A", "C"].map(|it| count(&host.operator, it)), [1, 2, 1]);
    assert_eq!(host.answer("B.ToCount", json!({})), 1);
    let counts = ["first", "first", "second"].map(|it| count(&host.operator.in_session(it), "S"));
    assert_eq!(counts, [1, 2, 1]);
}

#[test]
fn a_question_from_the_callee_is_declined() {
    let project = project(&(keeper("A", "services = ['T.ToAsk']") + &binding("T", "talker", "")));
    let host = project.serve_http();
    let client = HttpClient::greeted(&host.operator, OLD, json!({ "elicitation": {} }));
    assert_has!(client.call("KeeperService_A_ToCall", call("T.ToAsk")).text(), "declined");
}
