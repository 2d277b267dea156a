//! Ends a session whose caller has gone without saying so.

use tokio::time::Instant;

use super::Session;
use crate::services::clients::OPERATOR;
use crate::services::host::sessions::DEFAULT_KEY;

#[derive(Default)]
pub struct Usage {
    holders: usize,
    /// `None` until it is first held.
    since: Option<Instant>,
}

/// Keeps a session open. Once one has been taken, the session ends when none is held for long.
pub struct Hold(Session);

impl Session {
    /// The host's own start-up runs in this one.
    pub(crate) fn is_lasting(&self) -> bool {
        self.client() == OPERATOR && self.caller().session == DEFAULT_KEY
    }

    pub(crate) fn hold(&self) -> Hold {
        let usage = &mut *self.state.usage.lock();
        usage.holders += 1;

        if usage.since.replace(Instant::now()).is_none() && !self.is_lasting() {
            tokio::spawn(self.clone().expire());
        }
        Hold(self.clone())
    }

    async fn expire(self) {
        loop {
            let idle = self.host.0.roster().generation.config.limits.session_idle;
            let since = {
                let usage = self.state.usage.lock();
                let since = usage.since.filter(|_| usage.holders == 0).unwrap_or_else(Instant::now);
                if since.elapsed() >= idle {
                    // Under the lock, so that whoever takes a hold next can see that it has ended.
                    return self.close_soon();
                }
                since
            };
            if tokio::time::timeout_at(since + idle, self.caller().departure()).await.is_ok() {
                return;
            }
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let usage = &mut *self.0.state.usage.lock();
        (usage.holders, usage.since) = (usage.holders - 1, Some(Instant::now()));
    }
}
