//! Splits a client's input into lines of bounded length.

use bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;

pub const LONGEST_LINE: usize = 64 << 20;
/// A read takes at most the room that the buffer has.
const READ_SIZE: usize = 64 << 10;

pub enum Line {
    Whole(BytesMut),
    /// The start of one that is too long. The rest is skipped.
    TooLong(BytesMut),
}

/// tokio's `LinesCodec` ends the stream at a line that is too long or not UTF-8.
#[derive(Default)]
pub struct Lines {
    searched: usize,
    skipping: bool,
}

impl Decoder for Lines {
    type Item = Line;
    type Error = std::io::Error;

    fn decode(&mut self, input: &mut BytesMut) -> std::io::Result<Option<Line>> {
        while let Some(found) = memchr::memchr(b'\n', &input[self.searched..]) {
            let line = input.split_to(std::mem::take(&mut self.searched) + found);
            input.advance(1);
            if !std::mem::take(&mut self.skipping) {
                return Ok(Some(Line::Whole(line)));
            }
        }
        if self.skipping {
            input.clear();
        } else if input.len() > LONGEST_LINE {
            *self = Self { searched: 0, skipping: true };
            return Ok(Some(Line::TooLong(std::mem::take(input))));
        }
        self.searched = input.len();
        if input.capacity() - input.len() < READ_SIZE / 4 {
            input.reserve(READ_SIZE);
        }
        Ok(None)
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> std::io::Result<Option<Line>> {
        let line = self.decode(input)?;
        self.searched = 0;
        Ok(line.or_else(|| (!input.is_empty()).then(|| Line::Whole(input.split()))))
    }
}
