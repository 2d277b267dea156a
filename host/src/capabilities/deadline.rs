//! How long a call has left, and waits that end in time for the guest to deal with that.

use std::time::Duration;

use tokio::time::Instant;

use super::Call;
use crate::contract::{Error, ErrorKind};

/// Kept back from a wait, or a tenth of a short timeout.
const MARGIN: Duration = Duration::from_secs(1);

impl Call {
    pub(super) fn time_left(&self) -> Duration {
        if self.is_cancelled() {
            return Duration::ZERO;
        }
        let line = self.line_to_caller();
        let excused = line.as_ref().map_or(Duration::ZERO, |it| it.interview.waited());
        let own = self.began() + self.tenant.limits.timeout + excused;
        let carried = line.and_then(|it| Some(it.chain.as_ref()?.deadline));
        carried.unwrap_or(own).min(own).saturating_duration_since(Instant::now())
    }

    pub(super) fn time_to_wait(&self, wanted: Duration) -> Duration {
        let allowed = self.time_left() + self.began().elapsed();
        wanted.min(self.time_left().saturating_sub(MARGIN.min(allowed / 10)))
    }

    /// Fails if the caller gives up first.
    pub(super) async fn wait<F: Future>(&self, wait: F) -> Result<F::Output, Error> {
        let cancelled = || Error::new(ErrorKind::Cancelled, "the call was cancelled");
        self.unless_cancelled(wait).await.ok_or_else(cancelled)
    }
}
