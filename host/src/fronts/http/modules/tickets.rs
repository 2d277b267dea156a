//! What lets a browser into one binding's pages.
//!
//! A page cannot send a bearer token without holding it, and a cookie would go along with any
//! page's requests. So a ticket, which opens nothing else, is part of the path.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::fronts::http::access::{Stay, Visitor};
use crate::text;

const LIFE: Duration = Duration::from_secs(12 * 60 * 60);
/// For each client. Past this its oldest ends.
const MOST_TICKETS: usize = 64;

#[derive(Clone)]
pub struct Ticket {
    pub stay: Arc<Stay>,
    pub session: String,
    binding: String,
    digest: String,
    issued: Instant,
}

#[derive(Default)]
pub struct Tickets(Mutex<HashMap<String, VecDeque<Ticket>>>);

impl Tickets {
    pub fn issue(&self, visitor: &Visitor, binding: &str) -> String {
        let code = uuid::Uuid::new_v4().simple().to_string();
        let all = &mut *self.0.lock();
        let own = all.entry(visitor.stay.client.clone()).or_default();
        own.truncate(MOST_TICKETS - 1);
        own.push_front(Ticket {
            stay: visitor.stay.clone(),
            session: visitor.session.caller().session.clone(),
            binding: binding.to_owned(),
            digest: text::digest(&code),
            issued: Instant::now(),
        });
        code
    }

    pub fn find(&self, code: &str, binding: &str) -> Option<Ticket> {
        let (digest, all) = (text::digest(code), self.0.lock());
        let ticket =
            all.values().flatten().find(|it| it.digest == digest && it.binding == binding)?;
        (ticket.issued.elapsed() < LIFE && !ticket.stay.ended.is_cancelled())
            .then(|| ticket.clone())
    }
}
