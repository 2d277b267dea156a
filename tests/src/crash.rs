//! Kills hosts in the middle of writes and wake-ups, and checks what the next one finds.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Dice, HttpHost, PATIENCE, Project, eventually, toml};

const WRITERS: usize = 3;
/// With [`PADDING`], enough that a batch spans several of the database's pages.
const KEYS_IN_BATCH: usize = 8;
const PADDING: usize = 1500;
const LONGEST_ROUND_MS: usize = 200;

/// What came through.
#[derive(Debug, Default)]
pub struct Survived {
    /// Batches that were acknowledged.
    pub batches: usize,
    /// Batches that were made whole, though the host died before it could say so.
    pub unacknowledged: usize,
    /// Timers that were acknowledged, each of which has fired.
    pub timers: usize,
    /// Wake-ups that were cut off, and so had to run again.
    pub interrupted: usize,
}

/// Each round ends with `kill -9`. In every third, two hosts share the store and die in turn.
pub fn crash(rounds: usize, seed: u64) -> Survived {
    let project = Project::new(&toml::binding("A", "warden", "limits.wake-rate = 1000"));
    project.run(&["check"]).success();
    let (mut dice, mut survived) = (Dice::seeded(seed), Survived::default());
    let (mut written, mut timers) = ([0; WRITERS], BTreeSet::new());

    for round in 0..rounds {
        let count = if round % 3 == 2 { 2 } else { 1 };
        let hosts = Vec::from_iter((0..count).map(|_| project.serve_http()));
        survived.unacknowledged += check_batches(&hosts[0], &mut written);
        check_timers(&hosts[0], &timers);

        let (begun, timer_seed) = (&AtomicUsize::new(0), dice.roll(1 << 30) as u64);
        thread::scope(|scope| {
            for (writer, last) in written.iter_mut().enumerate() {
                let host = &hosts[writer % count];
                scope.spawn(move || write_batches(host, writer, last, begun));
            }
            let setter = scope.spawn(|| set_timers(&hosts[0], round, timer_seed, begun));
            // Owned here, so that a panic below also ends the threads that the scope waits for.
            let victims = Vec::from_iter(hosts.iter().map(Victim));
            eventually("all are under way", || begun.load(Ordering::Relaxed) > WRITERS);
            for victim in victims {
                thread::sleep(Duration::from_millis(dice.roll(LONGEST_ROUND_MS) as u64));
                drop(victim);
            }
            timers.extend(setter.join().expect("no timer is refused"));
        });
    }

    let host = project.serve_http();
    survived.unacknowledged += check_batches(&host, &mut written);
    eventually("every timer is spent", || ask(&host, "ToListTimers", json!({})) == json!([]));
    survived.interrupted = check_timers(&host, &timers);
    survived.batches = written.iter().sum::<usize>() - survived.unacknowledged;
    Survived { timers: timers.len(), ..survived }
}

/// Kills its host when it is dropped.
struct Victim<'a>(&'a HttpHost);

impl Drop for Victim<'_> {
    fn drop(&mut self) {
        self.0.process.signal("KILL");
    }
}

/// Batch `n` adds `log/WRITER/n`, and sets each key under `batch/WRITER/` to `n`.
fn write_batches(host: &HttpHost, writer: usize, last: &mut usize, begun: &AtomicUsize) {
    let first = *last + 1;
    for number in first.. {
        let keys = (0..KEYS_IN_BATCH).map(|key| format!("batch/{writer}/{key}"));
        let mut changes = Vec::from_iter(keys.map(|key| json!([key, padded(number)])));
        changes.push(json!([format!("log/{writer}/{number:08}"), ""]));
        if !is_acknowledged(host, "ToCommit", json!({ "changes": changes })) {
            return;
        }
        *last = number;
        begun.fetch_add((number == first).into(), Ordering::Relaxed);
    }
}

fn padded(number: usize) -> String {
    format!("{number:0PADDING$}")
}

