//! The rogue's config, which makes a hook hang or panic.

use std::time::Duration;

#[paddock_sdk::data]
#[derive(Default)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// What `initialize` does.
    pub initialize: Option<Fault>,
    /// What `methods` does, once `initialize` has run.
    pub methods: Option<Fault>,
    /// What `stop` does.
    pub stop: Option<Fault>,
}

#[paddock_sdk::data]
#[derive(Clone, Copy)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    Spin,
    Sleep,
    Panic,
}

/// Returns only if there is no fault.
pub fn disturb(hook: &str, fault: Option<Fault>) {
    match fault {
        None => {}
        Some(Fault::Spin) => loop {
            std::hint::spin_loop();
        },
        Some(Fault::Sleep) => loop {
            std::thread::sleep(Duration::from_secs(3600));
        },
        Some(Fault::Panic) => panic!("rogue panicked in {hook}"),
    }
}
