//! Guests that panic, spin, sleep or eat memory, beside one that works.

use super::*;

const OWN: &str = "ProbeService_A_ToCount";
const NEIGHBOUR: &str = "ProbeService_B_ToCount";

fn with_a_neighbour(more: &str) -> Project {
    Project::new(&(binding("A", "probe", more) + &binding("B", "probe", "")))
}

#[test]
fn a_panic_shows_its_text_and_resets_only_its_own_instance() {
    let project = with_a_neighbour("");
    let mut client = project.serve();
    assert_eq!([OWN, NEIGHBOUR].map(|tool| ask(&mut client, tool)), ["1", "1"]);
    let error = attempt(&mut client, "ToPanic", json!({ "message": "lost a shoe" })).error();
    assert_has!(error, "ProbeService#A.ToPanic", "lost a shoe", "state was reset");
    assert_lacks!(error.to_lowercase(), "backtrace", "unreachable");
    assert_eq!([OWN, NEIGHBOUR].map(|tool| ask(&mut client, tool)), ["1", "2"]);
    assert_eq!(ask(&mut client, "ProbeService_A_ToCountInitializations"), "1");
}

#[test]
fn a_neighbour_answers_while_a_guest_spins() {
    let project = with_a_neighbour("limits.timeout = '1h'");
    let mut client = project.serve();
    ask(&mut client, OWN);
    let spinning = client.begin("ProbeService_A_ToSpin", json!({}));
    for count in 1..=50 {
        assert_eq!(ask(&mut client, NEIGHBOUR), count.to_string());
    }
    assert!(!client.was_answered(spinning));
}

#[test]
fn spinning_or_sleeping_past_the_timeout_fails_that_call_and_names_the_limit() {
    let project = with_a_neighbour("limits.timeout = '1s'");
    let mut client = project.serve();
    for (method, arguments) in [("ToSpin", json!({})), ("ToSleep", json!({ "ms": HOUR_MS }))] {
        let error = attempt(&mut client, method, arguments).error();
        assert_has!(error, "ProbeService#A", "limit of 1s", "`limits.timeout`");
        assert_eq!(ask(&mut client, OWN), "1");
    }
}

#[test]
fn memory_is_granted_up_to_the_limit_which_is_then_named() {
    let project = with_a_neighbour("limits.memory = '32MiB'");
    let mut client = project.serve();
    assert_eq!(attempt(&mut client, "ToAllocate", json!({ "mib": 20 })).text(), "20");
    let error = attempt(&mut client, "ToAllocate", json!({ "mib": 20 })).error();
    assert_has!(error, "ProbeService#A", "32", "`limits.memory`");
    assert_eq!(attempt(&mut client, "ToAllocate", json!({ "mib": 20 })).text(), "20");
}

#[test]
fn cancelling_a_spin_frees_a_binding_whose_state_nobody_else_needs() {
    let project = with_a_neighbour("lifetime = 'call'\nlimits.timeout = '1h'");
    let mut client = project.serve();
    ask(&mut client, OWN);
    let spinning = client.begin("ProbeService_A_ToSpin", json!({}));
    ask(&mut client, NEIGHBOUR);
    client.cancel(spinning);
    assert_eq!(ask(&mut client, OWN), "1");
}
