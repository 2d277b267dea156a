//! Takes samples of several contenders in turn, so that a noisy machine hurts them alike.

use std::time::{Duration, Instant};

const WARM_UP: Duration = Duration::from_millis(100);
const TURN: Duration = Duration::from_millis(20);
const FEWEST_ROUNDS: usize = 5;

#[derive(Default)]
pub struct Times(pub Vec<Duration>);

impl Times {
    pub fn median(&self) -> Duration {
        self.percentile(50)
    }

    pub fn percentile(&self, percent: usize) -> Duration {
        let mut times = self.0.clone();
        *times.select_nth_unstable(self.0.len() * percent / 100).1
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

/// Warms each contender up, and then gives them short turns for about `length` in all. A contender
/// does its work once and returns the time that counts.
pub fn race<const N: usize>(
    length: Duration,
    mut contenders: [&mut dyn FnMut() -> Duration; N],
) -> [Times; N] {
    for contender in &mut contenders {
        take_turn(contender, WARM_UP, &mut Times::default());
    }
    let mut times = std::array::from_fn(|_| Times::default());
    let (start, mut round) = (Instant::now(), 0);
    while round < FEWEST_ROUNDS || start.elapsed() < length {
        // Each round starts with another contender.
        for index in (round..round + N).map(|it| it % N) {
            take_turn(contenders[index], TURN, &mut times[index]);
        }
        round += 1;
    }
    times
}

fn take_turn(contender: &mut dyn FnMut() -> Duration, length: Duration, times: &mut Times) {
    let start = Instant::now();
    times.0.push(contender());
    while start.elapsed() < length {
        times.0.push(contender());
    }
}
