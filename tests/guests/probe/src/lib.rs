//! A guest that tries every ability of the host, and misbehaves on request.

mod config;
mod files;
mod sockets;
mod wasi_config;
mod wasi_http;

use std::collections::BTreeMap;
use std::fs;
use std::hint::black_box;
use std::time::{Duration, Instant};

use paddock_sdk::binding::{self, Caller, LogLevel};
use paddock_sdk::mcp::{self, Upstream};
use paddock_sdk::{Content, Error, JsonObject, Method, Output, Result, http};

use crate::config::Config;

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

#[derive(Default)]
struct ProbeService {
    count: u64,
    initializations: u64,
    instructions: Option<String>,
    added_methods: Vec<String>,
    hoard: Vec<Vec<u8>>,
}

#[paddock_sdk::data]
struct Binding {
    name: String,
    key: String,
    config: JsonObject,
    caller: Caller,
    upstreams: Vec<String>,
}

#[paddock_sdk::data]
struct Reply {
    status: u16,
    headers: BTreeMap<String, String>,
    body: String,
}

#[paddock_sdk::data]
struct Point {
    x: i64,
    y: i64,
}

/// Tries what a test asks of it.
#[paddock_sdk::service]
impl ProbeService {
    fn initialize(&mut self, config: Config) -> Result<()> {
        self.initializations += 1;
        binding::log(LogLevel::Info, "probe initializing");
        config.disturb_initialize()?;
        self.instructions = config.instructions;
        Ok(())
    }

    fn instructions(&self) -> &str {
        self.instructions.as_deref().unwrap_or("Probe with care.")
    }

    fn stop(&mut self) {
        binding::log(LogLevel::Warn, format!("probe stopped at count {}", self.count));
    }

    /// Adds one to this instance's count and returns it.
    pub fn to_count(&mut self) -> String {
        self.count += 1;
        self.count.to_string()
    }

    /// Sets the count back to zero. It is not a tool.
    pub fn reset(&mut self) {
        self.count = 0;
    }

    /// Returns how many times `initialize` ran in this instance.
    #[method(read_only, title = "Count initializations")]
    pub fn to_count_initializations(&self) -> String {
        self.initializations.to_string()
    }

    /// Returns what the host says about the binding and the caller.
    pub fn to_describe_binding(&self) -> Result<Binding> {
        Ok(Binding {
            name: binding::name(),
            key: binding::key(),
            config: binding::config()?,
            caller: binding::caller(),
            upstreams: mcp::upstreams().iter().map(|upstream| upstream.name().into()).collect(),
        })
    }

    /// Returns a file's text.
    pub fn to_read_file(&self, path: &str) -> Result<String> {
        Ok(fs::read_to_string(path)?)
    }

    /// Creates or replaces a file.
    pub fn to_write_file(&self, path: &str, content: &str) -> Result<()> {
        Ok(fs::write(path, content)?)
    }

    /// Returns a folder's entries, sorted, one on each line.
    pub fn to_list_folder(&self, path: &str) -> Result<String> {
        files::list(path)
    }

    /// Removes a file or an empty folder.
    pub fn to_remove(&self, path: &str) -> Result<()> {
        Ok(fs::remove_file(path).or_else(|error| fs::remove_dir(path).map_err(|_| error))?)
    }

    /// Makes `path` a symbolic link to `target`.
    pub fn to_symlink(&self, path: &str, target: &str) -> Result<()> {
        files::symlink(path, target)
    }

    /// Returns every environment variable.
    pub fn to_get_environment(&self) -> BTreeMap<String, String> {
        std::env::vars().collect()
    }

    /// Returns one value from `wasi:config`, or all of them.
    pub fn to_get_wasi_config(&self, key: Option<&str>) -> Result<BTreeMap<String, String>> {
        wasi_config::get(key)
    }

    /// Makes an HTTP request. Any status is a success.
    pub fn to_fetch(
        &self,
        url: &str,
        method: Option<&str>,
        #[serde(default)] headers: BTreeMap<String, String>,
        #[serde(default)] body: String,
        /// Sends through `paddock:service/http`, and not `wasi:http`.
        #[serde(default)]
        whole: bool,
        /// How long a `whole` exchange may take.
        timeout_ms: Option<u64>,
    ) -> Result<Reply> {
        let mut request = http::Request::new(method.unwrap_or("GET"), url).body(body);
        for (name, value) in headers {
            request = request.header(&name, value);
        }
        request.timeout = timeout_ms.map(Duration::from_millis);
        let response = if whole { request.send() } else { wasi_http::send(request) }?;
        let body = response.text().into();
        Ok(Reply { status: response.status, headers: response.headers.into_iter().collect(), body })
    }

