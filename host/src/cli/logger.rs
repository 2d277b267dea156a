//! Writes the log to standard error from a thread of its own, since a client that does not read
//! it must not stall the host.

use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::capabilities::GUEST_LOG;
use crate::printable;

/// Lines are dropped while this many bytes are waiting.
const LARGEST_BACKLOG: usize = 4 << 20;

enum Entry {
    Line(String),
    Flush(Sender<()>),
}

struct Logger {
    host: LevelFilter,
    guests: LevelFilter,
    /// Started by the first line.
    writer: OnceLock<Sender<Entry>>,
}

static BACKLOG: AtomicUsize = AtomicUsize::new(0);

/// Sets how much of the host's own news and of guests' output is shown, unless `PADDOCK_LOG` does.
pub fn install(host: LevelFilter, guests: LevelFilter) {
    let chosen = std::env::var("PADDOCK_LOG").ok().and_then(|level| level.trim().parse().ok());
    let (host, guests) = (chosen.unwrap_or(host), chosen.unwrap_or(guests));
    log::set_max_level(host.max(guests));
    let _ = log::set_logger(Box::leak(Box::new(Logger { host, guests, writer: OnceLock::new() })));
}

impl Log for Logger {
    // Libraries' lines are left out: they can hold arguments, URLs and tokens.
    fn enabled(&self, line: &Metadata<'_>) -> bool {
        match line.target() {
            GUEST_LOG => line.level() <= self.guests,
            target => target.starts_with("paddock") && line.level() <= self.host,
        }
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) || BACKLOG.load(Ordering::Relaxed) > LARGEST_BACKLOG {
            return;
        }
        let label = match record.level() {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            _ => "",
        };
        // Indented, so that a later line of a message cannot pass for a message of its own.
        let message = printable(&record.args().to_string()).replace('\n', "\n    ");
        let line = format!("{label}{message}\n");
        BACKLOG.fetch_add(line.len(), Ordering::Relaxed);
        let _ = self.writer.get_or_init(start_writer).send(Entry::Line(line));
    }

    fn flush(&self) {
        let (done, wait) = mpsc::channel();
        if self.writer.get().is_some_and(|writer| writer.send(Entry::Flush(done)).is_ok()) {
            let _ = wait.recv_timeout(Duration::from_millis(500));
        }
    }
}

fn start_writer() -> Sender<Entry> {
    let (sender, entries) = mpsc::channel();
    std::thread::spawn(move || {
        for entry in entries {
            match entry {
                Entry::Line(line) => {
                    let _ = std::io::stderr().write_all(line.as_bytes());
                    BACKLOG.fetch_sub(line.len(), Ordering::Relaxed);
                }
                Entry::Flush(done) => drop(done.send(())),
            }
        }
    });
    sender
}
