//! Drives a service as the host does: initialized first, then called by name with JSON.

use serde::Serialize;
use serde_json::Value;

use crate::{Content, Method, Output, Result, Service, web};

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

    /// MCP's description of each resource.
    pub fn resources(&mut self) -> Result<Vec<Value>> {
        Ok(serde_json::from_str(&self.service.resources()?)?)
    }

    /// MCP's description of each resource template.
    pub fn resource_templates(&mut self) -> Result<Vec<Value>> {
        Ok(serde_json::from_str(&self.service.resource_templates()?)?)
    }

    /// Reads a resource, by the service's own URI for it.
    pub fn read_resource(&mut self, uri: &str) -> Result<Vec<Content>> {
        self.service.read_resource(uri)
    }

    /// MCP's description of each prompt.
    pub fn prompts(&mut self) -> Result<Vec<Value>> {
        Ok(serde_json::from_str(&self.service.prompts()?)?)
    }

    /// Fills a prompt, and returns its `description` and `messages`.
    pub fn get_prompt(&mut self, name: &str, arguments: impl Serialize) -> Result<Value> {
        let filled = self.service.get_prompt(name, &serde_json::to_string(&arguments)?)?;
        Ok(serde_json::from_str(&filled)?)
    }

    /// Sends the web module a request, such as `http::get("/a?b=c")`.
    pub fn web(&mut self, request: impl Into<web::Request>) -> Result<web::Response> {
        self.service.web(request.into())
    }

    /// Fires a timer now, whenever it is due. It is spent if that succeeds, unless it is a cron's.
    pub fn wake(&mut self, timer: &str) -> Result<()> {
        super::timers::fire(timer, false, |wake_up| self.service.wake(wake_up))
    }

    /// The same, as if it had come due while no host was running.
    pub fn wake_missed(&mut self, timer: &str) -> Result<()> {
        super::timers::fire(timer, true, |wake_up| self.service.wake(wake_up))
    }

    /// Ends the instance in an orderly way.
    pub fn stop(mut self) {
        self.service.stop();
    }
}
