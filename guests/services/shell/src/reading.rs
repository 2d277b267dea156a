//! Reads a session's output from a cursor, which counts bytes and falls between characters.

use std::time::{Duration, Instant};

use paddock_sdk::process::{Channel, Chunk, Process};
use paddock_sdk::{Error, Result};

use crate::session::Session;
use crate::standing::Standing;
use crate::utf8;

#[paddock_sdk::data]
pub struct Reading {
    output: String,
    /// Where the next read starts.
    cursor: u64,
    /// How many bytes before `output` were lost, because newer output took their place.
    #[serde(skip_serializing_if = "Option::is_none")]
    dropped: Option<u64>,
    /// How many bytes it has printed past `cursor`. Read on until this is 0 and it has ended.
    unread: u64,
    #[serde(flatten)]
    standing: Standing,
}

pub fn read(session: &Session, cursor: u64, most: u32, wait: Duration) -> Result<Reading> {
    if cursor > session.output_bytes {
        return Err(wrong(cursor, &format!("is past the end, {}", session.output_bytes)));
    }
    let (process, began) = (session.process(), Instant::now());
    let chunk = loop {
        let chunk = process.read(Channel::Stdout, cursor, most, Duration::ZERO)?;
        let (end, last) = (chunk.end(), chunk.last);
        let chunk = whole_characters(&process, chunk, cursor)?;
        let left = wait.saturating_sub(began.elapsed());
        if !chunk.data.is_empty() || last || left.is_zero() {
            break chunk;
        }
        // Waiting at the cursor would end at once on the first part of a character.
        process.read(Channel::Stdout, end, 1, left)?;
    };
    let status = process.wait(Duration::ZERO)?;
    Ok(Reading {
        output: String::from_utf8_lossy(&chunk.data).into(),
        cursor: chunk.end(),
        dropped: Some(chunk.start - cursor).filter(|it| *it > 0),
        unread: status.stdout_bytes.saturating_sub(chunk.end()),
        standing: status.ending.into(),
    })
}

/// Drops the rest of a character whose start is lost, and leaves an unfinished one for later.
fn whole_characters(process: &Process, mut chunk: Chunk, cursor: u64) -> Result<Chunk> {
    let part = utf8::leading_part(&chunk.data);
    if part > 0 && (chunk.start > cursor || is_start_lost(process, cursor)?) {
        chunk.data.drain(..part);
        chunk.start += part as u64;
    }
    if !chunk.last {
        chunk.data.truncate(chunk.data.len() - utf8::trailing_part(&chunk.data));
    }
    Ok(chunk)
}

/// For a cursor at a byte that starts no character: whether what came before is gone. If it is
/// there and begins a character, no read gave this cursor. Otherwise the output is just not UTF-8.
fn is_start_lost(process: &Process, cursor: u64) -> Result<bool> {
    let length = cursor.min(utf8::MAX_PART as u64);
    if length == 0 {
        return Ok(false);
    }
    let before = process.read(Channel::Stdout, cursor - length, length as u32, Duration::ZERO)?;
    if before.end() == cursor && utf8::trailing_part(&before.data) > 0 {
        return Err(wrong(cursor, "is inside a character"));
    }
    Ok(before.end() != cursor)
}

fn wrong(cursor: u64, why: &str) -> Error {
    Error::invalid(format!(
        "the cursor {cursor} {why}; give 0, or the `cursor` that a read of this session returned"
    ))
}
