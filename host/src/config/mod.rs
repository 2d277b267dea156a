//! Reads TOML into types, collecting every mistake with its place and its fix.
//!
//! This layer knows no keys: each capability reads its own.

mod error;
mod item;
mod table;

use std::cell::RefCell;
use std::path::Path;

pub use error::{ConfigError, Problem};
pub use item::Item;
pub use table::Table;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// One reading of one file.
struct Reader<'a> {
    file: &'a Path,
    /// Relative paths start here.
    folder: &'a Path,
    line_starts: Vec<usize>,
    problems: RefCell<Vec<Problem>>,
}

impl Reader<'_> {
    fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    // The line itself is never quoted: it may hold a token that should not have been there.
    fn report(&self, offset: usize, message: String) {
        self.problems.borrow_mut().push(Problem { line: self.line_at(offset), message });
    }
}

/// Parses the text of the file at `path` and hands its top table to `read`.
///
/// What `read` returns is kept only if nothing was rejected, so it may skip what is wrong.
pub fn read<T>(
    text: &str,
    path: &Path,
    read: impl FnOnce(&mut Table<'_>) -> T,
) -> Result<T, ConfigError> {
    let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset + 1);
    let reader = Reader {
        file: path,
        folder: path.parent().unwrap_or(path),
        line_starts: std::iter::once(0).chain(breaks).collect(),
        problems: RefCell::default(),
    };

    let (document, syntax_errors) = DeTable::parse_recoverable(text);
    let mut broken_lines = std::collections::HashSet::new();
    for error in &syntax_errors {
        let offset = error.span().map_or(0, |span| span.start);
        if broken_lines.insert(reader.line_at(offset)) {
            reader.report(
                offset,
                format!(
                    "this is not valid TOML: {}",
                    error.message().replace(", expected literal string", "")
                ),
            );
        }
    }

    // What the parser guesses past a syntax error would only yield misleading complaints.
    let document = Spanned::new(0..0, DeValue::Table(document.into_inner()));
    let value = syntax_errors.is_empty().then(|| Item::root(&reader, &document).table(read));

    let mut problems = reader.problems.take();
    problems.sort_by_key(|problem| problem.line);
    match value.flatten() {
        Some(value) if problems.is_empty() => Ok(value),
        _ => Err(ConfigError::Invalid { path: path.to_owned(), problems }),
    }
}

pub const NAME_RULE: &str =
    "a name has ASCII letters, digits, `_` and `-`, starts with a letter, and is 64 long at most";

/// Whether the user may call a binding or an upstream this.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && is_key(name)
}

/// Whether this is safe as an identity in file names and TOML headers.
pub fn is_key(key: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    (1..=64).contains(&key.len()) && key.chars().all(plain)
}
