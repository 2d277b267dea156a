//! The sampler in Rust: the service that one behaviour suite calls in every language.

mod lasting;
#[cfg(test)]
mod tests;

use std::fs;
use std::time::Duration;

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::mcp::Upstream;
use paddock_sdk::user::{self, Answer};
use paddock_sdk::{Content, Error, JsonObject, Messages, Output, Prompt, Resource, Result};
use paddock_sdk::{directory, http, secrets, services, timers, web};

const SERVER: Upstream = Upstream::named("server");
const TOTAL: &str = "count://total";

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

#[paddock_sdk::data]
struct Amount {
    by: i64,
    reason: Option<String>,
}

#[paddock_sdk::data]
struct Greeted {
    name: String,
}

#[derive(Default)]
struct SamplerService {
    config: Config,
    count: i64,
}

/// Shows what a service can do.
#[paddock_sdk::service(needs(
    root("/data", "Files to write and read", write, optional),
    directory("To list the bindings", optional),
    program("sh", "To run scripts", optional),
    service("T.ToCount", "To count elsewhere", optional),
    public("/count", "To show the total to anyone", optional)
))]
impl SamplerService {
    fn initialize(&mut self, config: Config) {
        self.config = config;
    }

    fn instructions(&self) -> &str {
        "Sample freely."
    }

    fn resources(&self) -> Result<Vec<Resource>> {
        Ok(vec![Resource::new(TOTAL, "total").mime_type("text/plain")])
    }

    fn resource_templates(&self) -> Result<Vec<Resource>> {
        Ok(vec![Resource::template("count://{name}", "counts")])
    }

    fn read_resource(&self, uri: &str) -> Result<Vec<Content>> {
        match uri {
            TOTAL => Ok(vec![Content::Text(self.count.to_string())]),
            _ => Err(Error::no_such_resource(uri)),
        }
    }

    fn prompts(&self) -> Result<Vec<Prompt>> {
        Ok(vec![Prompt::new("greet", "Greets someone.").required("name", "Whom to greet.")])
    }

    fn get_prompt(&self, _name: &str, arguments: Greeted) -> Result<Messages> {
        Ok(Messages::new().user(self.to_greet(&arguments.name)))
    }

    fn wake(&mut self, wake_up: timers::WakeUp) -> Result<()> {
        lasting::wake(wake_up)
    }

