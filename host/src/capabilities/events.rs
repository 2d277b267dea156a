//! What happens in a host, for whoever is listening at the time.

use std::sync::Arc;

use serde::Serialize;
use serde_json::value::RawValue;
use tokio::sync::broadcast;

/// A listener that falls this far behind misses events, and is told so.
const BACKLOG: usize = 1024;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    /// A binding's state or offers are different, or it came or went.
    Changed {
        binding: String,
    },
    Reload {
        error: Option<String>,
    },
    Emitted {
        binding: String,
        name: String,
        data: Box<RawValue>,
        /// The session, where the instance is its own.
        #[serde(skip)]
        only_for: Option<u64>,
    },
    ResourceUpdated {
        binding: String,
        uri: String,
        #[serde(skip)]
        only_for: Option<u64>,
    },
    /// Something on disk may have changed, such as a token. No client hears this one.
    Stirred,
    /// A line of the audit trail, which names its own kind.
    #[serde(untagged)]
    Audited(Box<RawValue>),
}

#[derive(Clone)]
pub struct Events {
    news: broadcast::Sender<Arc<Event>>,
    /// Apart, since there is one for every call and few listeners want them.
    trail: broadcast::Sender<Arc<Event>>,
}

impl Default for Events {
    fn default() -> Self {
        Self { news: broadcast::Sender::new(BACKLOG), trail: broadcast::Sender::new(BACKLOG) }
    }
}

impl Events {
    /// The event is made only if someone is listening.
    pub fn send(&self, event: impl FnOnce() -> Event) {
        if self.news.receiver_count() > 0 {
            let _ = self.news.send(Arc::new(event()));
        }
    }

    pub fn changed(&self, binding: &str) {
        self.send(|| Event::Changed { binding: binding.to_owned() });
    }

    pub fn audited(&self, line: &impl Serialize) {
        if self.trail.receiver_count() > 0
            && let Ok(line) = serde_json::value::to_raw_value(line)
        {
            let _ = self.trail.send(Arc::new(Event::Audited(line)));
        }
    }

    #[cfg(feature = "http")]
    pub fn listen_to_calls(&self) -> broadcast::Receiver<Arc<Event>> {
        self.trail.subscribe()
    }

    pub fn listen(&self) -> broadcast::Receiver<Arc<Event>> {
        self.news.subscribe()
    }
}
