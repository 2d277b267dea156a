//! A guest that talks to its caller during a call, and offers resources, prompts and pages.

mod offers;
mod pages;
mod questions;

use std::collections::BTreeMap;
use std::time::Duration;

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::directory::{self, Binding};
use paddock_sdk::mcp::Upstream;
use paddock_sdk::serde_json::Value;
use paddock_sdk::{Content, Error, JsonObject, Messages, Output, Prompt, Resource, Result};
use paddock_sdk::{http, user, web};

use crate::offers::{Offers, PromptArguments};
use crate::pages::Page;
use crate::questions::{Asked, Order};

#[derive(Default)]
struct TalkerService {
    count: u64,
    asking_runs: u64,
    offers: Offers,
    pages: BTreeMap<String, Page>,
}

#[paddock_sdk::data]
#[serde(deny_unknown_fields)]
struct Config {
    /// Any text, for telling bindings apart.
    label: Option<String>,
    /// What the web module answers, by path.
    #[serde(default)]
    pages: BTreeMap<String, Page>,
}

/// Says what a test asks of it.
#[cfg_attr(feature = "stateless", paddock_sdk::service(name = "ChorusService", stateless))]
#[cfg_attr(not(feature = "stateless"), paddock_sdk::service)]
impl TalkerService {
    fn initialize(&mut self, config: Config) {
        self.pages = config.pages;
    }

    fn instructions(&self) -> &str {
        "Talk freely."
    }

    /// Adds one to the count, and returns it.
    #[method(alias = "count-up")]
    pub fn to_count(&mut self) -> String {
        self.count += 1;
        self.count.to_string()
    }

    /// Zeroes the count.
    pub fn reset(&mut self) {
        self.count = 0;
    }

    /// Reports each step, with a sleep after it.
    pub fn to_report_progress(&self, steps: u32, ms: Option<u64>) -> &str {
        for step in 1..=steps {
            binding::progress(step.into(), Some(steps.into()), Some(&format!("step {step}")));
            sleep(ms);
        }
        "done"
    }

    /// Logs the message once at each level, from the lowest.
    pub fn to_log(&self, message: &str) {
        binding::log(LogLevel::Debug, format!("debug: {message}"));
        binding::log(LogLevel::Info, format!("info: {message}"));
        binding::log(LogLevel::Warn, format!("warn: {message}"));
        binding::log(LogLevel::Error, format!("error: {message}"));
    }

    /// Asks a question, once or several times.
    pub fn to_ask(
        &mut self,
        message: Option<&str>,
        schema: Option<JsonObject>,
        times: Option<u32>,
    ) -> Result<Asked> {
        self.asking_runs += 1;
        let answers =
            questions::ask(message.unwrap_or("Who are you?"), schema, times.unwrap_or(1))?;
        Ok(Asked { runs: self.asking_runs, answers })
    }

    /// Asks with a form that is made from a type.
    pub fn to_take_order(&self) -> Result<Order> {
        let order = user::ask("order", "What will it be?")?.accepted();
        order.ok_or_else(|| Error::failed("nothing was ordered"))
    }

    /// Emits an event.
    pub fn to_emit(&self, name: &str, data: Option<Value>) -> Result<()> {
        binding::emit(name, &data)
    }

    /// Announces that a resource has changed.
    pub fn to_update_resource(&self, uri: &str) {
        binding::resource_updated(uri);
    }

    /// Lists one more resource.
    pub fn to_add_resource(&mut self, uri: String, text: String) {
        self.offers.added_resources.insert(uri, text);
        binding::methods_changed();
    }

    /// Lists one more prompt.
    pub fn to_add_prompt(&mut self, name: String) {
        self.offers.added_prompts.insert(name);
        binding::methods_changed();
    }

    /// Returns a link to a resource.
    pub fn to_link(&self, uri: Option<&str>) -> Content {
        Content::link(uri.unwrap_or(offers::GREETING), "link")
    }

    /// Sleeps, and returns the binding's label.
    pub fn to_sleep(&self, ms: u64) -> Result<String> {
        announce_and_sleep(ms);
        Ok(binding::config::<Config>()?.label.unwrap_or_default())
    }

    /// Sleeps, and then returns the body at a URL.
    pub fn to_sleep_then_fetch(&self, ms: u64, url: &str, early: Option<bool>) -> Result<String> {
        after_sleep(ms, early, || Ok(http::get(url).send()?.text().into()))
    }

    /// Sleeps, and then returns a file's text.
    pub fn to_sleep_then_read(&self, ms: u64, path: &str, early: Option<bool>) -> Result<String> {
        after_sleep(ms, early, || Ok(std::fs::read_to_string(path)?))
    }

    /// Sleeps, and then returns the result of an upstream's tool.
    pub fn to_sleep_then_call(
        &self,
        ms: u64,
        upstream: String,
        tool: &str,
        arguments: Option<JsonObject>,
        early: Option<bool>,
    ) -> Result<Output> {
        let (upstream, arguments) = (Upstream::from(upstream), arguments.unwrap_or_default());
        after_sleep(ms, early, || upstream.call_tool(tool, &arguments))
    }

    /// Lists the directory.
    pub fn to_list_directory(&self) -> Result<Vec<Binding>> {
        directory::bindings()
    }

    fn resources(&self) -> Result<Vec<Resource>> {
        Ok(self.offers.resources())
    }

    fn resource_templates(&self) -> Result<Vec<Resource>> {
        Ok(offers::templates())
    }

    fn read_resource(&self, uri: &str) -> Result<Vec<Content>> {
        Ok(vec![self.offers.read(uri, self.count)?])
    }

    fn prompts(&self) -> Result<Vec<Prompt>> {
        Ok(self.offers.prompts())
    }

    fn get_prompt(&self, name: &str, arguments: PromptArguments) -> Result<Messages> {
        self.offers.fill(name, arguments)
    }

    fn web(&mut self, request: web::Request) -> Result<web::Response> {
        match self.pages.get(&*request.path()) {
            Some(page) => Ok(page.response()),
            None if request.path() == "/count" => {
                Ok(web::Response::of_type("text/plain", self.to_count()))
            }
            None => pages::answer(&request),
        }
    }
}

fn after_sleep<T>(ms: u64, early: Option<bool>, act: impl Fn() -> Result<T>) -> Result<T> {
    if early == Some(true) {
        act()?;
    }
    announce_and_sleep(ms);
    act()
}

/// A test waits for one of these signs, and so knows that the call is under way.
fn announce_and_sleep(ms: u64) {
    binding::log(LogLevel::Warn, "talker sleeping");
    binding::progress(0.0, None, Some("sleeping"));
    sleep(Some(ms));
}

fn sleep(ms: Option<u64>) {
    if let Some(ms) = ms {
        std::thread::sleep(Duration::from_millis(ms));
    }
}
