//! The service on a fake host.

mod editing;
mod running;

use std::cell::RefCell;
use std::rc::Rc;

use paddock_sdk::serde_json::{Value, json};
use paddock_sdk::testing::{FakeHost, Instance};
use paddock_sdk::{Error, ErrorKind, Output, Result, store, timers};

use crate::TaskService;

struct Bench {
    host: FakeHost,
    service: Instance<TaskService>,
    /// The arguments of each call of `A.ToWork`.
    calls: Rc<RefCell<Vec<Value>>>,
}

impl Bench {
    fn new(config: Value) -> Self {
        let calls = Rc::<RefCell<Vec<_>>>::default();
        let seen = calls.clone();
        let host = FakeHost::new().config(config).service("A.ToWork", move |arguments| {
            seen.borrow_mut().push(arguments);
            Ok(Output::text("worked"))
        });
        Self { host, service: host.start().unwrap(), calls }
    }

    /// With a task `t` that has these arguments of `ToCreate`.
    fn with_task(more: Value) -> Self {
        let mut bench = Self::new(json!({}));
        bench.on_task("ToCreate", work(more)).unwrap();
        bench
    }

    /// Calls a method, on `t` unless the arguments name another task.
    fn on_task(&mut self, method: &str, mut arguments: Value) -> Result<Value> {
        arguments.as_object_mut().unwrap().entry("name").or_insert("t".into());
        let text = self.service.call(method, arguments)?.into_text();
        Ok(text.parse().unwrap_or(text.into()))
    }

    fn ask(&mut self, method: &str) -> Value {
        self.on_task(method, json!({})).unwrap()
    }

    fn outcomes(&mut self) -> Vec<String> {
        let runs = self.ask("ToGetHistory")["runs"].take();
        runs.as_array().unwrap().iter().map(|it| it["outcome"].as_str().unwrap().into()).collect()
    }
}

fn work(mut more: Value) -> Value {
    more.as_object_mut().unwrap().entry("method").or_insert("A.ToWork".into());
    more
}

fn timer_names() -> Vec<String> {
    timers::pending().unwrap().into_iter().map(|timer| timer.name).collect()
}

#[track_caller]
fn only_timer() -> String {
    let [name] = timer_names().try_into().unwrap();
    name
}

fn stored_keys() -> Vec<String> {
    store::scan("").map(|entry| entry.unwrap().key).collect()
}
