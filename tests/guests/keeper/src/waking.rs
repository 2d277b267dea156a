//! Timers as JSON, and wake-ups that do as their payload says and leave a record in the store.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use paddock_sdk::serde_json::{Value, json};
use paddock_sdk::timers::{self, Cron, Timer, WakeUp};
use paddock_sdk::wit::paddock::service::timers as raw;
use paddock_sdk::{Error, Result, binding, services, store};

#[paddock_sdk::data]
#[serde(rename_all = "lowercase")]
pub enum Schedule {
    After(u64),
    At(u64),
    /// A line and its zone.
    Cron(String, String),
}

/// What a wake-up does, in this order.
#[paddock_sdk::data]
#[derive(Default)]
#[serde(default)]
struct Plan {
    /// It waits until the store has this key.
    hold: Option<String>,
    sleep_ms: u64,
    /// It fails in this many attempts.
    failures: u32,
    /// It traps in this many attempts.
    traps: u32,
    /// It calls this method.
    call: Option<String>,
    /// It sends an event of this name.
    emit: Option<String>,
    /// It sets its own timer again, with the same plan.
    again_ms: Option<u64>,
}

pub fn wake(wake_up: &WakeUp, count: u64) -> Result<()> {
    let (began, plan) = (SystemTime::now(), wake_up.json::<Plan>()?);
    let key = format!("woke/{}", began.duration_since(UNIX_EPOCH)?.as_nanos());
    let mut record = json!({
        "name": wake_up.name,
        "payload": wake_up.json::<Value>()?,
        "due": milliseconds(wake_up.due),
        "attempt": wake_up.attempt,
        "missed": wake_up.missed,
        "client": binding::caller().client,
        "count": count,
        "began": milliseconds(began),
    });
    store::set(&key, &record)?;

    plan.hold.as_deref().map_or(Ok(()), crate::hold)?;
    std::thread::sleep(Duration::from_millis(plan.sleep_ms));
    if wake_up.attempt <= plan.failures {
        return Err(Error::failed("the keeper overslept"));
    }
    assert!(wake_up.attempt > plan.traps, "the keeper fell out of bed");
    if let Some(method) = &plan.call {
        record["answer"] = json!(services::call(method, &json!({}))?.into_text());
    }
    if let Some(name) = &plan.emit {
        binding::emit(name, &wake_up.name)?;
    }
    if let Some(delay) = plan.again_ms {
        timers::after(&wake_up.name, Duration::from_millis(delay), &plan)?;
    }
    record["ended"] = json!(milliseconds(SystemTime::now()));
    store::set(&key, &record)
}

pub fn describe(timer: &Timer) -> Value {
    let cron = timer.cron.as_ref().map(|it| [&it.line, &it.zone]);
    let due = milliseconds(timer.due);
    json!({ "name": timer.name, "payload": timer.payload, "due": due, "cron": cron })
}

pub fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

impl From<Schedule> for raw::Schedule {
    fn from(schedule: Schedule) -> Self {
        match schedule {
            Schedule::After(delay) => Self::After(delay),
            Schedule::At(time) => Self::At(time),
            Schedule::Cron(line, zone) => Self::Cron(Cron { line, zone }),
        }
    }
}
