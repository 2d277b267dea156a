//! A folder of Markdown files that people also edit: listing it, saving to it and comparing its text.

mod directory;
mod draft;
mod text;

pub use directory::{Directory, Entry, Stamp, is_writable};
pub use draft::Draft;
pub use text::{fold, folded_length, is_hidden, plain_text, stem};
