//! `JsonWsService`: offers the chosen operations of an OpenAPI document as typed methods.

mod cache;
mod call;
mod catalog;
mod config;
mod json;
mod openapi;
mod route;
mod source;
#[cfg(test)]
mod tests;
mod text;

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::{Error, Method, Output, Result};

use crate::cache::Cached;
use crate::catalog::Entry;
use crate::config::Config;

const INSTRUCTIONS: &str = "\
Each tool makes one request to a web service. Give its parameters by name, and a request's body as \
`body`. The host adds the credentials, so never ask for them. A result has the HTTP `status`, and \
the answer as `body`, or as `text` if it is not JSON. A status outside 2xx is an error. After a \
timeout, check whether a change was made before you repeat it.";

#[derive(Default)]
struct JsonWsService {
    config: Config,
    /// Empty until `initialize`.
    cached: Cached,
}

#[paddock_sdk::data]
struct Operations {
    operations: Vec<Entry>,
}

/// Offers the operations of a JSON web service, from its OpenAPI document.
#[paddock_sdk::service(
    stateless,
    needs(
        secret("TOKEN", "The web service's token, which the host adds to requests", optional),
        root("/openapi", "Holds the OpenAPI document, unless that is a URL", optional),
    )
)]
impl JsonWsService {
    fn initialize(&mut self, config: Config) -> Result<()> {
        config.check()?;
        self.cached = Cached::open(&config)?;
        self.config = config;
        for warning in &self.cached.catalog.warnings {
            binding::log(LogLevel::Warn, warning);
        }
        Ok(())
    }

    fn instructions(&self) -> String {
        format!("{INSTRUCTIONS}\n\n{}", self.cached.catalog.about).trim_end().into()
    }

    /// Lists every operation of the document, with its method or the reason that it has none.
    #[method(read_only)]
    pub fn list_operations(&mut self) -> Result<Operations> {
        self.cached.follow()?;
        Ok(Operations { operations: self.cached.catalog.entries.clone() })
    }

    /// Reads the document again. If it is wrong, the methods stay as they were.
    #[method(idempotent, open_world)]
    pub fn refresh(&mut self) -> Result<String> {
        self.cached = Cached::read(&self.config)?;
        binding::methods_changed();
        let catalog = &self.cached.catalog;
        Ok(format!("Offering {} of {} operations", catalog.offers.len(), catalog.entries.len()))
    }

    fn dynamic_methods(&mut self, mut methods: Vec<Method>) -> Result<Vec<Method>> {
        self.cached.follow()?;
        methods.extend(self.cached.catalog.offers.iter().map(catalog::Offer::method));
        Ok(methods)
    }

    fn invoke_dynamic(&mut self, method: &str, arguments: &str) -> Result<Output> {
        self.cached.follow()?;
        let catalog = &self.cached.catalog;
        let Some(offer) = catalog.offers.iter().find(|offer| offer.name == method) else {
            binding::methods_changed();
            return Err(Error::no_such_method(method).context("in the current document"));
        };
        call::call(&self.config, catalog, &offer.route, arguments)
    }
}
