//! Reads a request's body whole, within limits on its size, its pace and all bodies together.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use bytes::{Bytes, BytesMut};
use http_body_util::BodyExt;
use serde_json::{Map, Value};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

use super::{Front, Problem};
use crate::capabilities::Exceeded;

/// A body has this long, and a second more for each unit that has come.
const PATIENCE: Duration = Duration::from_secs(10);
const UNIT: usize = 64 << 10;
/// 256 MiB. A body of under one unit is free, since connections are bounded too.
const UNITS_IN_ALL: usize = 4096;

pub struct Budget(Arc<Semaphore>);

impl Default for Budget {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(UNITS_IN_ALL)))
    }
}

/// It counts against the budget until it is dropped.
pub struct Whole {
    pub bytes: Bytes,
    _units: Vec<OwnedSemaphorePermit>,
}

impl Front {
    pub(super) async fn read(&self, body: Body) -> Result<Whole, Problem> {
        self.read_up_to(body, usize::MAX).await
    }

    /// `most` is a limit of the route's own, which no config raises.
    pub(super) async fn read_up_to(&self, mut body: Body, most: usize) -> Result<Whole, Problem> {
        let (largest, start) = (self.host.limits().body, Instant::now());
        let check = |size: usize| {
            let too_large = |it: String| {
                Problem::new(
                    StatusCode::PAYLOAD_TOO_LARGE,
                    "too-large",
                    format!("the body is too large: {it}"),
                )
            };
            if size > most {
                return Err(too_large(format!("this route takes {} MiB at most", most >> 20)));
            }
            Exceeded::check_size("body", size, largest).map_err(|it| too_large(it.to_string()))
        };
        check(body.size_hint().lower().try_into().unwrap_or(usize::MAX))?;

        let (mut bytes, mut units) = (BytesMut::new(), Vec::new());
        let slow =
            |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "too-slow", "the body came too slowly");
        let deadline = |size: usize| start + PATIENCE + Duration::from_secs((size / UNIT) as u64);
        while let Some(frame) =
            timeout_at(deadline(bytes.len()), body.frame()).await.map_err(slow)?
        {
            let frame = frame
                .map_err(|error| Problem::invalid(format!("the body cannot be read: {error}")))?;
            bytes.extend_from_slice(frame.data_ref().map_or(&[], |it| it));
            check(bytes.len())?;
            while units.len() < (bytes.len() / UNIT).min(UNITS_IN_ALL) {
                let unit = self.bodies.0.clone().try_acquire_owned();
                units.push(
                    unit.map_err(|_| Problem::busy("too many large requests are under way"))?,
                );
            }
        }
        Ok(Whole { bytes: bytes.freeze(), _units: units })
    }
}

impl Whole {
    /// An empty body is no arguments.
    pub fn arguments(&self) -> Result<Map<String, Value>, Problem> {
        let wrong = |reason: &dyn std::fmt::Display| {
            Problem::invalid(format!("the body must be a JSON object of arguments: {reason}"))
        };
        match str::from_utf8(&self.bytes)
            .map_err(|it| wrong(&it))?
            .trim_start_matches('\u{feff}')
            .trim()
        {
            "" => Ok(Map::new()),
            json if json.starts_with('{') => crate::json::parse(json).map_err(|it| wrong(&it)),
            _ => Err(wrong(&"it does not start with `{`")),
        }
    }
}
