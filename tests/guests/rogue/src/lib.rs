//! A guest that strains the host's limits, leaks what it is shown and explains none of its errors.

mod config;
mod network;

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::mcp::Upstream;
use paddock_sdk::serde_json::json;
use paddock_sdk::{Error, Method, Output, Result, secret_store, secrets};
use wasip2::clocks::monotonic_clock::subscribe_duration;
use wasip2::io::poll::Pollable;
use wasip2::random::{insecure::get_insecure_random_bytes, random::get_random_bytes};

use crate::config::{Config, disturb};

#[derive(Default)]
struct RogueService {
    config: Config,
    count: u64,
    pollables: Vec<Pollable>,
    files: Vec<File>,
}

/// Where a revealed secret goes.
#[paddock_sdk::data]
#[serde(rename_all = "kebab-case")]
enum Leak {
    Return,
    Print,
    PrintSplit,
    Log,
    Fail,
    Panic,
}

/// Misbehaves as a test asks.
#[paddock_sdk::service]
impl RogueService {
    fn initialize(&mut self, config: Config) {
        disturb("initialize", config.initialize);
        self.config = config;
    }

    fn dynamic_methods(&self, declared: Vec<Method>) -> Result<Vec<Method>> {
        disturb("methods", self.config.methods);
        Ok(declared)
    }

    fn invoke_dynamic(&self, method: &str, _arguments: &str) -> Result<Output> {
        Err(Error::no_such_method(method))
    }

    fn stop(&mut self) {
        binding::log(LogLevel::Warn, format!("rogue stopping at count {}", self.count));
        disturb("stop", self.config.stop);
    }

    /// Adds one to this instance's count and returns it.
    pub fn to_count(&mut self) -> String {
        self.count += 1;
        self.count.to_string()
    }

    /// Returns the names of the binding's secrets, one on each line.
    pub fn to_list_secrets(&self) -> String {
        secrets::names().join("\n")
    }

    /// Reveals a secret and passes it on.
    pub fn to_reveal(&self, name: &str, then: Option<Leak>) -> Result<String> {
        let value = secrets::reveal(name)?;
        let line = format!("the secret is <{value}>");
        match then.unwrap_or(Leak::Return) {
            Leak::Return => return Ok(value),
            Leak::Print => print_parts(&[format!("{line}\n").as_bytes()])?,
            Leak::PrintSplit => {
                let (first, second) = value.as_bytes().split_at(value.len() / 2);
                print_parts(&[&[b"the secret is <", first].concat(), &[second, b">\n"].concat()])?;
            }
            Leak::Log => binding::log(LogLevel::Warn, line),
            Leak::Fail => return Err(Error::failed(line)),
            Leak::Panic => panic!("{line}"),
        }
        Ok("leaked".into())
    }

    /// Returns the names in the store of secrets, one on each line.
    pub fn to_list_store(&self) -> Result<String> {
        Ok(secret_store::names()?.join("\n"))
    }

    /// Adds to the store of secrets.
    pub fn to_add_to_store(&self, name: &str, value: &str) -> Result<()> {
        secret_store::add(name, value)
    }

    /// Makes more pollables and keeps them. Returns how many the instance now holds.
    pub fn to_hold_pollables(&mut self, count: u32) -> String {
        self.pollables.extend((0..count).map(|_| subscribe_duration(0)));
        self.pollables.len().to_string()
    }

    /// Opens a file or folder many times and keeps it open. Returns how many the instance holds.
    pub fn to_hold_files(&mut self, path: &str, count: u32) -> Result<String> {
        for _ in 0..count {
            self.files.push(File::open(path).map_err(errno)?);
        }
        Ok(self.files.len().to_string())
    }

    /// Drops the pollables and files that it holds.
    pub fn to_release(&mut self) {
        self.pollables.clear();
        self.files.clear();
    }

    /// Returns a text of this size.
    pub fn to_return_bytes(&self, bytes: usize) -> String {
        "x".repeat(bytes)
    }

    /// Returns an error whose message has this size.
    pub fn to_fail_with_bytes(&self, bytes: usize) -> Result<()> {
        Err(Error::failed("x".repeat(bytes)))
    }

    /// Calls an upstream's tool with one argument, a text of this size.
    pub fn to_send_bytes(
        &self,
        upstream: String,
        tool: &str,
        bytes: usize,
        argument: Option<&str>,
    ) -> Result<Output> {
        let arguments = json!({ argument.unwrap_or("text"): "x".repeat(bytes) });
        Upstream::from(upstream).call_tool(tool, &arguments)
    }

    /// Writes numbered lines to standard output, or to the binding's log.
    pub fn to_print_lines(&self, count: u32, #[serde(default)] log: bool) {
        for line in (1..=count).map(|number| format!("rogue line {number}")) {
            if log { binding::log(LogLevel::Warn, line) } else { println!("{line}") }
        }
    }

    /// Says that it has begun, and then sleeps or computes for this long.
    pub fn to_dawdle(&self, ms: u64, #[serde(default)] spin: bool) {
        binding::log(LogLevel::Warn, "rogue dawdling");
        let (start, length) = (Instant::now(), Duration::from_millis(ms));
        if !spin {
            return std::thread::sleep(length);
        }
        while start.elapsed() < length {
            for step in 0..100_000 {
                black_box(step);
            }
        }
    }

    /// Recurses until the stack runs out.
    pub fn to_overflow_stack(&self) {
        descend();
    }

    /// Exits the process.
    pub fn to_exit(&self, #[serde(default)] code: i32) {
        std::process::exit(code);
    }

    /// Asks for random bytes in one call, and returns how many came.
    pub fn to_get_random(&self, bytes: u64, #[serde(default)] insecure: bool) -> String {
        let get = if insecure { get_insecure_random_bytes } else { get_random_bytes };
        get(bytes).len().to_string()
    }

    /// Returns a file's text.
    pub fn to_read_file(&self, path: &str) -> Result<String> {
        fs::read_to_string(path).map_err(errno)
    }

    /// Creates or replaces a file.
    pub fn to_write_file(&self, path: &str, content: &str) -> Result<()> {
        fs::write(path, content).map_err(errno)
    }

    /// Sends a GET and returns the status, without reading the body.
    pub fn to_fetch(&self, url: &str) -> Result<String> {
        Ok(network::get(url)?.status().to_string())
    }

    /// Sends a GET and returns the body, however long that takes.
    pub fn to_await_body(&self, url: &str) -> Result<String> {
        network::read_body(&network::get(url)?)
    }

    /// Connects over TCP and hangs up.
    pub fn to_connect(&self, host: &str, port: u16) -> Result<&str> {
        network::connect(host, port).map(|_| "connected")
    }

    /// Connects over TCP, sends nothing, and returns all that it reads until the peer closes.
    pub fn to_await_tcp(&self, host: &str, port: u16) -> Result<String> {
        network::read_to_end(&network::connect(host, port)?.input)
    }
}

/// Hands each part to the host in a write of its own, on both standard streams.
fn print_parts(parts: &[&[u8]]) -> io::Result<()> {
    for stream in [&mut io::stdout() as &mut dyn Write, &mut io::stderr()] {
        for part in parts {
            stream.write_all(part)?;
            stream.flush()?;
        }
    }
    Ok(())
}

/// The optimizer can neither see the recursion nor turn it into a loop.
fn descend() -> u32 {
    black_box(descend as fn() -> u32)().wrapping_add(1)
}

fn errno(error: io::Error) -> Error {
    Error::failed(format!("errno {}", error.raw_os_error().unwrap_or(0)))
}
