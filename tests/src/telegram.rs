//! A stand-in for Telegram's Bot API on loopback, and the people who write to its one bot.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, MutexGuard};
use std::thread;

use serde_json::{Value, json};

use crate::telegram_api::{Api, State};
use crate::{Project, eventually, paths, toml};

/// What goes wrong with one request.
pub enum Fault {
    /// It is never carried out or answered.
    LoseRequest,
    /// It is carried out, and never answered.
    LoseResponse,
    /// A proxy answers with a page.
    BadGateway,
    /// It is refused, as is every request for that method for this many seconds.
    RetryAfter(u64),
}

/// It lasts as long as the process.
pub struct Telegram {
    pub url: String,
    api: Arc<Api>,
}

impl Telegram {
    pub const TOKEN: &str = "4242:the-stand-in-s-token";

    pub fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let api = Arc::<Api>::default();
        let served = api.clone();
        thread::spawn(move || {
            for peer in listener.incoming().flatten() {
                let api = served.clone();
                thread::spawn(move || serve(&api, &peer));
            }
        });
        Self { url, api }
    }

    /// A project whose `Bot` is bound to this, with `more` lines and then further tables.
    pub fn project(&self, more: &str) -> Project {
        let url = &self.url;
        let lines = format!(
            "config.url = '{url}'\nhttp = ['{url}']\n\
             secrets.TOKEN = {{ env = 'BOT_TOKEN', send-to = ['{url}'], path-prefix = '/bot' }}\n\
             {more}"
        );
        Project::new(&toml::binding("Bot", &paths::builtin("chat"), &lines))
            .with_variable("BOT_TOKEN", Self::TOKEN)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.api.state.lock().unwrap()
    }

    /// Writes to the bot, from a group if the chat is negative. Returns the message's id.
    pub fn say(&self, chat: i64, text: &str) -> i64 {
        self.api.post(chat, json!({ "text": text }))
    }

    /// Makes a group a supergroup, with or without the two notices of it.
    pub fn migrate(&self, from: i64, to: i64, is_announced: bool) {
        self.state().migrated.insert(from, to);
        if is_announced {
            self.api.post(from, json!({ "migrate_to_chat_id": to }));
            self.api.post(to, json!({ "migrate_from_chat_id": from }));
        }
    }

    pub fn block_bot(&self, chat: i64) {
        self.state().blocked.push(chat);
    }

    /// Spoils the next request for a method whose parameters are wanted.
    pub fn spoil(&self, method: &'static str, wanted: fn(&Value) -> bool, fault: Fault) {
        self.state().faults.push((method, wanted, fault));
    }

    #[track_caller]
    pub fn await_faults(&self) {
        eventually("each fault has struck", || self.state().faults.is_empty());
    }

    /// Waits until the bot has confirmed every update, and is waiting for another.
    #[track_caller]
    pub fn await_idle(&self) {
        eventually("the bot waits for updates", || {
            let state = self.state();
            state.updates.is_empty() && state.is_polled
        });
    }

    /// The parameters of each request for a method that was carried out.
    pub fn accepted(&self, method: &str) -> Vec<Value> {
        let state = self.state();
        state.accepted.iter().filter(|it| it.0 == method).map(|it| it.1.clone()).collect()
    }

    /// What the bot has written to a chat, once that is at least `count` messages.
    #[track_caller]
    pub fn await_texts(&self, chat: i64, count: usize) -> Vec<String> {
        let texts = || -> Vec<String> {
            let sent = self.accepted("sendMessage").into_iter().filter(|it| it["chat_id"] == chat);
            sent.map(|it| it["text"].as_str().unwrap().to_owned()).collect()
        };
        eventually(&format!("chat {chat} has {count} messages"), || texts().len() >= count);
        texts()
    }

    /// How many requests came before a `retry_after` had passed.
    pub fn impatient_requests(&self) -> usize {
        self.state().impatient
    }

    /// Polls as a second program with the bot's token would, until the bot polls again.
    pub fn poll_as_rival(&self) {
        let (api, path) = (self.api.clone(), format!("/bot{}/getUpdates", Self::TOKEN));
        thread::spawn(move || api.respond(&path, &json!({ "timeout": 30 })));
    }
}

fn serve(api: &Api, mut peer: &TcpStream) -> io::Result<()> {
    let mut reader = BufReader::new(peer);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(()) };
    let header = |name: &str| {
        let mut headers = head.iter().filter_map(|line| line.split_once(':'));
        headers.find(|it| it.0.eq_ignore_ascii_case(name)).map_or("", |it| it.1.trim())
    };
    let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let parameters = match header("content-type") {
        "application/json" => serde_json::from_slice(&body)?,
        _ => json!({}),
    };
    match api.respond(path, &parameters) {
        Some((status, body)) => write!(
            peer,
            "HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        ),
        None => io::copy(&mut reader, &mut io::sink()).map(drop),
    }
}
