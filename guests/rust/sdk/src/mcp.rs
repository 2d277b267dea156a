//! Calls the MCP servers that the binding was granted.

use std::borrow::Cow;

use serde::Serialize;

use crate::imports::mcp as host;
pub use crate::wit::paddock::service::mcp::ServerInfo;
use crate::{Content, Error, JsonObject, Method, Output, Result};

/// An MCP server, by the name that the binding gave it.
///
/// The host connects on first use, and each function blocks until it is answered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Upstream(Cow<'static, str>);

/// Every upstream of the binding.
pub fn upstreams() -> Vec<Upstream> {
    host::upstreams().into_iter().map(Upstream::from).collect()
}

impl Upstream {
    /// The upstream under `[bindings.<Binding>.mcp.<name>]`.
    pub const fn named(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// The name that the binding gave it.
    pub fn name(&self) -> &str {
        &self.0
    }

    /// Connects, unless the host already has, and describes the server.
    pub fn initialize(&self) -> Result<ServerInfo> {
        host::initialize(&self.0).map_err(Error::from_wit)
    }

    /// Makes one round trip.
    pub fn ping(&self) -> Result<()> {
        host::ping(&self.0).map_err(Error::from_wit)
    }

    /// The tools that pass the binding's `tools` filter.
    pub fn list_tools(&self) -> Result<Vec<Method>> {
        host::list_tools(&self.0).map_err(Error::from_wit)
    }

    /// Calls a tool. A result marked `isError` is an error.
    pub fn call_tool(&self, tool: &str, arguments: &impl Serialize) -> Result<Output> {
        self.call_tool_json(tool, &serde_json::to_string(arguments)?)
    }

    /// Calls a tool with arguments that are already the text of a JSON object.
    pub fn call_tool_json(&self, tool: &str, arguments: &str) -> Result<Output> {
        host::call_tool(&self.0, tool, arguments).map_err(Error::from_wit)
    }

    /// MCP's description of each resource.
    pub fn list_resources(&self) -> Result<Vec<JsonObject>> {
        objects(host::list_resources(&self.0).map_err(Error::from_wit)?)
    }

    /// MCP's description of each resource template.
    pub fn list_resource_templates(&self) -> Result<Vec<JsonObject>> {
        objects(host::list_resource_templates(&self.0).map_err(Error::from_wit)?)
    }

    /// A resource's contents.
    pub fn read_resource(&self, uri: &str) -> Result<Vec<Content>> {
        host::read_resource(&self.0, uri).map_err(Error::from_wit)
    }

    /// MCP's description of each prompt.
    pub fn list_prompts(&self) -> Result<Vec<JsonObject>> {
        objects(host::list_prompts(&self.0).map_err(Error::from_wit)?)
    }

    /// Fills a prompt, and returns its `description` and `messages`.
    pub fn get_prompt(&self, prompt: &str, arguments: &impl Serialize) -> Result<JsonObject> {
        let arguments = serde_json::to_string(arguments)?;
        JsonObject::parse(&host::get_prompt(&self.0, prompt, &arguments).map_err(Error::from_wit)?)
    }
}

impl From<String> for Upstream {
    fn from(name: String) -> Self {
        Self(name.into())
    }
}

fn objects(array: String) -> Result<Vec<JsonObject>> {
    Ok(serde_json::from_str(&array)?)
}
