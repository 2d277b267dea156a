//! The bot on the fake host, with a clock that skips to each timer.

mod answering;
mod keeping;
mod listening;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::SystemTime;

use paddock_sdk::http::{Request, Response};
use paddock_sdk::serde_json::{self, Value, json};
use paddock_sdk::testing::{FakeHost, Instance};
use paddock_sdk::{Error, Output, Result, timers};

use crate::ChatService;
use crate::listening::Listener;

const URL: &str = "http://127.0.0.1:1";

thread_local! {
    static SKIPPED: Cell<u64> = const { Cell::new(0) };
}

pub fn skipped_time() -> u64 {
    SKIPPED.get()
}

fn skip(milliseconds: u64) {
    SKIPPED.set(SKIPPED.get() + milliseconds);
}

#[derive(Default)]
struct Network {
    account: &'static str,
    last_id: i64,
    updates: Vec<Value>,
    sent: Vec<String>,
    /// Responses that take the place of a method's next ones.
    faults: VecDeque<(&'static str, u16, Value)>,
}

impl Network {
    fn answer(&mut self, method: &str, request: &Request) -> Response {
        if let Some((_, status, body)) = self.faults.pop_front_if(|it| it.0 == method) {
            return Response::new(status, body.to_string());
        }
        let parameters: Value = serde_json::from_slice(&request.body).unwrap();
        let result = match method {
            "getMe" => json!({ "username": self.account }),
            "getUpdates" => {
                self.updates.retain(|it| it["update_id"].as_i64() >= parameters["offset"].as_i64());
                if self.updates.is_empty() {
                    skip(parameters["timeout"].as_u64().unwrap() * 1000);
                }
                json!(self.updates[..self.updates.len().min(100)])
            }
            _ => {
                self.sent.push(parameters["text"].as_str().unwrap().into());
                json!({ "message_id": self.sent.len() })
            }
        };
        Response::new(200, json!({ "ok": true, "result": result }).to_string())
    }
}

struct Rig {
    host: FakeHost,
    bot: Instance<ChatService>,
    network: Rc<RefCell<Network>>,
    asked: Rc<RefCell<Vec<Value>>>,
}

impl Rig {
    /// Chats 1 and 2 are allowed. `Agent.ToAsk` answers in capitals, and fails at `fail`.
    fn new(config: Value) -> Self {
        let (host, network) = (FakeHost::new(), Rc::<RefCell<Network>>::default());
        network.borrow_mut().account = "first_bot";
        for method in ["getMe", "getUpdates", "sendMessage"] {
            let network = network.clone();
            host.http(&format!("{URL}/{method}"), move |request| {
                Ok(network.borrow_mut().answer(method, request))
            });
        }
        let asked = Rc::<RefCell<Vec<Value>>>::default();
        let calls = asked.clone();
        host.service("Agent.ToAsk", move |arguments| {
            calls.borrow_mut().push(arguments.clone());
            match arguments["text"].as_str().unwrap_or_default() {
                "fail" => Err(Error::failed("a private detail")),
                "long" => Ok(Output::text("x".repeat(40_000))),
                text => Ok(Output::text(text.to_uppercase())),
            }
        });
        Self { host, bot: start(host, config).unwrap(), network, asked }
    }

    fn answering() -> Self {
        Self::new(json!({ "handler": { "method": "Agent.ToAsk" } }))
    }

    fn push(&self, message: Value) {
        let mut network = self.network.borrow_mut();
        network.last_id += 1;
        let update = json!({ "update_id": network.last_id, "message": message });
        network.updates.push(update);
    }

    fn say(&self, chat: i64, text: &str) {
        let from = json!({ "id": 7, "first_name": "Ada" });
        let chat = json!({ "id": chat, "type": "group", "title": "A title" });
        self.push(json!({ "message_id": 5, "date": 0, "chat": chat, "from": from, "text": text }));
    }

    fn fail(&self, method: &'static str, status: u16, parameters: Value) {
        let body = json!({ "ok": false, "description": "No", "parameters": parameters });
        self.network.borrow_mut().faults.push_back((method, status, body));
    }

    /// Runs wake-ups, apart from those that only find news, and returns the seconds after each.
    fn run(&mut self, turns: usize) -> Vec<u64> {
        let turn = |_| {
            let had_news = Listener::load().unwrap().has_news;
            self.bot.wake("turn").unwrap();
            if !had_news && Listener::load().unwrap().has_news {
                self.bot.wake("turn").unwrap();
            }
            let due = timers::pending().unwrap()[0].due;
            let delay = due.duration_since(SystemTime::now()).unwrap_or_default();
            skip(delay.as_millis() as u64 + 2);
            delay.as_secs_f64().round() as u64
        };
        (0..turns).map(turn).collect()
    }

    fn call(&mut self, method: &str, arguments: Value) -> Value {
        self.bot.call(method, arguments).unwrap().parse().unwrap()
    }

    fn status(&mut self) -> Value {
        self.call("ToGetStatus", json!({}))
    }

    fn history(&mut self, chat: i64) -> Vec<String> {
        texts(&self.call("ToGetHistory", json!({ "chat": chat, "limit": 100 })))
    }

    fn sent(&self) -> Vec<String> {
        self.network.borrow().sent.clone()
    }
}

fn start(host: FakeHost, config: Value) -> Result<Instance<ChatService>> {
    let mut whole = json!({ "url": URL, "chats": [1, "2"] });
    whole.as_object_mut().unwrap().extend(config.as_object().unwrap().clone());
    host.config(whole).start()
}

fn texts(result: &Value) -> Vec<String> {
    let messages = result["messages"].as_array().unwrap();
    messages.iter().map(|it| it["text"].as_str().unwrap().into()).collect()
}
