//! A guest that hands the store, timers, processes and other services to a test. It answers in JSON text.

mod programs;
mod waking;

use std::time::Duration;

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::process::{self, Channel, Process};
use paddock_sdk::serde_json::{Map, Value, json};
use paddock_sdk::store::{self, Batch};
use paddock_sdk::timers::{self, WakeUp};
use paddock_sdk::wit::paddock::service as raw;
use paddock_sdk::{Error, ErrorKind, Output, Result, services};

use crate::programs::{Launch, SignalName};
use crate::waking::Schedule;

/// Keys, each with its text or `null`.
type States = Vec<(String, Option<String>)>;

#[derive(Default)]
struct KeeperService {
    count: u64,
}

#[paddock_sdk::data]
#[serde(deny_unknown_fields)]
struct Config {
    /// A method that `initialize` calls.
    call: Option<String>,
}

/// Keeps what a test gives it.
#[cfg_attr(feature = "stateless", paddock_sdk::service(name = "WardenService", stateless))]
#[cfg_attr(not(feature = "stateless"), paddock_sdk::service)]
impl KeeperService {
    fn initialize(&mut self, config: Config) -> Result<()> {
        config.call.map_or(Ok(()), |method| services::call(&method, &json!({})).map(drop))
    }

    fn wake(&mut self, wake_up: WakeUp) -> Result<()> {
        waking::wake(&wake_up, self.count)
    }

    /// Adds one to the instance's count.
    pub fn to_count(&mut self) -> String {
        self.count += 1;
        self.count.to_string()
    }

    /// Zeroes the count.
    pub fn reset(&mut self) {
        self.count = 0;
    }

    /// Says who is calling, and how long it has.
    pub fn to_describe(&self) -> String {
        let (name, left) = (binding::name(), binding::time_left().as_millis() as u64);
        json!({ "name": name, "client": binding::caller().client, "time_left": left }).to_string()
    }

    /// Waits until the store has a key.
    pub fn to_hold(&self, key: &str) -> Result<()> {
        hold(key)
    }

    /// Traps.
    pub fn to_panic(&self) {
        panic!("the keeper panicked");
    }

    /// Sends an event.
    pub fn to_emit(&self, name: &str, data: Option<Value>) -> Result<()> {
        binding::emit(name, &data)
    }

    /// Reads a key as text.
    pub fn to_get(&self, key: &str) -> Result<String> {
        Ok(json!(store::get_bytes(key)?.as_deref().map(String::from_utf8_lossy)).to_string())
    }

    /// Commits a batch.
    pub fn to_commit(&self, expected: Option<States>, changes: States) -> Result<String> {
        let mut batch = Batch::new();
        for (key, value) in expected.unwrap_or_default() {
            batch = batch.expect(&key, value.map(String::into_bytes));
        }
        for (key, value) in changes {
            batch = match value {
                Some(value) => batch.set_bytes(&key, value),
                None => batch.delete(&key),
            };
        }
        Ok(batch.commit()?.to_string())
    }

    /// Writes numbered keys in one batch, with values that are not text.
    pub fn to_fill(&self, prefix: &str, count: u32, bytes: usize) -> Result<()> {
        let add = |batch: Batch, at| batch.set_bytes(&format!("{prefix}{at:05}"), filling(bytes));
        (0..count).fold(Batch::new(), add).commit().map(drop)
    }

    /// The length of a value that `ToFill` wrote. It fails if the bytes are any others.
    pub fn to_weigh(&self, key: &str) -> Result<String> {
        match store::get_bytes(key)? {
            Some(value) if value != filling(value.len()) => Err(Error::failed("it is damaged")),
            value => Ok(json!(value.map(|it| it.len())).to_string()),
        }
    }

    /// The keys of one page, just as the host gives it.
    pub fn to_scan(
        &self,
        prefix: &str,
        after: Option<&str>,
        limit: Option<u32>,
        reverse: Option<bool>,
    ) -> Result<String> {
        let page = raw::store::scan(prefix, after, limit.unwrap_or(1000), reverse == Some(true));
        Ok(Value::from_iter(page.map_err(from_wit)?.into_iter().map(|it| it.key)).to_string())
    }

    /// All the entries under a prefix, as text.
    pub fn to_list(&self, prefix: &str) -> Result<String> {
        let pair = |it: store::Entry| (it.key, json!(String::from_utf8_lossy(&it.value)));
        let entries: Result<Map<_, _>> = store::scan(prefix).map(|it| it.map(pair)).collect();
        Ok(Value::Object(entries?).to_string())
    }

    /// Adds one to a stored number, again and again, by compare-and-swap.
    pub fn to_increment(&self, key: &str, times: u32) -> Result<()> {
        let add = |old: Option<u64>| Ok(old.unwrap_or(0) + 1);
        (0..times).try_for_each(|_| store::update(key, add).map(drop))
    }

