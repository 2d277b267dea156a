//! Cuts text to the length that a channel takes.

use unicode_segmentation::UnicodeSegmentation;

/// The most characters in what is sent at once, over all its parts.
pub const MAX_CHARACTERS: usize = 32_000;

/// Parts of at most `limit` UTF-16 units, none of them blank.
pub fn parts(mut text: &str, limit: usize) -> Vec<String> {
    let mut parts = Vec::new();
    while !text.is_empty() {
        let (part, rest) = text.split_at(first_end(text, limit));
        if !part.trim().is_empty() {
            parts.push(part.trim_end().to_owned());
        }
        text = rest;
    }
    parts
}

/// After a paragraph, a line or a word, if one ends in the second half of what fits.
fn first_end(text: &str, limit: usize) -> usize {
    let mut units = 0;
    let Some((most, _)) = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > limit
    }) else {
        return text.len();
    };
    let breaks = ["\n\n", "\n\r\n", "\n", " "].into_iter();
    let ends = breaks.filter_map(|it| Some(text[..most].rfind(it)? + it.len()));
    let graphemes = text.grapheme_indices(true).map(|(start, _)| start);
    let whole_grapheme = graphemes.take_while(|&start| start <= most).last();
    ends.chain(whole_grapheme).find(|&end| end > most / 2).unwrap_or(most)
}

/// The first `characters`, with a mark if there were more.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{} […]", &text[..end]),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paragraph_is_preferred_to_a_line_and_a_line_to_a_word() {
        assert_eq!(parts("aaaa bbb\n\ncc\nd e f g", 16), ["aaaa bbb", "cc\nd e f g"]);
        assert_eq!(parts("aaaa bbb\r\n\r\nc\r\nd e f", 16), ["aaaa bbb", "c\r\nd e f"]);
        assert_eq!(parts("aaaa bbbb\n  cc dd ee", 16), ["aaaa bbbb", "  cc dd ee"]);
        assert_eq!(parts("a\n\nbbbb cccc dddddd", 16), ["a\n\nbbbb cccc", "dddddd"]);
    }

    #[test]
    fn the_limit_is_exact_and_counts_utf16() {
        assert_eq!(parts("яяяя", 4), ["яяяя"]);
        assert_eq!(parts("яяяяя", 4), ["яяяя", "я"]);
        assert_eq!(parts("a😀😀", 4), ["a😀", "😀"]);
    }

    #[test]
    fn a_grapheme_is_cut_only_if_it_is_huge() {
        assert_eq!(parts("abcdef🇫🇷", 8), ["abcdef", "🇫🇷"]);
        let huge = format!("e{}", "\u{301}".repeat(9));
        assert_eq!(parts(&huge, 4).len(), 3);
        assert_eq!(parts(&huge, 4).concat(), huge);
    }

    #[test]
    fn no_part_is_blank() {
        assert_eq!(parts(&format!("a{}b", "\n".repeat(30)), 4).len(), 2);
        assert!(parts(" \n", 4).is_empty());
    }
}
