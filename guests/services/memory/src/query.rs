//! The terms of a search, and how strongly a text holds each.

use memchr::memmem::Finder;
use paddock_sdk::{Error, Result};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LONGEST_QUERY: usize = 1024;
const MOST_TERMS: usize = 64;

const WHOLE_WORD: f32 = 1.0;
const START_OF_WORD: f32 = 0.5;
const OTHER_ENDING: f32 = 0.4;
const INSIDE_WORD: f32 = 0.2;
/// More than this adds next to nothing to a score.
const MOST_WEIGHT: f32 = 8.0;

pub struct Query {
    pub terms: Vec<Term>,
    /// The whole query, if it has several terms.
    pub phrase: Option<Finder<'static>>,
}

pub struct Term {
    text: String,
    /// The text, less the letters that may be an ending.
    stem: Finder<'static>,
    is_unspaced: bool,
}

/// The form in which texts are compared: without letter case, accents, vowel points or widths,
/// and with single spaces.
pub fn searchable(text: &str) -> String {
    let is_accent = |c: &char| {
        matches!(c, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{652}')
            && is_combining_mark(*c)
    };
    let folded = match text.is_ascii() {
        true => notebook::fold(text),
        false => notebook::fold(&text.nfkd().filter(|c| !is_accent(c)).nfc().collect::<String>()),
    };
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Query {
    pub fn parse(query: &str) -> Result<Self> {
        if query.len() > LONGEST_QUERY {
            return Err(Error::invalid("a query may have 1 KiB; keep its most telling words"));
        }
        let query = searchable(query);
        let mut texts: Vec<_> = query.split(' ').flat_map(terms_of).collect();
        texts.sort_unstable();
        texts.dedup();
        if texts.is_empty() {
            return Err(Error::invalid("the query has no words to search for"));
        } else if texts.len() > MOST_TERMS {
            return Err(Error::invalid("a query may have 64 words; keep the most telling ones"));
        }
        let phrase = query.trim_matches(|c| !is_letter(c));
        let phrase = (texts.len() > 1).then(|| Finder::new(phrase).into_owned());
        Ok(Self { terms: texts.into_iter().map(Term::new).collect(), phrase })
    }
}

/// Its words, and each pair of neighbours where a script does not show where words end.
fn terms_of(chunk: &str) -> Vec<String> {
    let chunk = chunk.trim_end_matches([',', '.', ';', ':', '!', '?', ')', '"', '\'', '`']);
    let characters: Vec<_> = chunk.chars().collect();
    let mut terms = Vec::<String>::new();
    let kind = |&c: &char| (is_letter(c), is_unspaced(c), ['+', '#'].contains(&c));
    let mut follows_word = false;
    for run in characters.chunk_by(|a, b| kind(a) == kind(b)) {
        match kind(&run[0]) {
            (true, true, _) => terms.extend(run.windows(run.len().min(2)).map(String::from_iter)),
            (true, false, _) => terms.push(run.iter().collect()),
            // As in `c++` and `c#`.
            (.., true) if follows_word && chunk.ends_with(run[0]) => {
                terms.last_mut().into_iter().for_each(|word| word.extend(run));
            }
            _ => terms.extend(run.iter().filter(|&&c| is_pictograph(c)).map(char::to_string)),
        }
        follows_word = is_spaced_letter(run[0]);
    }
    terms
}

impl Term {
    fn new(text: String) -> Self {
        let ending = match text.chars().count() {
            _ if !text.chars().all(char::is_alphabetic) => 0,
            4 if text.ends_with('s') => 1,
            5 => 1,
            6.. => 2,
            _ => 0,
        };
        let end = text.char_indices().rev().take(ending).last().map_or(text.len(), |it| it.0);
        let stem = Finder::new(&text[..end]).into_owned();
        Self { stem, is_unspaced: !text.starts_with(is_spaced_letter), text }
    }

    /// Zero if a `searchable` text lacks it, and about one for each time that it is a word there.
    pub fn weight_in(&self, text: &str) -> f32 {
        // Not `find_iter`, which copies the finder for each note.
        let (mut weight, mut from) = (0.0, 0);
        while weight < MOST_WEIGHT
            && let Some(offset) = self.stem.find(&text.as_bytes()[from..])
        {
            weight += self.weight_at(text, from + offset);
            from += offset + self.stem.needle().len();
        }
        weight
    }

    fn weight_at(&self, text: &str, at: usize) -> f32 {
        if self.is_unspaced {
            return WHOLE_WORD;
        }
        let starts_word = !text[..at].ends_with(is_spaced_letter);
        let Some(rest) = text[at..].strip_prefix(&self.text) else {
            let ending = text[at + self.stem.needle().len()..].chars();
            let is_short = ending.take(4).take_while(|&c| is_spaced_letter(c)).count() < 4;
            return if starts_word && is_short { OTHER_ENDING } else { 0.0 };
        };
        match (starts_word, !rest.starts_with(is_spaced_letter)) {
            (true, true) => WHOLE_WORD,
            // One or two letters are part of nearly everything.
            _ if self.text.len() < 3 => 0.0,
            (true, false) => START_OF_WORD,
            (false, _) => INSIDE_WORD,
        }
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || !c.is_ascii() && c < '\u{fe00}' && is_combining_mark(c)
}

fn is_spaced_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || !c.is_ascii() && !is_unspaced(c) && is_letter(c)
}

/// Thai, Lao, Tibetan, Myanmar, Khmer, Chinese and Japanese; and Korean, whose particles join words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn is_pictograph(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}
