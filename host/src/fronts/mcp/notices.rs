//! What a client is told outside any request: changed lists, changed resources and events.
#![expect(deprecated, reason = "logging is on its way out of MCP, and clients still ask for it")]

use std::collections::HashSet;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{
    LoggingLevel, LoggingMessageNotification, LoggingMessageNotificationParam,
    ResourceUpdatedNotification, ResourceUpdatedNotificationParam, ServerNotification,
};
use serde_json::json;

use crate::capabilities::Event;
use crate::services::Session;

/// Bindings start and reload in bursts.
const GATHERING: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub enum List {
    Tools,
    Resources,
    Prompts,
}

/// What one client knows and wants.
#[derive(Default)]
pub struct Interest {
    pub log_level: Mutex<Option<LoggingLevel>>,
    pub resources: Mutex<HashSet<String>>,
    /// The mark of each list, as it last had it.
    known: Mutex<[Option<u64>; 3]>,
}

impl Interest {
    pub fn note(&self, session: &Session, list: List) {
        self.known.lock()[list as usize] = Some(session.list_marks()[list as usize]);
    }

    /// For the lists that it has not asked for.
    pub fn note_the_rest(&self, session: &Session) {
        let marks = session.list_marks();
        self.known
            .lock()
            .iter_mut()
            .zip(marks)
            .for_each(|(known, mark)| _ = known.get_or_insert(mark));
    }

    /// Ends with the session.
    pub async fn announce<F: Future>(
        &self,
        session: &Session,
        send: impl Fn(ServerNotification) -> F,
    ) {
        let (mut changes, mut events) =
            (session.host().tool_changes(), session.host().events().listen());
        let lists = async {
            loop {
                for notice in self.changed_lists(session) {
                    send(notice).await;
                }
                let _ = changes.changed().await;
                tokio::time::sleep(GATHERING).await;
                changes.mark_unchanged();
            }
        };
        let others = async {
            loop {
                if let Some(notice) =
                    events.recv().await.ok().and_then(|it| self.notice_of(session, &it))
                {
                    send(notice).await;
                }
            }
        };
        tokio::select! {
            () = lists => {}
            () = others => {}
            () = session.caller().departure() => {}
        }
    }

    fn changed_lists(&self, session: &Session) -> Vec<ServerNotification> {
        let notices = [
            ServerNotification::ToolListChangedNotification(Default::default()),
            ServerNotification::ResourceListChangedNotification(Default::default()),
            ServerNotification::PromptListChangedNotification(Default::default()),
        ];
        let (marks, known) = (session.list_marks(), &mut *self.known.lock());
        let is_stale = |(known, mark): (&mut Option<u64>, u64)| {
            known.as_mut().is_some_and(|it| std::mem::replace(it, mark) != mark)
        };
        let stale = known.iter_mut().zip(marks).map(is_stale);
        notices.into_iter().zip(stale).filter(|it| it.1).map(|it| it.0).collect()
    }

    fn notice_of(&self, session: &Session, event: &Event) -> Option<ServerNotification> {
        match Some(event).filter(|it| session.may_hear(it))? {
            Event::ResourceUpdated { binding, uri, .. } => {
                let uri = session
                    .public_uri(binding, uri)
                    .filter(|it| self.resources.lock().contains(it))?;
                Some(
                    ResourceUpdatedNotification::new(ResourceUpdatedNotificationParam::new(uri))
                        .into(),
                )
            }
            Event::Emitted { binding, name, data, .. } => {
                use LoggingLevel::{Debug, Info, Notice};
                self.log_level.lock().filter(|level| matches!(level, Debug | Info | Notice))?;
                let line = LoggingMessageNotificationParam::new(
                    Notice,
                    json!({ "event": name, "data": data }),
                );
                Some(LoggingMessageNotification::new(line.with_logger(binding)).into())
            }
            _ => None,
        }
    }
}
