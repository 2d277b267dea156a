//! A short run of what `make soak` does at length.

#[test]
fn calls_among_faults_are_each_answered_once_and_nothing_piles_up() {
    assert_eq!(paddock_tests::soak(3000).len(), 10);
}