    fn web(&mut self, request: web::Request) -> Result<web::Response> {
        match (&*request.method, &*request.path()) {
            ("GET", "/count") => web::Response::of_json(&self.count),
            ("POST", "/count") => {
                self.to_count(request.form("by").and_then(|by| by.parse().ok()));
                Ok(web::Response::redirect("/count"))
            }
            _ => Err(Error::not_found("there is no such page")),
        }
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

    /// Asks how much to add to the running total, and returns what the person did.
    pub fn to_ask(
        &mut self,
        /// The question.
        message: &str,
    ) -> Result<String> {
        let action = match user::ask::<Amount>("amount", message)? {
            Answer::Accepted(amount) => {
                self.to_count(Some(amount.by));
                "accepted"
            }
            Answer::Declined => "declined",
            Answer::Dismissed => "dismissed",
        };
        Ok(action.into())
    }

    /// Reports progress, sends an event, and says that the total has changed.
    #[method(alias = "announce")]
    pub fn to_announce(
        &self,
        /// What to say.
        message: &str,
    ) -> Result<()> {
        binding::progress(0.5, Some(2.0), Some(message));
        binding::progress(2.0, None, None);
        binding::emit("announced", &message)?;
        binding::resource_updated(TOTAL);
        Ok(())
    }

    /// Returns the names of the host's bindings, a line for each.
    pub fn to_list_bindings(&self) -> Result<String> {
        Ok(directory::bindings()?.into_iter().map(|it| it.name + "\n").collect())
    }

    /// Changes a stored value if it is as expected, and returns whether it was.
    pub fn to_swap(
        &self,
        /// Which value.
        key: &str,
        /// What it must be. Without this, it must be absent.
        old: Option<String>,
        /// What it becomes. Without this, it is removed.
        new: Option<String>,
    ) -> Result<bool> {
        lasting::swap(key, old, new)
    }

    /// Moves a stored value to a key that is free, and returns whether it was.
    pub fn to_move(
        &self,
        /// Which value.
        key: &str,
        /// Its new key.
        to: &str,
    ) -> Result<bool> {
        lasting::rename(key, to)
    }

    /// Returns stored entries, a line for each.
    pub fn to_scan(
        &self,
        /// What their keys start with.
        prefix: &str,
        /// The key to start past.
        after: Option<&str>,
        /// Whether the last comes first.
        #[serde(default)]
        reverse: bool,
    ) -> Result<String> {
        lasting::scan(prefix, after, reverse)
    }

    /// Sets a timer, by default for 50 ms from now, and returns when it is due.
    pub fn to_remind(
        &self,
        /// The timer's name.
        name: &str,
        /// Its payload.
        note: &str,
        /// A time, in milliseconds since 1970.
        at: Option<u64>,
        /// A cron line, for New York.
        cron: Option<&str>,
    ) -> Result<u64> {
        lasting::remind(name, note, at, cron)
    }

    /// Removes a timer, and returns whether there was one.
    pub fn to_cancel(
        &self,
        /// The timer's name.
        name: &str,
    ) -> Result<bool> {
        timers::cancel(name)
    }

    /// Returns the timers that are set, a line for each.
    pub fn to_list_timers(&self) -> Result<String> {
        lasting::list_timers()
    }

    /// Returns when a cron line next comes in New York, and the offset from UTC then.
    pub fn to_look_ahead(
        &self,
        /// The line.
        cron: &str,
        /// A time, in milliseconds since 1970.
        after: u64,
    ) -> Result<String> {
        lasting::look_ahead(cron, after)
    }

    /// Runs a script to its end, and returns its ending and both of its outputs.
    pub fn to_run(
        &self,
        /// What `sh` runs.
        script: &str,
        /// How many milliseconds it may take.
        timeout: Option<u64>,
    ) -> Result<String> {
        lasting::run(script, timeout)
    }

    /// Starts a script that outlasts the call, and returns its id.
    pub fn to_start(
        &self,
        /// What `sh` runs.
        script: &str,
    ) -> Result<String> {
        Ok(lasting::shell(script).label("sample").keep().start()?.id().into())
    }

    /// Writes to a process, and returns what it prints next.
    pub fn to_tell(
        &self,
        /// Which process.
        id: &str,
        /// What to write.
        text: &str,
    ) -> Result<String> {
        lasting::tell(id, text)
    }

    /// Terminates and closes a process, and returns its ending.
    pub fn to_end(
        &self,
        /// Which process.
        id: &str,
    ) -> Result<String> {
        lasting::end(id)
    }

    /// Returns the granted programs and then the open processes, a line for each.
    pub fn to_list_processes(&self) -> String {
        lasting::list_processes()
    }

    /// Calls a method of another binding.
    pub fn to_call(
        &self,
        /// Its name, as `Binding.Method`.
        method: &str,
        /// Its arguments.
        arguments: JsonObject,
        /// How many milliseconds it may take.
        timeout: Option<u64>,
    ) -> Result<Output> {
        match timeout {
            Some(time) => services::call_within(method, &arguments, Duration::from_millis(time)),
            None => services::call(method, &arguments),
        }
    }

    /// Returns the methods that it may call, a line for each.
    pub fn to_list_methods(&self) -> Result<String> {
        Ok(services::methods()?.into_iter().map(|it| it.name + "\n").collect())
    }

    /// Returns how many milliseconds this call has left.
    pub fn to_get_time_left(&self) -> u64 {
        binding::time_left().as_millis() as u64
    }

    /// Sets the running total to 0.
    pub fn reset(&mut self) {
        self.count = 0;
    }
}
