//! `McpService`: offers one MCP server's tools, resources and prompts through a binding.

mod config;
mod listings;
#[cfg(test)]
mod tests;
mod wrappers;

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::mcp::{self, Upstream};
use paddock_sdk::{Content, Error, JsonObject, Method, Output, Result};

use crate::config::{Config, Offer};
use crate::listings::{Prompts, Resources, Tools};
use crate::wrappers::Wrappers;

const UPSTREAM_NAME: &str = "server";

#[derive(Default)]
struct McpService {
    config: Config,
    /// Set by `initialize`.
    upstream: Option<Upstream>,
    instructions: String,
    wrappers: Wrappers,
    /// The last warnings about `expose`, which are not logged again while they hold.
    warnings: Vec<String>,
}

/// Offers the tools, resources and prompts of one MCP server.
#[paddock_sdk::service(stateless, needs(upstream("server", "The MCP server to offer")))]
impl McpService {
    fn initialize(&mut self, config: Config) -> Result<()> {
        config.check()?;
        let upstream = choose_upstream(mcp::upstreams(), &binding::name())?;
        self.instructions = upstream.initialize()?.instructions.unwrap_or_default();
        self.upstream = Some(upstream);
        self.config = config;
        if self.config.has_only_wrappers() && self.list_wrappers()?.is_empty() {
            let problem = "`generic = false` leaves no tools, since `expose` matches none";
            return Err(Error::invalid([&[problem.into()], &*self.warnings].concat().join("; ")));
        }
        Ok(())
    }

    fn instructions(&self) -> &str {
        &self.instructions
    }

    /// Checks that the MCP server answers.
    #[method(read_only)]
    pub fn to_ping(&self) -> Result<&str> {
        self.generic_upstream()?.ping().map(|()| "pong")
    }

    /// Lists the MCP server's own tools, with the schema of each one's arguments.
    #[method(read_only)]
    pub fn to_list_server_tools(&self) -> Result<Tools> {
        Tools::describe(self.generic_upstream()?.list_tools()?)
    }

    /// Calls one of the MCP server's tools and returns its whole result.
    pub fn to_call_tool(
        &self,
        /// The tool's name, as ToListServerTools gives it.
        name: &str,
        /// The arguments, matching the tool's input schema.
        arguments: Option<JsonObject>,
    ) -> Result<Output> {
        self.generic_upstream()?.call_tool_json(name, arguments.unwrap_or_default().as_str())
    }

    /// Calls one of the MCP server's tools and returns only the text of its result.
    pub fn to_call_text_tool(
        &self,
        /// The tool's name, as ToListServerTools gives it.
        name: &str,
        /// The arguments, matching the tool's input schema.
        arguments: Option<JsonObject>,
    ) -> Result<String> {
        self.to_call_tool(name, arguments).map(Output::into_text)
    }

    /// Lists the MCP server's resources and resource templates.
    #[method(read_only)]
    pub fn to_list_resources(&self) -> Result<Resources> {
        let upstream = self.generic_upstream()?;
        Ok(Resources {
            resources: upstream.list_resources()?,
            resource_templates: upstream.list_resource_templates()?,
        })
    }

    /// Reads one of the MCP server's resources.
    #[method(read_only)]
    pub fn to_read_resource(
        &self,
        /// A URI from ToListResources, or a template with its variables filled in.
        uri: &str,
    ) -> Result<Vec<Content>> {
        self.generic_upstream()?.read_resource(uri)
    }

    /// Lists the MCP server's prompts and their arguments.
    #[method(read_only)]
    pub fn to_list_prompts(&self) -> Result<Prompts> {
        Ok(Prompts { prompts: self.generic_upstream()?.list_prompts()? })
    }

    /// Fills in one of the MCP server's prompts and returns its messages.
    #[method(read_only)]
    pub fn to_get_prompt(
        &self,
        /// The prompt's name, as ToListPrompts gives it.
        name: &str,
        /// The prompt's arguments. Each value is a string.
        arguments: Option<JsonObject>,
    ) -> Result<JsonObject> {
        self.generic_upstream()?.get_prompt(name, &arguments.unwrap_or_default())
    }

