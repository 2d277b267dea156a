//! Watching and changing a running host, as its operator does.

use std::fs;
use std::path::PathBuf;

use crate::{Caller, Project, eventually};

impl Project {
    /// The sockets of the hosts that run its config, or were killed doing so.
    pub fn sockets(&self) -> Vec<PathBuf> {
        let inside = |folder| fs::read_dir(folder).into_iter().flatten().flatten();
        let files = inside(self.path("home/data/running")).flat_map(|it| inside(it.path()));
        files.map(|it| it.path()).filter(|it| it.extension() == Some("sock".as_ref())).collect()
    }

    /// A caller on the socket of its one host.
    #[track_caller]
    pub fn socket(&self) -> Caller {
        eventually("one host has a socket", || self.sockets().len() == 1);
        Caller::on_socket(self.sockets().remove(0))
    }

    /// Replaces a file in one step.
    pub fn replace(&self, path: &str, content: impl AsRef<[u8]>) {
        let draft = format!("{path}.draft");
        self.write(&draft, content);
        fs::rename(self.path(&draft), self.path(path)).unwrap();
    }
}

impl Caller {
    /// One value in `/metrics`, by its name and any labels.
    #[track_caller]
    pub fn metric(&self, name: &str) -> Option<f64> {
        let metrics = self.get("/metrics").expect(200);
        metrics.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
    }

    /// Waits until just this many calls are running or waiting.
    #[track_caller]
    pub fn await_calls(&self, count: usize) {
        let what = format!("{count} calls are under way");
        eventually(&what, || self.metric("paddock_calls_running") == Some(count as f64));
    }

    /// Makes a change, and waits for the host to notice it by itself. The error is the host's.
    #[track_caller]
    pub fn reload_after(&self, change: impl FnOnce()) -> Result<(), String> {
        // So that no earlier change is taken for this one.
        self.post("/api/reload");
        let mut events = self.events();
        change();
        let reload = events.receive(|it| it["event"] == "reload");
        reload["error"].as_str().map_or(Ok(()), |error| Err(error.to_owned()))
    }
}
