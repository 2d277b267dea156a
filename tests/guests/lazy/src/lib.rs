//! A guest that declares the opposite of the default lifecycle.

#[derive(Default)]
struct LazyService {
    count: u64,
}

/// Starts on first use, once for each session.
#[paddock_sdk::service(auto_initialize = false, lifetime = "session")]
impl LazyService {
    fn initialize(&self) {
        eprintln!("lazy initialized");
    }

    /// Returns how many times this instance has been called.
    pub fn to_count(&mut self) -> String {
        self.count += 1;
        self.count.to_string()
    }
}
