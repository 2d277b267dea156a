//! Who is waiting for whom, so that a cycle of calls is an error and not a deadlock.

use std::collections::{HashMap, HashSet};

use parking_lot::Mutex;
use tokio::time::Instant;

const LONGEST_CHAIN: usize = 16;

/// The bindings that a call has come through, the first first.
pub struct Chain {
    pub links: Vec<Link>,
    /// The binding that it is a call to.
    pub target: String,
    pub deadline: Instant,
}

#[derive(Clone, PartialEq)]
pub struct Link {
    pub binding: String,
    /// Tells its instance from the binding's others.
    pub instance: usize,
    /// How many such runs it takes to keep the binding's other calls waiting, if any number does.
    pub capacity: Option<usize>,
}

/// Each instance that is held, with a binding that it is waiting for. Several chains can deadlock
/// though none is a cycle.
#[derive(Default)]
pub struct Waits(Mutex<Vec<(Link, String)>>);

pub struct Waiting<'a> {
    waits: &'a Waits,
    own: Vec<(Link, String)>,
}

impl Waits {
    /// The error says why the call must not be made.
    pub fn begin(&self, links: &[Link], target: &str) -> Result<Waiting<'_>, String> {
        let path = || {
            links
                .iter()
                .map(|it| it.binding.as_str())
                .chain([target])
                .collect::<Vec<_>>()
                .join(" -> ")
        };
        if links.iter().any(|it| it.binding == target) {
            return Err(format!("the calls {} are a cycle", path()));
        }
        if links.len() > LONGEST_CHAIN {
            return Err(format!("the calls {} are a chain of more than {LONGEST_CHAIN}", path()));
        }
        let held = links.iter().filter(|it| it.capacity.is_some());
        let own: Vec<_> = held.map(|it| (it.clone(), target.to_owned())).collect();
        let waits = &mut *self.0.lock();
        if is_deadlocked(waits.iter().chain(&own), target) {
            return Err(format!(
                "the calls {} would be a cycle, since {target} is waiting for them to end",
                path()
            ));
        }
        waits.extend_from_slice(&own);
        Ok(Waiting { waits: self, own })
    }
}

/// Whether it is one of some bindings whose instances are all waiting for those same bindings.
fn is_deadlocked<'a>(
    waits: impl Iterator<Item = &'a (Link, String)> + Clone,
    binding: &str,
) -> bool {
    let mut suspects: HashSet<_> = waits.clone().map(|it| it.0.binding.as_str()).collect();
    while suspects.contains(binding) {
        let (mut stuck, mut full) = (HashMap::<_, HashSet<_>>::new(), HashSet::new());
        for (link, _) in waits.clone().filter(|it| suspects.contains(it.1.as_str())) {
            stuck.entry(&link.binding).or_default().insert(link.instance);
        }
        for (link, _) in waits.clone().filter(|it| suspects.contains(it.1.as_str())) {
            full.extend(
                (Some(stuck[&link.binding].len()) >= link.capacity)
                    .then_some(link.binding.as_str()),
            );
        }
        if full.len() == suspects.len() {
            return true;
        }
        suspects = full;
    }
    false
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        let waits = &mut *self.waits.0.lock();
        for wait in &self.own {
            waits.iter().position(|it| it == wait).map(|at| waits.swap_remove(at));
        }
    }
}