/// Returns the names of those that were acknowledged.
fn set_timers(host: &HttpHost, round: usize, seed: u64, begun: &AtomicUsize) -> Vec<String> {
    let (mut dice, mut names) = (Dice::seeded(seed), Vec::new());
    loop {
        let name = format!("{round}-{}", names.len());
        let (when, plan) = (json!({ "after": dice.roll(100) }), json!({ "sleep_ms": 2 }));
        if !is_acknowledged(host, "ToSetTimer", json!({ "name": name, "when": when, "plan": plan }))
        {
            return names;
        }
        begun.fetch_add(names.is_empty().into(), Ordering::Relaxed);
        names.push(name);
        // A binding wakes one at a time, and would fall ever further behind.
        thread::sleep(Duration::from_millis(30));
    }
}

/// Only a host's death excuses a call: any answer but success is a panic.
fn is_acknowledged(host: &HttpHost, method: &str, arguments: Value) -> bool {
    let (caller, path) =
        (host.operator.with("connection", "close"), format!("/api/tools/A.{method}"));
    let mut response = Vec::new();
    let _ = TcpStream::connect(host.address).and_then(|mut stream| {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.write_all(&caller.request("POST", &path, arguments.to_string()))?;
        stream.read_to_end(&mut response)
    });
    let response = String::from_utf8_lossy(&response);
    assert!(response.is_empty() || response.starts_with("HTTP/1.1 200"), "{response}");
    !response.is_empty()
}

/// Catches up with the batches that were made and not acknowledged, and returns how many they are.
fn check_batches(host: &HttpHost, written: &mut [usize; WRITERS]) -> usize {
    let mut unacknowledged = 0;
    for (writer, last) in written.iter_mut().enumerate() {
        let log = list(host, &format!("log/{writer}/"));
        let found = log.len();
        assert!(found == *last || found == *last + 1, "{last} were acknowledged, {found} kept");
        let expected = (1..=found).map(|number| format!("log/{writer}/{number:08}"));
        assert!(log.into_iter().map(|(key, _)| key).eq(expected), "a batch was lost");

        let values = list(host, &format!("batch/{writer}/")).into_iter().map(|(_, value)| value);
        let expected = vec![padded(found); if found == 0 { 0 } else { KEYS_IN_BATCH }];
        assert!(values.eq(expected), "batch {found} of writer {writer} is half applied");
        unacknowledged += found - std::mem::replace(last, found);
    }
    unacknowledged
}

/// Asserts that each is pending or has run to its end, and returns how many runs had no end.
fn check_timers(host: &HttpHost, names: &BTreeSet<String>) -> usize {
    // In this order, one that fires meanwhile is in at least one of the lists.
    let pending = ask(host, "ToListTimers", json!({}));
    let records =
        list(host, "woke/").into_iter().map(|(_, it)| serde_json::from_str::<Value>(&it).unwrap());
    let (ended, cut_off): (Vec<Value>, _) = records.partition(|it| it["ended"].is_u64());
    let known = pending.as_array().unwrap().iter().chain(&ended);
    let known = BTreeSet::from_iter(known.filter_map(|it| it["name"].as_str()));
    let lost = Vec::from_iter(names.iter().filter(|it| !known.contains(it.as_str())));
    assert!(lost.is_empty(), "these timers were lost: {lost:?}");
    cut_off.len()
}

fn list(host: &HttpHost, prefix: &str) -> Vec<(String, String)> {
    let entries = ask(host, "ToList", json!({ "prefix": prefix }));
    let entries = entries.as_object().unwrap().iter();
    entries.map(|(key, value)| (key.clone(), value.as_str().unwrap().to_owned())).collect()
}

#[track_caller]
fn ask(host: &HttpHost, method: &str, arguments: Value) -> Value {
    serde_json::from_str(&host.operator.call(&format!("A.{method}"), arguments).output()).unwrap()
}