    /// Returns a name's addresses, one on each line.
    pub fn to_look_up(&self, name: &str) -> Result<String> {
        Ok(sockets::look_up(name)?.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
    }

    /// Connects over TCP, sends the text, ends its side, and returns all that comes back.
    pub fn to_connect(&self, host: &str, port: u16, send: Option<&str>) -> Result<String> {
        sockets::exchange(host, port, send.unwrap_or_default())
    }

    /// Sends one UDP datagram.
    pub fn to_send_udp(&self, host: &str, port: u16, send: &str) -> Result<()> {
        sockets::send_datagram(host, port, send)
    }

    /// Listens on a loopback TCP port, and stops at once.
    pub fn to_listen(&self, port: Option<u16>) -> Result<()> {
        sockets::listen(port.unwrap_or(0))
    }

    /// Writes a line to each place that is given one.
    pub fn to_print(&self, stdout: Option<&str>, stderr: Option<&str>, log: Option<&str>) {
        stdout.inspect(|line| println!("{line}"));
        stderr.inspect(|line| eprintln!("{line}"));
        log.inspect(|line| binding::log(LogLevel::Warn, line));
    }

    /// Returns an error.
    pub fn to_fail(&self, message: &str) -> Result<()> {
        Err(Error::failed(message))
    }

    /// Panics.
    pub fn to_panic(&self, message: &str) {
        panic!("{message}");
    }

    /// Computes for `ms`, or for ever and without calling the host.
    pub fn to_spin(&self, ms: Option<u64>) {
        let end = ms.map(|ms| Instant::now() + Duration::from_millis(ms));
        while end.is_none_or(|end| Instant::now() < end) {
            for step in 0..100_000 {
                black_box(step);
            }
        }
    }

    /// Sleeps.
    pub fn to_sleep(&self, ms: u64) {
        std::thread::sleep(Duration::from_millis(ms));
    }

    /// Fills more memory and keeps it. Returns how many MiB the instance now holds.
    pub fn to_allocate(&mut self, mib: u32) -> String {
        self.hoard.extend((0..mib).map(|_| black_box(vec![1; 1 << 20])));
        self.hoard.len().to_string()
    }

    /// Calls a tool of any upstream.
    pub fn to_call_upstream(
        &self,
        upstream: String,
        tool: &str,
        #[serde(default)] arguments: JsonObject,
    ) -> Result<Output> {
        Upstream::from(upstream).call_tool(tool, &arguments)
    }

    /// Returns its arguments as a structured object.
    pub fn to_make_point(&self, x: i64, y: i64) -> Point {
        Point { x, y }
    }

    /// Returns the numbers from 1 to `count` as a structured list.
    pub fn to_make_list(&self, count: u32) -> Vec<u32> {
        (1..=count).collect()
    }

    /// Returns an image that holds only PNG's signature.
    pub fn to_make_image(&self) -> Content {
        Content::image("image/png", PNG_SIGNATURE)
    }

    /// Returns "long".
    pub fn to_answer_under_a_name_that_is_far_too_long_for_any_client_to_accept(&self) -> &str {
        "long"
    }

    /// Adds a method that returns its own name, and tells the host.
    pub fn to_add_method(&mut self, name: String) {
        self.added_methods.push(name);
        binding::methods_changed();
    }

    fn dynamic_methods(&self, mut methods: Vec<Method>) -> Result<Vec<Method>> {
        methods.extend(self.added_methods.iter().map(|name| Method {
            name: name.clone(),
            description: "Returns its own name.".into(),
            input_schema: r#"{"type":"object"}"#.into(),
            output_schema: None,
            annotations: None,
            extra: None,
        }));
        Ok(methods)
    }

    fn invoke_dynamic(&self, method: &str, _arguments: &str) -> Result<Output> {
        let added = self.added_methods.iter().find(|name| *name == method);
        added.map(Output::text).ok_or_else(|| Error::no_such_method(method))
    }
}
