//! `/api/events`.

use std::convert::Infallible;
use std::sync::Arc;

use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use futures::{Stream, StreamExt, stream};
use serde_json::json;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

use super::access::Visitor;
use crate::capabilities::Event;
use crate::text;

pub async fn stream(visitor: Visitor) -> impl IntoResponse {
    let (events, is_operator) =
        (visitor.session.host().events(), visitor.session.access().is_operator());
    let calls = stream::iter(is_operator.then(|| events.listen_to_calls())).flat_map(received);
    let all = stream::select(received(events.listen()), calls);
    let (stay, caller) = (visitor.stay.clone(), visitor.session.caller().clone());
    let ended = async move { stay.ended.run_until_cancelled(caller.departure()).await };
    let lines = all.take_until(ended).filter_map(move |event| {
        // Whole, since it keeps the session open.
        let visitor = &visitor;
        std::future::ready(match event {
            Ok(event) => visitor.session.may_hear(&event).then(|| text::json(&event)),
            Err(count) => Some(
                json!({ "event": "missed", "count": is_operator.then_some(count) }).to_string(),
            ),
        })
    });
    // Sent at once, so that a client knows from when it hears everything.
    let opening = stream::iter([sse::Event::default().comment("listening")]);
    let all = opening.chain(lines.map(|line| sse::Event::default().data(line)));
    (
        [("x-accel-buffering", "no")],
        Sse::new(all.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default()),
    )
}

/// Each event, or how many were missed.
fn received(receiver: Receiver<Arc<Event>>) -> impl Stream<Item = Result<Arc<Event>, u64>> {
    stream::unfold(receiver, async |mut receiver| match receiver.recv().await {
        Ok(event) => Some((Ok(event), receiver)),
        Err(RecvError::Lagged(count)) => Some((Err(count), receiver)),
        Err(RecvError::Closed) => None,
    })
}
