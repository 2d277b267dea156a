//! The trait between a service's struct and whatever calls it: the host, or a native test.

use crate::{Identity, Method, Output, Result};

/// A service as the contract sees it. [`macro@crate::service`] implements it.
///
/// `methods` and `instructions` may run on the default value, before `initialize`.
pub trait Service: Default + 'static {
    /// Describes the component, with no grants and an empty config.
    fn identity() -> Identity;

    /// Prepares this instance, once, before its first call.
    fn initialize(&mut self) -> Result<()> {
        Ok(())
    }

    /// Lists the methods.
    fn methods(&mut self) -> Result<Vec<Method>>;

    /// Runs a method on a JSON object of arguments.
    fn invoke(&mut self, method: &str, arguments: &str) -> Result<Output>;

    /// The service's rules for the agent.
    fn instructions(&mut self) -> String {
        String::new()
    }

    /// Runs before an orderly end.
    fn stop(&mut self) {}
}
