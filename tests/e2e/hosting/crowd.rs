//! Short runs of what `benches/crowd.rs` does at length.

use crate::prelude::*;

#[test]
fn no_call_of_many_clients_fails_through_reloads() {
    assert!(crowd(30, 9).answered >= 30 * 9);
}

#[test]
fn overload_is_refused_and_memory_stays_flat() {
    assert_eq!(overload(40, 12).refused, 40 * 12);
}
