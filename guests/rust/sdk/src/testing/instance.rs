//! Drives a service as the host does: initialized first, then called by name with JSON.

use serde::Serialize;

use crate::{Method, Output, Result, Service};

/// An initialized service.
#[derive(Debug)]
pub struct Instance<S> {
    /// The service's struct, for a look at its fields.
    pub service: S,
}

impl<S: Service> Instance<S> {
    pub(super) fn start() -> Result<Self> {
        let mut service = S::default();
        // The host lists the methods before it initializes, and an error then fails the binding.
        service.methods()?;
        service.initialize()?;
        Ok(Self { service })
    }

    /// Calls a method, such as `ToGreet`, with an object of arguments.
    pub fn call(&mut self, method: &str, arguments: impl Serialize) -> Result<Output> {
        self.service.invoke(method, &serde_json::to_string(&arguments)?)
    }

    /// The methods, with their descriptions and schemas.
    pub fn methods(&mut self) -> Result<Vec<Method>> {
        self.service.methods()
    }

    /// The service's rules for the agent.
    pub fn instructions(&mut self) -> String {
        self.service.instructions()
    }

    /// Ends the instance in an orderly way.
    pub fn stop(mut self) {
        self.service.stop();
    }
}
