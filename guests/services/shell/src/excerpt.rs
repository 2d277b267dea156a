//! Keeps the start and the end of a stream, and counts what lay between.

use std::time::Duration;

use paddock_sdk::Result;
use paddock_sdk::process::{Channel, Process};

use crate::utf8;

/// The host keeps only the end of a long stream, so its start is gathered while the command runs.
pub struct Excerpt<'a> {
    process: &'a Process,
    channel: Channel,
    /// For the start and the end together.
    most: u32,
    head: Vec<u8>,
    wants_head: bool,
}

impl<'a> Excerpt<'a> {
    pub fn new(process: &'a Process, channel: Channel, most: u32) -> Self {
        Self { process, channel, most, head: Vec::new(), wants_head: true }
    }

    pub fn wants_head(&self) -> bool {
        self.wants_head
    }

    /// Adds to the start what has come, or comes within the wait.
    pub fn gather(&mut self, wait: Duration) -> Result<()> {
        if self.wants_head {
            let (cursor, room) = (self.head.len() as u64, self.most / 2 - self.head.len() as u32);
            let chunk = self.process.read(self.channel, cursor, room, wait)?;
            let follows_on = chunk.start == cursor;
            self.wants_head = follows_on && !chunk.last && chunk.data.len() < room as usize;
            if follows_on {
                self.head.extend(chunk.data);
            }
        }
        Ok(())
    }

    /// The text of a stream of this length, and how many bytes it lacks.
    pub fn finish(mut self, length: u64) -> Result<(String, u64)> {
        self.gather(Duration::ZERO)?;
        let (head, room) = (self.head.len() as u64, self.most - self.head.len() as u32);
        let cursor = length.saturating_sub(room.into()).max(head);
        let tail = self.process.read(self.channel, cursor, room, Duration::ZERO)?;
        if tail.start == head {
            self.head.extend(tail.data);
            return Ok((String::from_utf8_lossy(&self.head).into(), 0));
        }
        let (kept, skipped) =
            (self.head.len() - utf8::trailing_part(&self.head), utf8::leading_part(&tail.data));
        let dropped = tail.start + skipped as u64 - kept as u64;
        let [head, tail] = [&self.head[..kept], &tail.data[skipped..]].map(String::from_utf8_lossy);
        Ok((format!("{head}\n[{dropped} bytes dropped]\n{tail}"), dropped))
    }
}
