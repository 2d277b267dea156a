//! Small things done to text that people will read.

use std::error::Error;

use serde::Serialize;
use sha2::{Digest, Sha256};

/// Removes what could drive a terminal or reorder a line, keeping line breaks and tabs.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    // Cut at each line and tab, so that an unfinished escape cannot swallow what follows.
    text.split_inclusive(['\n', '\t'])
        .flat_map(|part| {
            let body = part.trim_end_matches(['\n', '\t']);
            let mut clean = strip_ansi_escapes::strip_str(body);
            clean.retain(|c| !c.is_control() && !reorders(c));
            [clean, part[body.len()..].to_owned()]
        })
        .collect()
}

/// At most `limit` bytes of the text, with a mark where it was cut.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(limit)])
}

/// The candidate that `typed` most likely meant, if any is close.
pub(crate) fn nearest<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = clip(typed, 128).to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let spelling = strsim::normalized_damerau_levenshtein(&typed, &candidate);
        let is_part = typed.len() > 3 && candidate.contains(&typed);
        if is_part { spelling.max(0.6 + spelling / 10.0) } else { spelling }
    };
    candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
        .map(|(_, candidate)| candidate)
}

/// `a`, `b`, `c`
pub(crate) fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// An error and then each error that caused it.
pub(crate) fn causes<'a>(
    error: &'a (dyn Error + 'static),
) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

/// The innermost cause. Outer ones repeat it, and HTTP clients put whole URLs in theirs.
pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().unwrap_or(error).to_string()
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the host's own types have text keys")
}

/// The same JSON, with nothing in it that could drive a terminal. serde escapes only C0 controls.
#[cfg(feature = "cli")]
pub(crate) fn terminal_safe(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            '\u{7f}'..='\u{9f}' => safe += &format!("\\u{:04x}", c as u32),
            _ => safe.push(c),
        }
    }
    safe
}

/// A number that differs when the value does, for noticing a change.
pub(crate) fn mark(value: &impl Serialize) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::new().hash_one(json(value))
}

/// SHA-256, in hexadecimal.
pub(crate) fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_go_and_layout_stays() {
        let text = "\x1b[31mred\x1b[0m\tb\r\n\x1b]0;title\nnext\u{202e}\u{9b}\x07";
        assert_eq!(printable(text), "red\tb\n\nnext");
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        let tools = ["WikiService_ToSearchWiki", "WikiService_ToSaveArticle"];
        assert_eq!(nearest("wikiservice_toserchwiki", tools), Some(tools[0]));
        assert_eq!(nearest("ToSaveArticle", tools), Some(tools[1]));
        assert_eq!(nearest("weather", tools), None);
    }
}
