//! The line from a running call back to its caller: progress, log lines and questions.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rmcp::model::ElicitResult;
use serde_json::Value;
use tokio::sync::{Notify, oneshot};

use super::services::Chain;
use super::user::Interview;
use crate::contract::Error;

/// A guest can talk faster than a client reads. Past this many, only questions are kept.
const MOST_WAITING: usize = 256;

/// What the caller asked for, or can do.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Wants {
    pub progress: bool,
    pub logs: Option<log::Level>,
    pub questions: bool,
}

pub enum Remark {
    Progress { done: f64, total: Option<f64>, message: Option<String> },
    Log { level: log::Level, binding: String, message: String },
    Question(Question),
}

pub struct Question {
    pub name: String,
    pub message: String,
    pub schema: Value,
    /// Dropping it dismisses the question.
    pub answer: oneshot::Sender<Result<ElicitResult, Error>>,
}

pub struct Line {
    pub wants: Wants,
    /// With the furthest progress so far.
    waiting: Mutex<(VecDeque<Remark>, f64)>,
    bell: Notify,
    has_ended: AtomicBool,
    pub(super) interview: Interview,
    /// Where the caller is another service.
    pub(super) chain: Option<Chain>,
}

impl Line {
    pub fn new(wants: Wants) -> Self {
        Self {
            wants,
            waiting: Mutex::new((VecDeque::new(), f64::MIN)),
            bell: Notify::new(),
            has_ended: false.into(),
            interview: Interview::default(),
            chain: None,
        }
    }

    pub(super) fn within(chain: Chain) -> Self {
        Self { chain: Some(chain), ..Self::new(Wants::default()) }
    }

    pub(super) fn say(&self, remark: Remark) {
        let (waiting, furthest) = &mut *self.waiting.lock();
        match remark {
            // MCP has progress only ever rise.
            Remark::Progress { done, .. } if !done.is_finite() || done <= *furthest => return,
            Remark::Progress { done, .. } => *furthest = done,
            _ => {}
        }
        if waiting.len() < MOST_WAITING || matches!(remark, Remark::Question(_)) {
            waiting.push_back(remark);
            self.bell.notify_one();
        }
    }

    /// Says that the call has ended. Returns whether anything was ever said.
    pub fn hang_up(&self) -> bool {
        self.has_ended.store(true, Ordering::SeqCst);
        self.bell.notify_one();
        self.waiting.lock().0.capacity() > 0
    }

    /// `None` once the call has ended and all has been heard.
    pub async fn next(&self) -> Option<Remark> {
        loop {
            let has_ended = self.has_ended.load(Ordering::SeqCst);
            let remark = self.waiting.lock().0.pop_front();
            if remark.is_some() || has_ended {
                return remark;
            }
            self.bell.notified().await;
        }
    }
}
