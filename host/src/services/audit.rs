//! The audit trail: a JSON line for each call and each denial, with no arguments or results.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use serde::Serialize;

use super::error::{CallError, CallErrorKind};
use crate::capabilities::{Caller, Conduct, Events};
use crate::os;

/// A write for each call would cost more than the call, so a killed host loses this much.
const WRITE_DELAY: Duration = Duration::from_millis(50);
const LARGEST_BATCH: usize = 64 << 10;
/// Oldest first. Each holds half of the trail.
const FILES: [&str; 2] = ["audit.1.jsonl", "audit.jsonl"];

pub struct Audit {
    folder: PathBuf,
    largest: AtomicUsize,
    events: Events,
    #[cfg(feature = "http")]
    pub metrics: super::metrics::Metrics,
    unwritten: Mutex<Vec<u8>>,
}

/// One call, which is recorded when this is dropped: as cancelled, unless told otherwise.
pub struct Record {
    audit: Arc<Audit>,
    caller: Arc<Caller>,
    binding: String,
    pub method: String,
    started: Instant,
    failure: Option<CallErrorKind>,
    is_wanted: bool,
    pub conduct: Conduct,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(serialize_with = "rfc3339")]
    time: SystemTime,
    event: &'static str,
    client: &'a str,
    session: &'a str,
    binding: &'a str,
    method: &'a str,
    #[serde(flatten)]
    rest: Rest<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Rest<'a> {
    Call {
        upstream_tools: &'a [String],
        duration_us: u64,
        outcome: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        omitted: Option<usize>,
    },
    Denial {
        denied: &'a str,
    },
}

fn rfc3339<S: serde::Serializer>(time: &SystemTime, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&humantime::format_rfc3339_millis(*time))
}

impl Record {
    pub fn conclude<T>(&mut self, outcome: &Result<T, CallError>) {
        self.failure = outcome.as_ref().err().map(|error| error.kind);
    }

    /// For the host's own calls, such as `initialize`: recorded only if they did something that a
    /// call's record would show.
    pub fn conclude_quietly<T>(&mut self, outcome: &Result<T, CallError>) {
        self.conclude(outcome);
        self.is_wanted =
            !self.conduct.denials.is_empty() || !self.conduct.upstream_tools.is_empty();
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        #[cfg(feature = "http")]
        self.audit.metrics.running.dec();
        if !self.is_wanted {
            return;
        }
        let Conduct { denials, upstream_tools, omitted, .. } = &self.conduct;
        let (duration, outcome) =
            (self.started.elapsed(), self.failure.map_or("ok", CallErrorKind::as_str));

        let call = Rest::Call {
            upstream_tools,
            duration_us: duration.as_micros() as u64,
            outcome,
            omitted: Some(*omitted).filter(|count| *count > 0),
        };
        let denied = denials.iter().map(|denial| ("denial", Rest::Denial { denied: &denial.what }));
        let (time, Caller { client, session, .. }) = (SystemTime::now(), &*self.caller);
        for (event, rest) in denied.chain([("call", call)]) {
            let (binding, method) = (&self.binding, &self.method);
            self.audit.add(&Line { time, event, client, session, binding, method, rest });
        }
        #[cfg(feature = "http")]
        self.audit.metrics.count(
            std::mem::take(&mut self.binding),
            outcome,
            duration,
            denials.len(),
        );
    }
}

impl Audit {
    pub fn new(folder: PathBuf, largest: usize, events: Events) -> Arc<Self> {
        Arc::new(Self {
            folder,
            largest: largest.into(),
            events,
            #[cfg(feature = "http")]
            metrics: Default::default(),
            unwritten: Mutex::default(),
        })
    }

    pub fn set_largest(&self, largest: usize) {
        self.largest.store(largest, Ordering::Relaxed);
    }

    fn largest(&self) -> usize {
        self.largest.load(Ordering::Relaxed)
    }

    pub fn begin(self: &Arc<Self>, caller: &Arc<Caller>, binding: &str, method: &str) -> Record {
        #[cfg(feature = "http")]
        self.metrics.running.inc();
        Record {
            audit: self.clone(),
            caller: caller.clone(),
            binding: binding.to_owned(),
            method: method.to_owned(),
            started: Instant::now(),
            failure: Some(CallErrorKind::Cancelled),
            is_wanted: true,
            conduct: Conduct::default(),
        }
    }

    fn add(self: &Arc<Self>, line: &Line<'_>) {
        self.events.audited(line);
        let mut unwritten = self.unwritten.lock();
        let was_empty = unwritten.is_empty();
        serde_json::to_writer(&mut *unwritten, line)
            .expect("a line has text keys, and memory takes any write");
        unwritten.push(b'\n');
        let is_full = unwritten.len() >= LARGEST_BATCH.min(self.largest() / 4);
        drop(unwritten);

        if is_full {
            self.flush();
        } else if was_empty && let Ok(runtime) = tokio::runtime::Handle::try_current() {
            let this = self.clone();
            runtime.spawn(async move {
                tokio::time::sleep(WRITE_DELAY).await;
                this.flush();
            });
        }
    }

    pub fn flush(&self) {
        let mut unwritten = self.unwritten.lock();
        if !unwritten.is_empty()
            && let Err(error) = self.append(&unwritten)
        {
            log::error!("cannot write the audit trail in {}: {error}", self.folder.display());
        }
        unwritten.clear();
    }

    // Several processes may share the trail. Each batch is one append, so lines never mix.
    fn append(&self, lines: &[u8]) -> io::Result<()> {
        let [older, newer] = FILES.map(|name| self.folder.join(name));
        let is_full = || {
            fs::metadata(&newer)
                .is_ok_and(|it| it.len() as usize + lines.len() > self.largest() / 2)
        };
        os::create_private_folder(&self.folder)?;
        if is_full() {
            // Never waited for: whoever holds it is turning the file over already.
            let lock = File::create(self.folder.join("audit.lock"))?;
            if lock.try_lock().is_ok() && is_full() {
                fs::rename(&newer, older)?;
            }
        }
        os::private_file().create(true).append(true).open(newer)?.write_all(lines)
    }
}

impl Drop for Audit {
    fn drop(&mut self) {
        self.flush();
    }
}

/// The last entries in a folder's trail, oldest first. A line that a full disk cut short is skipped.
pub fn read(
    folder: &Path,
    binding: Option<&str>,
    last: usize,
) -> io::Result<Vec<serde_json::Value>> {
    let open = |name| match File::open(folder.join(name)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        opened => Some(opened),
    };
    let files = FILES.into_iter().filter_map(open).collect::<io::Result<Vec<_>>>()?;
    let lines =
        files.into_iter().flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
    // Only the lines that are kept are parsed. Text inside a value has its quotes escaped.
    let wanted = binding
        .map(|name| format!(r#""binding":{}"#, crate::text::json(&name)))
        .unwrap_or_default();
    let (wanted, mut kept) =
        (memchr::memmem::Finder::new(&wanted), std::collections::VecDeque::new());
    for line in lines.filter(|line| line.ends_with(b"}") && wanted.find(line).is_some()) {
        kept.push_back(line);
        if kept.len() > last {
            kept.pop_front();
        }
    }
    Ok(kept.iter().filter_map(|line| serde_json::from_slice(line).ok()).collect())
}
