//! A service that keeps a number between calls.

#[derive(Default)]
struct CounterService {
    count: i64,
}

/// Counts things.
#[paddock_sdk::service]
impl CounterService {
    /// Adds to the count and returns the new one.
    pub fn to_increment(
        &mut self,
        /// How much to add. The default is 1.
        by: Option<i64>,
    ) -> i64 {
        self.count = self.count.saturating_add(by.unwrap_or(1));
        self.count
    }

    /// Starts again from zero. Without `to_`, it is the operator's and not a tool.
    pub fn reset(&mut self) {
        self.count = 0;
    }
}
