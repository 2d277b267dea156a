//! Takes secrets out of text and streams, in the spellings that servers echo them in.
//!
//! Nothing here may depend on part of a secret matching: a guest could guess it a letter at a time.
//! So text is redacted before it is clipped, never after.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use regex::bytes::{NoExpand, Regex, RegexBuilder};

const MARK: &[u8] = b"[redacted]";
/// Shorter pieces of base64 turn up by chance.
const SHORTEST_BASE64: usize = 8;
/// The most bytes that any spelling of one character takes.
const LONGEST_ESCAPE: usize = 20;

pub struct Redactor {
    finder: Regex,
    /// The most bytes that a match can take.
    longest: usize,
    spans_lines: bool,
}

/// A pattern for one character: itself, or as URLs, HTML and JSON, even nested, escape it.
fn spellings(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        return c.into();
    }
    let percent: String = c.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
    let units: String =
        c.encode_utf16(&mut [0; 2]).iter().map(|it| format!(r"\\{{1,4}}u{it:04x}")).collect();
    let code = u32::from(c);
    let own = match c {
        '\n' => r"|\\{1,4}n",
        '\r' => r"|\\{1,4}r",
        '\t' => r"|\\{1,4}t",
        '"' => r#"|\\{1,7}"|&quot;"#,
        '/' => r"|\\{1,4}/",
        '\\' => r"|\\{2,8}",
        '&' => "|&amp;",
        '<' => "|&lt;",
        '>' => "|&gt;",
        ' ' => r"|\+",
        _ => "",
    };
    format!(
        "(?:(?i-u:{percent}|{units}|&#x{code:x};|&#{code};){own}|{})",
        regex::escape(&c.to_string())
    )
}

/// By itself; and inside a longer text, at each alignment, the characters that are its alone.
fn in_base64(secret: &str) -> impl Iterator<Item = String> {
    let inside = (0..3).filter_map(|before: usize| {
        let encoded =
            BASE64_STANDARD_NO_PAD.encode([&[0; 2][..before], secret.as_bytes()].concat());
        Some(encoded.get((before * 8).div_ceil(6)..(before + secret.len()) * 8 / 6)?.to_owned())
    });
    let standard = inside.chain([BASE64_STANDARD_NO_PAD.encode(secret)]);
    let standard = standard.filter(|it| it.len() >= SHORTEST_BASE64);
    standard.flat_map(|it| [it.replace('+', "-").replace('/', "_"), it])
}

impl Redactor {
    /// No secret may be empty.
    pub fn new(secrets: &[String]) -> Self {
        let encoded = secrets.iter().flat_map(|secret| in_base64(secret));
        let mut texts: Vec<_> = secrets.iter().cloned().chain(encoded).collect();
        // The first that matches wins, and one may be the start of another.
        texts.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        texts.dedup();

        let patterns: Vec<String> =
            texts.iter().map(|it| it.chars().map(spellings).collect()).collect();
        let finder = RegexBuilder::new(&patterns.join("|")).size_limit(usize::MAX).build();
        let width = |c: char| if c.is_ascii_alphanumeric() { 1 } else { LONGEST_ESCAPE };
        Self {
            finder: finder.expect("every character is escaped"),
            longest: texts.iter().map(|it| it.chars().map(width).sum()).max().unwrap_or(0),
            spans_lines: secrets.iter().any(|secret| secret.contains('\n')),
        }
    }

    pub fn bytes(&self, bytes: &mut Vec<u8>) {
        if self.finder.is_match(bytes) {
            *bytes = self.finder.replace_all(bytes, NoExpand(MARK)).into_owned();
        }
    }

    pub fn text(&self, text: &mut String) {
        if self.finder.is_match(text.as_bytes()) {
            let redacted = self.finder.replace_all(text.as_bytes(), NoExpand(MARK));
            *text = String::from_utf8_lossy(&redacted).into_owned();
        }
    }

    /// Takes the next piece of a stream, and returns what can be passed on. The end of an
    /// unfinished line stays in `held`, whatever it says, until the next piece or the last.
    pub fn feed(&self, held: &mut Vec<u8>, piece: &[u8], is_last: bool) -> Vec<u8> {
        held.extend_from_slice(piece);
        let line_start =
            memchr::memrchr(b'\n', held).filter(|_| !self.spans_lines).map_or(0, |at| at + 1);
        let undecided = if is_last {
            held.len()
        } else {
            held.len().saturating_sub(self.longest).max(line_start)
        };

        let (mut out, mut passed) = (Vec::with_capacity(held.len()), 0);
        for found in self.finder.find_iter(held).take_while(|found| found.start() < undecided) {
            out.extend([&held[passed..found.start()], MARK].concat());
            passed = found.end();
        }
        let end = undecided.max(passed);
        out.extend_from_slice(&held[passed..end]);
        held.drain(..end);
        out
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_secret_goes_in_each_spelling() {
        let spellings = [
            r#"a/b+"c"=é"#,
            r#"a\/b\u002B\"c\"\u003d\u00e9"#,
            r#"a/b+\\\"c\\\"=é"#,
            "a/b%2b%22c%22%3D%C3%A9",
            "a%252Fb&#43;&quot;c&quot;&#x3D;é",
            "YS9iKyJjIj3DqQ",
        ];
        let mut text = spellings.join(" ");
        Redactor::new(&[spellings[0].into()]).text(&mut text);
        assert_eq!(text, ["[redacted]"; 6].join(" "));
    }

    #[test]
    fn a_right_and_a_wrong_guess_at_its_start_are_treated_alike() {
        let redactor = Redactor::new(&["hunter2-hunter2".into()]);
        let passed = |text: &str| redactor.feed(&mut Vec::new(), text.as_bytes(), false);
        assert_eq!(passed("line\nhunter2"), b"line\n");
        assert_eq!(passed("line\ngatherer"), b"line\n");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn how_a_stream_is_cut_makes_no_difference(
            secrets in vec("[xy]{2,6}|x\ny", 1..3),
            pieces in vec("[xyz\n]{0,7}", 0..10),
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