    /// Sets a timer, whose payload is `raw` as it stands, or else `plan`.
    pub fn to_set_timer(
        &self,
        name: &str,
        when: Schedule,
        plan: Option<Value>,
        raw: Option<String>,
    ) -> Result<String> {
        let payload = raw.unwrap_or_else(|| plan.unwrap_or(json!({})).to_string());
        Ok(raw::timers::set(name, &when.into(), &payload).map_err(from_wit)?.to_string())
    }

    /// Cancels a timer.
    pub fn to_cancel_timer(&self, name: &str) -> Result<String> {
        Ok(timers::cancel(name)?.to_string())
    }

    /// Lists the timers.
    pub fn to_list_timers(&self) -> Result<String> {
        Ok(Value::from_iter(timers::pending()?.iter().map(waking::describe)).to_string())
    }

    /// When a cron line first comes after a time.
    pub fn to_find_next(&self, line: &str, zone: &str, after: u64) -> Result<String> {
        Ok(raw::timers::next(&timers::Cron::new(line, zone), after).map_err(from_wit)?.to_string())
    }

    /// A zone's offset at a time.
    pub fn to_get_offset(&self, zone: &str, time: u64) -> Result<String> {
        Ok(raw::timers::utc_offset(zone, time).map_err(from_wit)?.to_string())
    }

    /// Lists the granted programs.
    pub fn to_list_programs(&self) -> String {
        json!(process::programs()).to_string()
    }

    /// Runs a program to its end.
    pub fn to_run(&self, command: Launch) -> Result<String> {
        Ok(programs::finished(&command.build().run()?).to_string())
    }

    /// Starts a program, and returns its id.
    pub fn to_start(&self, command: Launch) -> Result<String> {
        Ok(json!(command.build().start()?.id()).to_string())
    }

    /// Lists the open processes.
    pub fn to_list_processes(&self) -> String {
        Value::from_iter(process::all().iter().map(programs::status)).to_string()
    }

    /// Writes a text, as many times over as is asked, in one go.
    pub fn to_write(&self, id: &str, text: &str, times: Option<usize>, ms: u64) -> Result<String> {
        let data = text.repeat(times.unwrap_or(1));
        Ok(Process::with_id(id).write(data.as_bytes(), Duration::from_millis(ms))?.to_string())
    }

    /// Ends a process's input.
    pub fn to_close_input(&self, id: &str) -> Result<()> {
        Process::with_id(id).close_input()
    }

    /// Reads a process's standard output.
    pub fn to_read(&self, id: &str, cursor: u64, most: Option<u32>, ms: u64) -> Result<String> {
        let (most, wait) = (most.unwrap_or(u32::MAX), Duration::from_millis(ms));
        let chunk = Process::with_id(id).read(Channel::Stdout, cursor, most, wait)?;
        let text = String::from_utf8_lossy(&chunk.data);
        Ok(json!({ "start": chunk.start, "text": text, "last": chunk.last }).to_string())
    }

    /// Waits for a process.
    pub fn to_wait(&self, id: &str, ms: u64) -> Result<String> {
        Ok(programs::status(&Process::with_id(id).wait(Duration::from_millis(ms))?).to_string())
    }

    /// Signals a process.
    pub fn to_signal(&self, id: &str, signal: SignalName) -> Result<()> {
        Process::with_id(id).signal(signal.into())
    }

    /// Closes a process.
    pub fn to_close(&self, id: &str) -> Result<()> {
        Process::with_id(id).close()
    }

    /// Lists the granted methods of other bindings.
    pub fn to_list_methods(&self) -> Result<String> {
        Ok(Value::from_iter(services::methods()?.into_iter().map(|it| it.name)).to_string())
    }

    /// Calls another binding, once the store has the key `hold`. Its error gains this one's name.
    pub fn to_call(
        &self,
        method: &str,
        arguments: Option<Value>,
        timeout_ms: Option<u64>,
        hold: Option<&str>,
    ) -> Result<Output> {
        hold.map_or(Ok(()), crate::hold)?;
        let arguments = arguments.unwrap_or(json!({}));
        let output = match timeout_ms.map(Duration::from_millis) {
            Some(time) => services::call_within(method, &arguments, time),
            None => services::call(method, &arguments),
        };
        output.map_err(|error| error.context(format!("{} heard", binding::name())))
    }
}

fn hold(key: &str) -> Result<()> {
    binding::log(LogLevel::Warn, format!("holding for {key}"));
    while store::get_bytes(key)?.is_none() {
        if binding::time_left().is_zero() {
            return Err(Error::new(ErrorKind::Cancelled, "there is no time left"));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

fn filling(bytes: usize) -> Vec<u8> {
    let mut filling = Vec::from_iter((0..=u8::MAX).rev()).repeat(bytes.div_ceil(256));
    filling.truncate(bytes);
    filling
}

fn from_wit(error: raw::types::Error) -> Error {
    Error::new(error.kind, error.message)
}
