//! Who is waiting for whom, so that a cycle of calls is an error and not a deadlock.

use parking_lot::Mutex;
use tokio::time::Instant;

const LONGEST_CHAIN: usize = 16;

/// The bindings that a call has come through, the first first.
pub struct Chain {
    pub links: Vec<Link>,
    pub deadline: Instant,
}

#[derive(Clone)]
pub struct Link {
    pub binding: String,
    /// Whether the binding's other calls must wait for this one.
    pub is_exclusive: bool,
}

/// Each binding that is held, with one that its holder is calling. Two chains can deadlock though
/// neither is a cycle.
#[derive(Default)]
pub struct Waits(Mutex<Vec<(String, String)>>);

pub struct Waiting<'a> {
    waits: &'a Waits,
    own: Vec<(String, String)>,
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
        let held = || links.iter().filter(|it| it.is_exclusive).map(|it| &it.binding);
        let waits = &mut *self.0.lock();
        let (mut reached, mut at) = (vec![target], 0);
        while let Some(&binding) = reached.get(at) {
            for (_, next) in waits.iter().filter(|it| it.0 == binding) {
                if held().any(|it| it == next) {
                    return Err(format!(
                        "the calls {} would be a cycle, since {binding} is waiting for {next}",
                        path()
                    ));
                }
                if !reached.contains(&next.as_str()) {
                    reached.push(next);
                }
            }
            at += 1;
        }
        let own: Vec<_> = held().map(|it| (it.clone(), target.to_owned())).collect();
        waits.extend_from_slice(&own);
        Ok(Waiting { waits: self, own })
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        let waits = &mut *self.waits.0.lock();
        for wait in &self.own {
            waits.iter().position(|it| it == wait).map(|at| waits.swap_remove(at));
        }
    }
}
