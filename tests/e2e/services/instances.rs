//! Lifetimes, and how many calls a binding runs at once.

use std::collections::HashSet;

use super::*;

#[test]
fn state_lasts_as_long_as_the_lifetime_says() {
    for (lifetime, counts, stops) in [
        ("shared", ["1", "2", "3"], 1),
        ("session", ["1", "2", "3"], 1),
        ("call", ["1", "1", "1"], 3),
    ] {
        let project = probe(&format!("lifetime = '{lifetime}'"));
        let mut client = project.serve();
        assert_eq!([COUNT; 3].map(|tool| ask(&mut client, tool)), counts, "{lifetime}");
        assert_eq!(ask(&mut project.serve(), COUNT), "1");
        let stop = format!("probe stopped at count {}", counts[2]);
        assert_eq!(client.close().matches(&stop).count(), stops, "{lifetime}");
    }
}

#[test]
fn each_instance_of_the_call_lifetime_is_initialized_first() {
    let project = probe("lifetime = 'call'");
    let (mut client, tool) = (project.serve(), "ProbeService_A_ToCountInitializations");
    assert_eq!([tool; 3].map(|tool| ask(&mut client, tool)), ["1"; 3]);
}

#[test]
fn a_stateful_service_has_one_instance_whatever_its_concurrency() {
    let project = probe("concurrency = 8");
    let mut client = project.serve();
    client.begin("ProbeService_A_ToSleep", json!({ "ms": 100 }));
    let ids: Vec<_> = (0..20).map(|_| client.begin(COUNT, json!({}))).collect();
    let counts: HashSet<_> = ids.into_iter().map(|id| client.finish(id).text()).collect();
    assert_eq!(counts, (1..=20).map(|count| count.to_string()).collect());
}

#[test]
fn calls_sent_together_run_in_their_order() {
    let project = probe("");
    let mut client = project.serve();
    ask(&mut client, COUNT);
    let ids: Vec<_> = (0..50).map(|_| client.begin(COUNT, json!({}))).collect();
    for (id, count) in ids.into_iter().zip(2..) {
        assert_eq!(client.finish(id).text(), count.to_string());
    }
}

#[test]
fn a_call_that_is_cancelled_while_it_queues_never_runs() {
    let web = Server::web(json!({}));
    let project = probe(&format!("http = ['{}']", web.url("")));
    let mut client = project.serve();
    let blocking = client.begin("ProbeService_A_ToFetch", json!({ "url": web.url("/?hang") }));
    web.process.await_log("GET /?hang");
    let queued = client.begin(COUNT, json!({}));
    client.cancel(queued);
    client.result("ping", json!({}));
    client.cancel(blocking);
    assert_eq!(ask(&mut client, COUNT), "1");
}

#[test]
fn a_stateless_service_reuses_one_instance_until_calls_overlap() {
    let project = Project::new(&binding("P", "pool", "limits.timeout = '2h'"));
    let (mut client, tool) = (project.serve(), "PoolService_P_ToIdentify");
    let first = ask(&mut client, tool);
    assert_eq!(ask(&mut client, tool), first);
    let sleeping = client.begin(tool, json!({ "ms": HOUR_MS }));
    assert_ne!(ask(&mut client, tool), first);
    assert!(!client.was_answered(sleeping));
}

#[test]
fn a_stateless_service_has_no_more_instances_than_its_concurrency() {
    let project = Project::new(&binding("P", "pool", "concurrency = 2"));
    let mut client = project.serve();
    let ids = [50; 8].map(|ms| client.begin("PoolService_P_ToIdentify", json!({ "ms": ms })));
    let instances = HashSet::from(ids.map(|id| client.finish(id).text()));
    assert!(instances.len() <= 2, "{instances:?}");
}
