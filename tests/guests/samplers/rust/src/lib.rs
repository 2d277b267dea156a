//! The sampler in Rust: the service that one behaviour suite calls in every language.

#[cfg(test)]
mod tests;

use std::fs;

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::mcp::Upstream;
use paddock_sdk::{Error, JsonObject, Output, Result, http, secrets};

const SERVER: Upstream = Upstream::named("server");

#[paddock_sdk::data]
#[serde(default)]
struct Config {
    /// The word that a greeting starts with.
    greeting: String,
}

impl Default for Config {
    fn default() -> Self {
        Self { greeting: "Hello".into() }
    }
}

#[paddock_sdk::data]
struct Measure {
    bytes: usize,
    text: String,
}

#[paddock_sdk::data]
struct Page {
    status: u16,
    body: String,
}

#[derive(Default)]
struct SamplerService {
    config: Config,
    count: i64,
}

/// Shows what a service can do.
#[paddock_sdk::service(needs(root("/data", "Files to write and read", write, optional)))]
impl SamplerService {
    fn initialize(&mut self, config: Config) {
        self.config = config;
    }

    fn instructions(&self) -> &str {
        "Sample freely."
    }

    /// Adds to the running total, and returns it.
    pub fn to_count(
        &mut self,
        /// How much to add. The default is 1.
        by: Option<i64>,
    ) -> i64 {
        self.count = self.count.saturating_add(by.unwrap_or(1));
        self.count
    }

    /// Greets someone.
    pub fn to_greet(
        &self,
        /// Whom to greet.
        name: &str,
    ) -> String {
        format!("{}, {name}!", self.config.greeting)
    }

    /// Returns a text with its length in UTF-8.
    pub fn to_measure(
        &self,
        /// Any text.
        text: String,
    ) -> Measure {
        Measure { bytes: text.len(), text }
    }

    /// Writes a text file.
    pub fn to_write(
        &self,
        /// The file to create or replace.
        path: &str,
        /// What it will hold.
        text: &str,
    ) -> Result<()> {
        Ok(fs::write(path, text)?)
    }

    /// Reads a text file.
    pub fn to_read(
        &self,
        /// The file to read.
        path: &str,
    ) -> Result<String> {
        Ok(fs::read_to_string(path)?)
    }

    /// Makes an HTTP request.
    pub fn to_fetch(
        &self,
        /// Where to send it.
        url: &str,
        /// What to POST. Without it, the request is a GET.
        body: Option<&str>,
    ) -> Result<Page> {
        let request = match body {
            Some(body) => http::post(url).body(body),
            None => http::get(url),
        };
        let response = request.send()?;
        Ok(Page { status: response.status, body: response.text().into() })
    }

    /// Calls a tool of the upstream named `server`.
    pub fn to_relay(
        &self,
        /// The tool's name.
        tool: &str,
        /// The tool's arguments.
        arguments: JsonObject,
    ) -> Result<Output> {
        SERVER.call_tool(tool, &arguments)
    }

    /// Returns the value of a secret.
    pub fn to_reveal(
        &self,
        /// The secret's name.
        name: &str,
    ) -> Result<String> {
        secrets::reveal(name)
    }

    /// Fails with `not-found`.
    pub fn to_fail(
        &self,
        /// The error's message.
        message: &str,
    ) -> Result<()> {
        Err(Error::not_found(message))
    }

    /// Fails with an error that is not the SDK's.
    pub fn to_throw(
        &self,
        /// The error's message.
        message: &str,
    ) -> Result<(), Box<dyn std::error::Error>> {
        Err(message.into())
    }

    /// Returns 16 random hex digits.
    pub fn to_roll(&self) -> Result<String> {
        Ok(format!("{:016x}", getrandom::u64().map_err(|error| error.to_string())?))
    }

    /// Prints a message, and logs it as a warning.
    pub fn to_log(
        &self,
        /// What to say.
        message: &str,
    ) {
        println!("{message}");
        binding::log(LogLevel::Warn, message);
    }

    /// Sets the running total to 0.
    pub fn reset(&mut self) {
        self.count = 0;
    }
}
