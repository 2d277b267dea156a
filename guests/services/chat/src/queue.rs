//! The messages that wait for an answer. Each has its own copy, so the history can be trimmed.

use paddock_sdk::Result;
use paddock_sdk::store::{self, Batch};

use crate::history::{self, Message};
use crate::{clock, sending};

const PREFIX: &str = "job/";
/// With this many waiting, new messages are left with the channel.
const FULL: usize = 200;

#[paddock_sdk::data]
pub struct Job {
    pub message: Message,
    /// Calls of the handler that were begun; once there is an answer, failures to send it.
    pub attempts: u32,
    pub due: u64,
    pub answer: Option<Answer>,
}

#[paddock_sdk::data]
pub struct Answer {
    /// The parts that have not been sent.
    pub parts: Vec<String>,
    /// From then on, a failure to send is the last.
    pub expires: u64,
}

impl Job {
    pub fn new(message: Message) -> Self {
        Self { message, attempts: 0, due: clock::now(), answer: None }
    }

    fn key(&self) -> String {
        format!("{PREFIX}{:020}", self.message.cursor)
    }

    pub fn add_to(&self, batch: Batch) -> Result<Batch> {
        batch.set(&self.key(), self)
    }

    pub fn save(&self) -> Result<()> {
        history::set_making_room(&self.key(), self)
    }

    pub fn remove(&self) -> Result<()> {
        store::delete(&self.key())
    }
}

pub struct Queue {
    pub length: usize,
    /// Of each chat's oldest job, the one that is due first.
    pub next: Option<Job>,
}

impl Queue {
    pub fn load() -> Result<Self> {
        let pause = sending::paused_until()?;
        let (mut length, mut heads) = (0, Vec::<Job>::new());
        for entry in store::scan(PREFIX) {
            let mut job: Job = entry?.json()?;
            length += 1;
            job.due = job.due.max(pause);
            if heads.iter().all(|it| it.message.chat != job.message.chat) {
                heads.push(job);
            }
        }
        Ok(Self { length, next: heads.into_iter().min_by_key(|job| job.due) })
    }

    pub fn due(&self) -> Option<u64> {
        self.next.as_ref().map(|job| job.due)
    }

    pub fn is_full(&self) -> bool {
        self.length >= FULL
    }
}
