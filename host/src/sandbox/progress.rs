//! The slow steps of loading that are under way, for showing to someone who is waiting.

use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::watch;

/// A component that is being downloaded or compiled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loading {
    /// Where it comes from.
    pub component: String,
    /// How many bytes have come, and of how many if that is known. `None` while it is compiled.
    pub download: Option<(u64, Option<u64>)>,
    id: u64,
}

/// Lists a step until it is dropped.
pub struct Step<'a> {
    all: &'a watch::Sender<Vec<Loading>>,
    id: u64,
}

impl<'a> Step<'a> {
    pub fn begin(all: &'a watch::Sender<Vec<Loading>>, component: &impl ToString) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        all.send_modify(|all| {
            all.push(Loading { component: component.to_string(), download: None, id })
        });
        Self { all, id }
    }

    pub fn downloaded(&self, bytes: u64, total: Option<u64>) {
        self.all.send_modify(|all| {
            let own = all.iter_mut().filter(|it| it.id == self.id);
            own.for_each(|it| it.download = Some((bytes, total)));
        });
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        self.all.send_modify(|all| all.retain(|it| it.id != self.id));
    }
}
