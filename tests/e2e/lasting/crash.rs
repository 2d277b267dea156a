//! A short run of `make crash`.

#[test]
fn killing_the_host_loses_no_acknowledged_write_or_timer_and_splits_no_batch() {
    let survived = paddock_tests::crash(6, 1);
    assert!(survived.batches >= 6 && survived.timers >= 6, "{survived:?}");
}
