//! Ways of running async work that the layers above have in common.

use std::cell::Cell;
use std::pin::Pin;
use std::sync::OnceLock;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};

thread_local! {
    /// Whether the thread runs one guest and nothing else.
    pub static IS_OWN_THREAD: Cell<bool> = const { Cell::new(false) };
    /// Whether the guest that is being polled should move to such a thread when it next waits.
    pub static WANTS_OWN_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// Runs slow synchronous work off the thread that answers clients.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and is about to drop this task too.
        Err(_) => std::future::pending().await,
    }
}

/// Work that starts when it is first wanted, and then runs once, whoever stops waiting for it.
pub struct Once<T: Clone>(OnceLock<Shared<BoxFuture<'static, T>>>);

impl<T: Clone + Send + Sync + 'static> Once<T> {
    pub fn new() -> Self {
        Self(OnceLock::new())
    }

    pub async fn get<F>(&self, work: impl FnOnce() -> F) -> T
    where
        F: Future<Output = T> + Send + 'static,
    {
        let shared = self.0.get_or_init(|| {
            let shared = work().boxed().shared();
            tokio::spawn(shared.clone().map(drop));
            shared
        });
        shared.clone().await
    }

    /// The outcome, if the work has ended.
    pub fn peek(&self) -> Option<&T> {
        self.0.get()?.peek()
    }
}

/// Runs `work` on the caller's own task. If the caller drops it unfinished, `abandoned` is called
/// and the work goes on in the background, so that it is never cut off half way.
pub fn unbroken<F>(work: F, abandoned: impl FnOnce()) -> impl Future<Output = F::Output>
where
    F: Future<Output: Send> + Send + 'static,
{
    struct Guard<F: Future<Output: Send> + Send + 'static, A: FnOnce()>(Option<(Pin<Box<F>>, A)>);

    impl<F: Future<Output: Send> + Send + 'static, A: FnOnce()> Drop for Guard<F, A> {
        fn drop(&mut self) {
            if let Some((work, abandoned)) = self.0.take()
                && let Ok(runtime) = tokio::runtime::Handle::try_current()
                && !std::thread::panicking()
            {
                abandoned();
                runtime.spawn(work);
            }
        }
    }

    // Boxed out here, so that the futures around this one stay small and cheap to move.
    let work = Box::pin(work);
    async move {
        let mut guard = Guard(None);
        let (work, _) = guard.0.insert((work, abandoned));
        let output = work.await;
        guard.0 = None;
        output
    }
}
