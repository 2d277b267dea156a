//! Takes secrets out of text and streams, in the spellings that servers echo them in.

use aho_corasick::{AhoCorasick, MatchKind};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::text;

const MARK: &[u8] = b"[redacted]";

/// All but what RFC 3986 calls unreserved.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Telegram's tokens have a `:`, which its API wants as it is.
pub const RESERVED_IN_A_PATH: &AsciiSet = &RESERVED.remove(b':');

pub struct Redactor {
    spellings: Vec<String>,
    finder: AhoCorasick,
}

/// Shorter pieces of base64 turn up by chance.
const SHORTEST_BASE64: usize = 8;

fn spellings(secret: &str) -> Vec<String> {
    let escaped = |text: &str| {
        let quoted = text::json(&text);
        quoted[1..quoted.len() - 1].to_owned()
    };
    let json = [escaped(secret), escaped(&escaped(secret)), escaped(secret).replace('/', "\\/")];
    let percent = [
        utf8_percent_encode(secret, RESERVED).to_string(),
        utf8_percent_encode(secret, RESERVED_IN_A_PATH).to_string(),
        url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
    ];
    let percent = percent.into_iter().flat_map(|it| [with_small_hex(&it), it]);
    let base64 = in_base64(secret).filter(|it| it.len() >= SHORTEST_BASE64);
    let base64 = base64.flat_map(|it| [it.replace('+', "-").replace('/', "_"), it]);
    [secret.to_owned()].into_iter().chain(json).chain(percent).chain(base64).collect()
}

fn with_small_hex(encoded: &str) -> String {
    let mut text = encoded.to_owned();
    encoded.match_indices('%').for_each(|(at, _)| text[at..at + 3].make_ascii_lowercase());
    text
}

/// By itself; and inside a longer text, at each alignment, the characters that are its alone.
fn in_base64(secret: &str) -> impl Iterator<Item = String> {
    let inside = (0..3).filter_map(|before: usize| {
        let encoded =
            BASE64_STANDARD_NO_PAD.encode([&[0; 2][..before], secret.as_bytes()].concat());
        Some(encoded.get((before * 8).div_ceil(6)..(before + secret.len()) * 8 / 6)?.to_owned())
    });
    inside.chain([BASE64_STANDARD_NO_PAD.encode(secret)])
}

impl Redactor {
    /// No secret may be empty.
    pub fn new(secrets: &[String]) -> Self {
        let mut spellings: Vec<_> = secrets.iter().flat_map(|secret| spellings(secret)).collect();
        spellings.sort();
        spellings.dedup();
        let finder =
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&spellings);
        Self {
            spellings,
            finder: finder.expect("secrets are far smaller than the finder's limits"),
        }
    }

    pub fn bytes(&self, bytes: &mut Vec<u8>) {
        if self.finder.is_match(&*bytes) {
            *bytes = self.feed(&mut Vec::new(), bytes, true);
        }
    }

    pub fn text(&self, text: &mut String) {
        if self.finder.is_match(&*text) {
            let redacted = self.feed(&mut Vec::new(), text.as_bytes(), true);
            *text = String::from_utf8_lossy(&redacted).into_owned();
        }
    }

    /// For an error, parts of which may have been clipped in the middle of a secret.
    pub fn message(&self, message: &mut String) {
        self.text(message);
        let without_start = |part: &str| match part.strip_suffix('…') {
            Some(kept) => match self.possible_start(kept.as_bytes()) {
                start if kept.len() - start >= 4 => format!("{}…", &kept[..start]),
                _ => part.to_owned(),
            },
            None => part.to_owned(),
        };
        *message = message.split_inclusive('…').map(without_start).collect();
    }

    /// Takes the next piece of a stream, and returns what can be passed on. What could be the
    /// start of a secret stays in `held` until the next piece, or the last, decides it.
    pub fn feed(&self, held: &mut Vec<u8>, piece: &[u8], is_last: bool) -> Vec<u8> {
        held.extend_from_slice(piece);
        let undecided = if is_last { held.len() } else { self.possible_start(held) };
        let (mut out, mut passed) = (Vec::with_capacity(held.len()), 0);
        for found in self.finder.find_iter(&*held).take_while(|found| found.start() < undecided) {
            out.extend([&held[passed..found.start()], MARK].concat());
            passed = found.end();
        }
        let end = undecided.max(passed);
        out.extend_from_slice(&held[passed..end]);
        held.drain(..end);
        out
    }

    /// Where the longest ending of `bytes` begins that more bytes could make into a secret.
    fn possible_start(&self, bytes: &[u8]) -> usize {
        let start_of = |spelling: &String| {
            let earliest = bytes.len().saturating_sub(spelling.len() - 1);
            (earliest..bytes.len()).find(|&at| spelling.as_bytes().starts_with(&bytes[at..]))
        };
        self.spellings.iter().filter_map(start_of).min().unwrap_or(bytes.len())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_secret_goes_in_each_spelling() {
        let mut text =
            r#"a/b "c" a/b \"c\" a\/b \"c\" a%2Fb%20%22c%22 a%2Fb+%22c%22 YS9iICJjIg"#.into();
        Redactor::new(&[r#"a/b "c""#.into()]).text(&mut text);
        assert_eq!(text, ["[redacted]"; 6].join(" "));
    }

    #[test]
    fn a_message_clipped_inside_a_secret_keeps_none_of_it() {
        let mut message = format!("{} (error 1)", text::clip("bad token hunter2-hunter2", 18));
        Redactor::new(&["hunter2-hunter2".into()]).message(&mut message);
        assert_eq!(message, "bad token … (error 1)");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn how_a_stream_is_cut_makes_no_difference(
            secrets in vec("[xy]{2,6}", 1..3),
            pieces in vec("[xyz]{0,7}", 0..10),
        ) {
            let redactor = Redactor::new(&secrets);
            let mut whole = pieces.concat();
            redactor.text(&mut whole);
            prop_assert!(!secrets.iter().any(|secret| whole.contains(secret)));

            let (mut held, mut streamed) = (Vec::new(), Vec::new());
            for piece in &pieces {
                streamed.extend(redactor.feed(&mut held, piece.as_bytes(), false));
            }
            streamed.extend(redactor.feed(&mut held, b"", true));
            prop_assert_eq!(String::from_utf8(streamed).unwrap(), whole);
        }
    }
}
