//! Waits on conditions, so that no test depends on the machine's speed.

use std::time::{Duration, Instant};

/// Far longer than anything takes on a loaded machine, and far shorter than a test's hangs.
pub const PATIENCE: Duration = Duration::from_secs(40);

/// Polls until there is a value, or `None` after [`PATIENCE`].
pub(crate) fn poll<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match look() {
            None if start.elapsed() < PATIENCE => {
                let pause = start.elapsed() / 10;
                std::thread::sleep(
                    pause.clamp(Duration::from_millis(1), Duration::from_millis(50)),
                );
            }
            found => return found,
        }
    }
}

/// Waits until the condition holds.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    assert!(poll(|| holds().then_some(())).is_some(), "gave up waiting until {what}");
}
