//! Edits to a running host's config and components.

/// Makes two tests of each of these functions of a [`Front`].
macro_rules! both_fronts {
    ($($test:ident),+ $(,)?) => {
        mod stdio {
            $(#[test] fn $test() { super::$test(super::Front::Stdio) })+
        }
        mod http {
            $(#[test] fn $test() { super::$test(super::Front::Http) })+
        }
    };
}

mod bad_edits;
mod calls;
mod files;
mod grants;
mod live;
mod recovery;
mod replacing;
mod slow;
mod trust;

use std::time::{Duration, Instant};

use self::live::{Front, Live};
use crate::prelude::*;

const COUNT: &str = "RogueService_R_ToCount";
const AWAIT: &str = "RogueService_R_ToAwaitTcp";

/// The rogue as `R`.
fn rogue(more: &str) -> String {
    binding("R", "rogue", more)
}

/// The same in another edition, which is enough to have it replaced.
fn edition(number: usize, more: &str) -> String {
    rogue(&format!("description = 'Edition {number}'\n{more}"))
}

/// Applies an edit while the talker sleeps in a call that `begin` made. On a machine so slow that
/// the sleep may have ended first, it starts over with a longer one.
#[track_caller]
fn edit_during_sleep<T>(
    front: Front,
    project: impl Fn() -> Project,
    edited: &str,
    begin: impl Fn(&mut Live, u64) -> T,
) -> (Live, T) {
    for ms in [1000, 4000, 16_000] {
        let mut live = front.start(project());
        live.ask("TalkerService_T_ToCount");
        let start = Instant::now();
        let begun = begin(&mut live, ms);
        live.process().await_log("talker sleeping");
        live.edit(edited);
        if start.elapsed() < Duration::from_millis(ms) {
            return (live, begun);
        }
    }
    panic!("no edit was applied in time");
}
