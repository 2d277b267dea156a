//! Calls that are under way when their binding is replaced.

use super::*;

both_fronts!(
    a_running_call_finishes_on_the_old_binding_and_waiting_ones_go_to_the_new,
    a_removed_bindings_running_call_finishes_and_a_waiting_one_is_told,
    a_call_to_an_upstream_finishes_while_the_new_binding_serves,
);

fn a_running_call_finishes_on_the_old_binding_and_waiting_ones_go_to_the_new(front: Front) {
    let mut latch = Latch::listen();
    let mut live = front.serve(&edition(1, &latch.grant()));
    assert_eq!(live.ask(COUNT), "1");
    let running = live.hold(&mut latch);
    let waiting = [(); 3].map(|()| live.begin(COUNT, json!({})));
    live.operator.await_calls(4);

    live.edit(&edition(2, &latch.grant()));
    assert_lacks!(live.process().log(), "rogue stopping");
    latch.release("finished");
    assert_eq!(live.finish(running).text(), "finished");
    let mut counts = waiting.map(|call| live.finish(call).text());
    counts.sort();
    assert_eq!(counts, ["1", "2", "3"]);
    live.process().await_log("rogue stopping at count 1");
}

fn a_removed_bindings_running_call_finishes_and_a_waiting_one_is_told(front: Front) {
    let project = || Project::new(&binding("T", "talker", "config.label = 'old'"));
    let (mut live, calls) = edit_during_sleep(front, project, "# No bindings", |live, ms| {
        let running = live.begin("TalkerService_T_ToSleep", json!({ "ms": ms }));
        live.process().await_log("talker sleeping");
        let waiting = live.begin("TalkerService_T_ToCount", json!({}));
        live.operator.await_calls(2);
        [running, waiting]
    });
    let [running, waiting] = calls.map(|call| live.finish(call));
    assert_eq!(running.text(), "old");
    assert_has!(waiting.error(), "removed", "did not run");
}

fn a_call_to_an_upstream_finishes_while_the_new_binding_serves(front: Front) {
    let server = Server::mock(json!({}));
    let config = |purpose| bridge("M", &format!("description = '{purpose}'"), &server.upstream());
    let mut live = front.serve(&config("Old"));
    let tool = "McpService_M_ToCallTool";
    let running = live.begin(tool, json!({ "name": "hold", "arguments": { "text": "on" } }));
    server.process.await_log("holding on");
    live.edit(&config("New"));
    assert_eq!(live.call(tool, json!({ "name": "release" })).text(), "1");
    assert_eq!(live.finish(running).text(), "on");
}

#[test]
fn a_stateful_services_instances_never_overlap_through_several_edits() {
    let mut latch = Latch::listen();
    let mut live = Front::Stdio.serve(&edition(1, &latch.grant()));
    let first = live.hold(&mut latch);
    live.edit(&edition(2, &latch.grant()));
    let mut calls = vec![first, live.begin("RogueService_R_ToDawdle", json!({ "ms": 300 }))];
    live.operator.await_calls(2);
    live.edit(&edition(3, &latch.grant()));
    calls.push(live.begin("RogueService_R_ToPrintLines", json!({ "count": 1 })));
    live.operator.await_calls(3);
    latch.release("");
    for call in calls {
        live.finish(call).success();
    }

    // Each instance that has begun has stopped before the last one runs anything.
    live.process().await_log("rogue dawdling");
    let log = live.process().await_log("rogue line 1");
    let stops = |text: &str| text.matches("rogue stopping").count();
    let (before, after) = log.split_once("rogue line 1").unwrap();
    assert!(stops(before) > 0 && stops(after) == 0, "{log}");
    live.operator.post("/api/services/R/stop").expect(200);
    live.operator.post("/api/services/R/start").expect(200);
    live.call("RogueService_R_ToPrintLines", json!({ "count": 2 })).success();
    assert_eq!(stops(&live.process().await_log("rogue line 2")), stops(before) + 1, "{log}");
}

#[test]
fn stop_and_restart_cancel_a_call_that_is_still_running_on_a_replaced_binding() {
    for order in ["restart", "stop"] {
        let mut latch = Latch::listen();
        let mut live = Front::Stdio.serve(&edition(1, &latch.grant()));
        let running = live.hold(&mut latch);
        live.edit(&edition(2, &latch.grant()));
        live.operator.post(&format!("/api/services/R/{order}")).expect(200);
        assert!(!live.finish(running).succeeded());
    }
}

#[test]
fn a_call_is_cancelled_wherever_an_edit_has_left_it() {
    let mut latch = Latch::listen();
    let project = Project::new(&edition(1, &latch.grant()));
    let (mut client, operator) = (project.serve(), project.socket());
    let running = client.begin(AWAIT, latch.arguments());
    latch.await_guest();
    let waiting = client.begin(COUNT, json!({}));
    operator.await_calls(2);
    operator.reload_after(|| project.replace("paddock.toml", edition(2, &latch.grant()))).unwrap();
    client.cancel(waiting);
    client.cancel(running);
    assert_eq!(ask(&mut client, COUNT), "1");
}
