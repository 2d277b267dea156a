//! A stateless guest that tells which of its instances answered.

use std::time::Duration;

struct PoolService {
    id: u64,
}

impl Default for PoolService {
    fn default() -> Self {
        Self { id: wasip2::random::random::get_random_u64() }
    }
}

/// Shows how many instances a binding runs.
#[paddock_sdk::service(stateless)]
impl PoolService {
    /// Sleeps for `ms`, then returns this instance's random id.
    pub fn to_identify(&self, ms: Option<u64>) -> String {
        if let Some(ms) = ms {
            std::thread::sleep(Duration::from_millis(ms));
        }
        format!("{:016x}", self.id)
    }
}
