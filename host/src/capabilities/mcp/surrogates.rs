//! Mends the half characters that JavaScript leaves in a string cut through an emoji.
//!
//! JSON allows them and Rust's strings do not, so rmcp would drop the whole answer in silence.

use std::io;

use bytes::{Bytes, BytesMut};
use tokio::io::AsyncRead;
use tokio_util::codec::{Decoder, FramedRead};
use tokio_util::io::StreamReader;

/// `\ud83d\ude00`
const PAIR: usize = 12;

pub fn mending(json: impl AsyncRead) -> impl AsyncRead {
    StreamReader::new(FramedRead::with_capacity(json, Mender, 64 << 10))
}

struct Mender;

fn code_unit(escape: &[u8]) -> Option<u16> {
    u16::from_str_radix(str::from_utf8(escape.strip_prefix(br"\u")?.get(..4)?).ok()?, 16).ok()
}

impl Decoder for Mender {
    type Item = Bytes;
    type Error = io::Error;

    fn decode(&mut self, json: &mut BytesMut) -> io::Result<Option<Bytes>> {
        let mut done = 0;
        while let Some(found) = memchr::memchr(b'\\', &json[done..]) {
            done += found;
            let escape = &json[done..];
            if escape.len() < PAIR && !escape.contains(&b'\n') {
                return Ok((done > 0).then(|| json.split_to(done).freeze()));
            }
            done += match (code_unit(escape), escape.get(PAIR / 2..).and_then(code_unit)) {
                (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => PAIR,
                (Some(0xd800..=0xdfff), _) => {
                    json[done..][..PAIR / 2].copy_from_slice(br"\ufffd");
                    PAIR / 2
                }
                _ => 2,
            };
        }
        Ok((!json.is_empty()).then(|| json.split().freeze()))
    }

    fn decode_eof(&mut self, json: &mut BytesMut) -> io::Result<Option<Bytes>> {
        Ok((!json.is_empty()).then(|| json.split().freeze()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_halves_change_wherever_the_stream_is_cut() {
        let given = concat!(r#"["\ud83d\ude00 \\ud83d \ude00\ud83d\n \ud83d"]"#, "\n");
        let wanted = concat!(r#"["\ud83d\ude00 \\ud83d \ufffd\ufffd\n \ufffd"]"#, "\n");
        for size in 1..given.len() {
            let (mut buffer, mut mended) = (BytesMut::new(), Vec::new());
            for piece in given.as_bytes().chunks(size) {
                buffer.extend(piece);
                mended.extend(Mender.decode(&mut buffer).unwrap().unwrap_or_default());
            }
            assert_eq!(String::from_utf8(mended).unwrap(), wanted, "in pieces of {size}");
        }
    }
}