    fn dynamic_methods(&mut self, generic: Vec<Method>) -> Result<Vec<Method>> {
        let mut methods = if binding::config::<Config>()?.generic { generic } else { Vec::new() };
        methods.extend(self.list_wrappers()?);
        Ok(methods)
    }

    fn invoke_dynamic(&mut self, method: &str, arguments: &str) -> Result<Output> {
        // The caller may have the name from an instance that listed the tools more recently.
        if self.wrappers.tool(method).is_none() {
            self.list_wrappers()?;
        }
        let Some((upstream, tool)) = self.upstream.as_ref().zip(self.wrappers.tool(method)) else {
            binding::methods_changed();
            return Err(
                Error::no_such_method(method).context("the MCP server's tools have changed")
            );
        };
        upstream.call_tool_json(tool, arguments)
    }

    fn resources(&self) -> Result<Vec<JsonObject>> {
        self.offering(Offer::Resources).map_or(Ok(Vec::new()), Upstream::list_resources)
    }

    fn resource_templates(&self) -> Result<Vec<JsonObject>> {
        self.offering(Offer::Resources).map_or(Ok(Vec::new()), Upstream::list_resource_templates)
    }

    fn read_resource(&self, uri: &str) -> Result<Vec<Content>> {
        let upstream = self.offering(Offer::Resources);
        upstream.ok_or_else(|| Error::no_such_resource(uri))?.read_resource(uri)
    }

    fn prompts(&self) -> Result<Vec<JsonObject>> {
        self.offering(Offer::Prompts).map_or(Ok(Vec::new()), Upstream::list_prompts)
    }

    fn get_prompt(&self, name: &str, arguments: JsonObject) -> Result<JsonObject> {
        let upstream = self.offering(Offer::Prompts);
        upstream.ok_or_else(|| Error::no_such_prompt(name))?.get_prompt(name, &arguments)
    }

    /// The upstream, once initialized, if the config passes this part of it on.
    fn offering(&self, part: Offer) -> Option<&Upstream> {
        self.upstream.as_ref().filter(|_| self.config.offer.contains(&part))
    }

    fn generic_upstream(&self) -> Result<&Upstream> {
        let upstream = self.upstream.as_ref().filter(|_| self.config.generic);
        upstream.ok_or_else(|| Error::denied("this binding sets `generic = false`"))
    }

    /// Asks the upstream for its tools and wraps the exposed ones. Empty before `initialize`.
    fn list_wrappers(&mut self) -> Result<Vec<Method>> {
        let tools = match &self.upstream {
            Some(upstream) if !self.config.expose.is_empty() => upstream.list_tools()?,
            _ => return Ok(Vec::new()),
        };
        let warnings = self.config.warnings(&tools);
        for warning in warnings.iter().filter(|warning| !self.warnings.contains(warning)) {
            binding::log(LogLevel::Warn, warning);
        }
        self.warnings = warnings;
        Ok(self.wrappers.wrap(&self.config, tools))
    }
}

fn choose_upstream(upstreams: Vec<Upstream>, binding: &str) -> Result<Upstream> {
    let named = upstreams.iter().find(|upstream| upstream.name() == UPSTREAM_NAME);
    match (named, upstreams.as_slice()) {
        (Some(upstream), _) | (None, [upstream]) => Ok(upstream.clone()),
        (None, []) => Err(Error::invalid(format!(
            "the binding has no MCP server; add one:\n\n[bindings.{binding}.mcp.{UPSTREAM_NAME}]\n\
             command = \"my-mcp-server\"   # or: url = \"https://example.com/mcp\""
        ))),
        (None, several) => Err(Error::invalid(format!(
            "the binding has several upstreams ({}) and this service uses one; name that one \
             [bindings.{binding}.mcp.{UPSTREAM_NAME}], and give the others their own bindings",
            several.iter().map(Upstream::name).collect::<Vec<_>>().join(", ")
        ))),
    }
}
