//! A fake host, for a service's native tests.
//!
//! What a test did not set up is denied, as it is for a binding with no grants. Files, the
//! environment and clocks are the real ones, and JSON is checked by its Rust type, not its schema.

// Each fake has its import's functions and signatures, and adds its own set-up to `FakeHost`.
pub(crate) mod binding;
pub(crate) mod directory;
pub(crate) mod http;
pub(crate) mod mcp;
pub(crate) mod process;
pub(crate) mod secret_store;
pub(crate) mod secrets;
pub(crate) mod services;
pub(crate) mod store;
pub(crate) mod timers;
pub(crate) mod user;

mod instance;
mod state;

use std::marker::PhantomData;

pub use binding::Progress;
pub use instance::Instance;
pub use process::Run;
pub use user::Question;

use crate::wit::paddock::service::types::Error as WitError;
use crate::{Error, Result, Service};

/// Sets up, and looks into, the host of the current thread. Parallel tests each have their own.
#[derive(Clone, Copy, Debug)]
pub struct FakeHost {
    stays_on_its_thread: PhantomData<*const ()>,
}

impl FakeHost {
    /// Gives this thread a host with an empty config and no grants, in place of any that it had.
    #[expect(clippy::new_without_default, reason = "it resets the thread's host")]
    pub fn new() -> Self {
        state::clear();
        Self { stays_on_its_thread: PhantomData }
    }

    /// Makes an instance of the service, and initializes it.
    pub fn start<S: Service>(self) -> Result<Instance<S>> {
        Instance::start()
    }
}

fn is_plain_name(name: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    (1..=64).contains(&name.len()) && name.bytes().all(allowed)
}

/// The denial of `what`, which names the function of [`FakeHost`] that would grant it.
fn denied(what: &str, set_up: &str) -> WitError {
    Error::denied(format!("the fake host has no {what}; add it with `FakeHost::{set_up}`"))
        .into_wit()
}
