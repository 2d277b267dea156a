//! `ServicesService`: tells an agent which services, bindings and tools it may use.

mod filter;
mod hierarchy;
#[cfg(test)]
mod tests;

use paddock_sdk::{Result, directory};

use crate::filter::Filter;
use crate::hierarchy::{Detailed, Hierarchy, Summary};

#[derive(Default)]
struct ServicesService;

/// The service has no settings.
#[paddock_sdk::data]
#[serde(deny_unknown_fields)]
struct Config {}

/// Says which services are available here, with their bindings, states and tools.
#[paddock_sdk::service(scope = "singleton", stateless, needs(directory("What there is to list")))]
impl ServicesService {
    fn initialize(&self, _: Config) {}

    fn instructions(&self) -> &str {
        "Ask here when you are not sure what is available, or why a tool is missing. One service \
         can have several bindings, each with its own account or data, so choose a binding by its \
         description before you call its tools. Only the operator can add or start one."
    }

    /// Lists the services that you may use, with the name and state of each one's bindings.
    #[method(read_only, open_world = false)]
    pub fn to_list_services(
        &self,
        /// Words that must all be in the names or descriptions of a service, a binding and a tool.
        filter: Option<&str>,
    ) -> Result<Hierarchy<Summary>> {
        Ok(Hierarchy::of(Filter::new(filter).apply(directory::bindings()?)))
    }

    /// Describes each service, its bindings, and their states and tools.
    #[method(read_only, open_world = false)]
    pub fn to_get_service_hierarchy(
        &self,
        /// Words that must all be in the names or descriptions of a service, a binding and a tool.
        filter: Option<&str>,
    ) -> Result<Hierarchy<Detailed>> {
        Ok(Hierarchy::of(Filter::new(filter).apply(directory::bindings()?)))
    }
}
