//! 200 rounds of `kill -9` under concurrent writes and timers.

use std::time::{Instant, SystemTime, UNIX_EPOCH};

use paddock_tests::{Survived, crash};

fn main() {
    let seed = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    println!("seed {seed}");
    let start = Instant::now();
    let Survived { batches, unacknowledged, timers, interrupted } = crash(200, seed);
    println!("200 rounds in {:.1?}, with nothing lost and no batch half applied", start.elapsed());
    println!("  {batches} batches acknowledged, and {unacknowledged} more made just before a kill");
    println!("  {timers} timers fired, and {interrupted} wake-ups were cut off and run again");
}
