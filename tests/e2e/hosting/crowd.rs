//! Short runs of what `benches/crowd.rs` does at length.

use super::*;

#[test]
fn no_call_of_many_clients_fails_through_reloads() {
    assert!(crowd(30, 9).answered >= 30 * 9);
}

#[test]
fn overload_is_refused_and_memory_stays_flat() {
    assert_eq!(overload(40, 12).refused, 40 * 12);
}

#[test]
fn a_sessions_answers_are_not_kept_once_they_are_sent() {
    let project = Project::new(&rogue(""));
    let host = project.serve_http();
    let client = host.operator.mcp(OLD);
    let after_a_mebibyte = |_| {
        client.call("RogueService_R_ToReturnBytes", json!({ "bytes": 1 << 20 })).success();
        host.memory_kib()
    };
    let memory: Vec<_> = (0..40).map(after_a_mebibyte).collect();
    assert!(memory[39] < memory[7] + (20 << 10), "memory grew: {memory:?}");
}
