//! The sampler's use of what outlasts a call: the store, timers and processes.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use paddock_sdk::process::{self, Channel, Chunk, Command, Ending, Process, Signal};
use paddock_sdk::store::{self, Batch, Entry};
use paddock_sdk::timers::{self, Cron, Timer, WakeUp};
use paddock_sdk::{Error, Result, serde_json};

const ZONE: &str = "America/New_York";

pub fn swap(key: &str, old: Option<String>, new: Option<String>) -> Result<bool> {
    let batch = Batch::new().expect(key, old.map(String::into_bytes));
    match new {
        Some(new) => batch.set_bytes(key, new).commit(),
        None => batch.delete(key).commit(),
    }
}

pub fn rename(key: &str, to: &str) -> Result<bool> {
    let value = store::get_bytes(key)?.ok_or_else(|| Error::not_found("there is no such key"))?;
    let batch = Batch::new().expect(key, Some(value.clone())).expect(to, None);
    batch.delete(key).set_bytes(to, value).commit()
}

pub fn scan(prefix: &str, after: Option<&str>, reverse: bool) -> Result<String> {
    let mut scan = store::scan(prefix);
    if let Some(key) = after {
        scan = scan.after(key);
    }
    if reverse {
        scan = scan.reverse();
    }
    let line = |it: Entry| format!("{}={}\n", it.key, String::from_utf8_lossy(&it.value));
    scan.map(|entry| entry.map(line)).collect()
}

pub fn remind(name: &str, note: &str, at: Option<u64>, cron: Option<&str>) -> Result<u64> {
    let due = match (cron, at) {
        (Some(line), _) => timers::cron(name, Cron::new(line, ZONE), &note),
        (None, Some(at)) => timers::at(name, time(at), &note),
        (None, None) => timers::after(name, Duration::from_millis(50), &note),
    };
    due.map(milliseconds)
}

pub fn wake(it: WakeUp) -> Result<()> {
    let note: String = it.json()?;
    if note == "flaky" && it.attempt == 1 {
        return Err(Error::failed("not yet"));
    }
    store::set(&format!("woke/{}", it.name), &(note, milliseconds(it.due), it.attempt, it.missed))
}

pub fn list_timers() -> Result<String> {
    let line = |it: Timer| {
        let note: String = serde_json::from_str(&it.payload)?;
        let cron = it.cron.map_or("once".into(), |cron| cron.line);
        Ok(format!("{} {note} {} {cron}\n", it.name, milliseconds(it.due)))
    };
    timers::pending()?.into_iter().map(line).collect()
}

pub fn look_ahead(line: &str, after: u64) -> Result<String> {
    let due = Cron::new(line, ZONE).next(time(after))?;
    Ok(format!("{} {}", milliseconds(due), timers::utc_offset(ZONE, due)?))
}

pub fn shell(script: &str) -> Command {
    Command::new("sh").args(["-c", script])
}

pub fn run(script: &str, timeout: Option<u64>) -> Result<String> {
    let done = match timeout {
        Some(time) => shell(script).timeout(Duration::from_millis(time)).run()?,
        None => shell(script).run()?,
    };
    Ok([describe(Some(done.ending)), text(done.stdout), text(done.stderr)].join("|"))
}

pub fn tell(id: &str, told: &str) -> Result<String> {
    let running = Process::with_id(id);
    let cursor = running.wait(Duration::ZERO)?.stdout_bytes;
    running.write(told.as_bytes(), Duration::MAX)?;
    running.read(Channel::Stdout, cursor, u32::MAX, Duration::from_secs(30)).map(text)
}

pub fn end(id: &str) -> Result<String> {
    let running = Process::with_id(id);
    running.signal(Signal::Terminate)?;
    let ending = running.wait(Duration::MAX)?.ending;
    running.close().map(|()| describe(ending))
}

pub fn list_processes() -> String {
    let open = process::all()
        .into_iter()
        .map(|it| format!("{} {} {}", it.process.id(), it.label, describe(it.ending)));
    process::programs().into_iter().chain(open).map(|line| line + "\n").collect()
}

fn describe(ending: Option<Ending>) -> String {
    match ending {
        None => "running".into(),
        Some(Ending::Exited(code)) => format!("exited {code}"),
        Some(Ending::Signalled(number)) => format!("signalled {number}"),
        Some(Ending::TimedOut) => "timed-out".into(),
    }
}

fn text(chunk: Chunk) -> String {
    String::from_utf8_lossy(&chunk.data).into()
}

fn time(milliseconds: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_millis(milliseconds)
}

fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
