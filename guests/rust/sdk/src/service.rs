//! The trait between a service's struct and whatever calls it: the host, or a native test.

use crate::{Content, Error, Identity, Method, Output, Result, timers, web};

/// A service as the contract sees it. [`macro@crate::service`] implements it.
///
/// `instructions` and the lists may run on the default value, before `initialize`.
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

    /// A JSON array that describes the resources.
    fn resources(&mut self) -> Result<String> {
        Ok("[]".into())
    }

    /// A JSON array that describes the resource templates.
    fn resource_templates(&mut self) -> Result<String> {
        Ok("[]".into())
    }

    /// Reads any URI, listed or not.
    fn read_resource(&mut self, uri: &str) -> Result<Vec<Content>> {
        Err(Error::no_such_resource(uri))
    }

    /// A JSON array that describes the prompts.
    fn prompts(&mut self) -> Result<String> {
        Ok("[]".into())
    }

    /// Fills a prompt from a JSON object of arguments, and returns its messages as JSON.
    fn get_prompt(&mut self, name: &str, _arguments: &str) -> Result<String> {
        Err(Error::no_such_prompt(name))
    }

    /// Answers a request for the binding's pages.
    fn web(&mut self, _request: web::Request) -> Result<web::Response> {
        Err(Error::not_found("the service has no pages"))
    }

    /// Runs when a timer fires.
    fn wake(&mut self, _wake_up: timers::WakeUp) -> Result<()> {
        Err(Error::not_found("the service has no `wake`"))
    }

    /// Runs before an orderly end.
    fn stop(&mut self) {}
}
