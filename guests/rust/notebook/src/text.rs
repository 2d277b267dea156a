//! Which files count, and the forms in which their text is compared.

/// The path without its extension, if that is one of Markdown's.
pub fn stem(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit_once('.')?;
    ["md", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}

pub fn is_hidden(file_name: &str) -> bool {
    file_name.starts_with('.')
}

/// Without a byte-order mark, and with plain line ends.
pub fn plain_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// How many bytes the character has once it is folded.
pub fn folded_length(c: char) -> usize {
    fold_char(c).map(char::len_utf8).sum()
}

/// The form that ignores letter case.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.chars().flat_map(fold_char).collect()
    }
}

/// The trip through upper case makes `ß` equal `ss` and `ς` equal `σ`. Dropping the dot that `İ`
/// leaves behind makes it equal `i`.
fn fold_char(c: char) -> impl Iterator<Item = char> {
    let folded = c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    folded.filter(|&c| c != '\u{307}')
}
