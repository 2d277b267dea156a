//! Says which lines of a Markdown file are its notes.
//!
//! A note is a list item with all that is indented under it, or a paragraph. So is a heading with
//! nothing under it, since otherwise no search would find it.

use std::ops::Range;
use std::rc::Rc;

const HEADING_CHARACTERS: usize = 120;
/// How much further in than its first line a line must be to lie under a note.
const NESTING: usize = 2;

pub struct Block {
    /// From 0, with no blank line at either end.
    pub lines: Range<usize>,
    /// The headings above it, as `Work > Tools`.
    pub heading: Rc<str>,
}

pub fn blocks(lines: &[&str]) -> Vec<Block> {
    let mut reader = Reader { lines, has_open_fence: false };
    let (mut blocks, mut heading) = (Vec::new(), Rc::<str>::from(""));
    let mut headings: Vec<(usize, &str)> = Vec::new();
    // The last heading, while nothing is under it.
    let mut bare: Option<(usize, Block)> = None;
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        if is_blank(line) || is_rule(line) {
            at += 1;
        } else if let Some((level, title, end)) = reader.heading_at(at) {
            blocks.extend(bare.take().filter(|it| it.0 >= level).map(|it| it.1));
            headings.retain(|above| above.0 < level);
            bare = Some((level, Block { lines: at..end, heading: joined(&headings) }));
            headings.push((level, title));
            (heading, at) = (joined(&headings), end);
        } else {
            let end = reader.end_of_note(at);
            blocks.push(Block { lines: at..end, heading: heading.clone() });
            (bare, at) = (None, end);
        }
    }
    blocks.extend(bare.map(|it| it.1));
    blocks
}

/// A note's text, without its bullet and the indentation that goes with that.
pub fn text(lines: &[&str]) -> String {
    let first = lines[0].trim_start();
    let bulleted = first.strip_prefix(['-', '*', '+']).filter(|_| is_item(first));
    let margin = indent(lines[0]) + if bulleted.is_some() { NESTING } else { 0 };
    let mut text = String::from(bulleted.unwrap_or(first).trim());
    for line in &lines[1..] {
        let spaces = line.bytes().take(margin).take_while(|&byte| byte == b' ').count();
        text.push('\n');
        text.push_str(line[spaces..].trim_end());
    }
    text
}

/// The lines of one list item, whatever Markdown the text holds.
pub fn item(text: &str) -> impl Iterator<Item = String> {
    // Dashes after a dash would be a rule.
    let bullet = if text.starts_with('-') { '*' } else { '-' };
    text.lines().enumerate().map(move |(index, line)| match line.trim_end() {
        "" => String::new(),
        line => format!("{} {line}", if index == 0 { bullet } else { ' ' }),
    })
}

struct Reader<'a> {
    lines: &'a [&'a str],
    /// Past a fence that never closes, none is looked for, so that it swallows no later note.
    has_open_fence: bool,
}

impl<'a> Reader<'a> {
    /// Its level, its title, and the line after it.
    fn heading_at(&self, at: usize) -> Option<(usize, &'a str, usize)> {
        let line = self.lines[at];
        if let Some(level) = hashes(line) {
            return Some((level, line.trim()[level..].trim(), at + 1));
        }
        let under = self.lines.get(at + 1)?.trim_end();
        let level = ['=', '-'].iter().position(|&mark| under.chars().all(|c| c == mark))?;
        let is_heading = under.len() >= 3 && !is_item(line) && fence(line).is_none();
        is_heading.then(|| (level + 1, line.trim(), at + 2))
    }

    fn end_of_note(&mut self, start: usize) -> usize {
        let (first, mut end) = (self.lines[start], self.past(start));
        let (margin, in_item) = (indent(first) + NESTING, is_item(first));
        while let Some(next) = (end..self.lines.len()).find(|&at| !is_blank(self.lines[at])) {
            let line = self.lines[next];
            let is_apart = next > end || is_item(line) || is_rule(line) || hashes(line).is_some();
            end = match indent(line) >= margin {
                true if in_item || !is_item(line) => next + 1,
                _ if is_apart => break,
                _ => self.past(next),
            };
        }
        end
    }

    /// The line after this one, or after the fenced code that this one opens.
    fn past(&mut self, at: usize) -> usize {
        let opening = self.lines[at];
        let Some(fence) = fence(opening).filter(|_| !self.has_open_fence) else { return at + 1 };
        let closes = |line: &&str| {
            line.trim().starts_with(fence)
                && line.trim().chars().all(|c| fence.starts_with(c))
                && indent(line) < indent(opening) + NESTING
        };
        let closing = self.lines[at + 1..].iter().position(closes);
        self.has_open_fence = closing.is_none();
        at + 1 + closing.map_or(0, |offset| offset + 1)
    }
}

fn joined(headings: &[(usize, &str)]) -> Rc<str> {
    let short = |it: &(usize, &str)| it.1.chars().take(HEADING_CHARACTERS).collect::<String>();
    headings.iter().map(short).collect::<Vec<_>>().join(" > ").into()
}

pub fn is_blank(line: &str) -> bool {
    line.trim_start().is_empty()
}

pub fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - after_number.len() {
        0 => line.strip_prefix(['-', '*', '+']),
        1..=9 => after_number.strip_prefix(['.', ')']),
        _ => None,
    };
    rest.is_some_and(|rest| rest.starts_with(char::is_whitespace) && !is_blank(rest))
}

/// A line across the page, or a bullet with nothing after it.
fn is_rule(line: &str) -> bool {
    let only = |mark| line.chars().all(|c| c == mark || c.is_whitespace());
    ['-', '*', '_'].into_iter().any(only)
}

fn hashes(line: &str) -> Option<usize> {
    let line = line.trim();
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    ((1..=6).contains(&level) && title.starts_with(char::is_whitespace)).then_some(level)
}

fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|c| ['`', '~'].contains(c))?;
    let (fence, language) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !language.contains('`')).then_some(fence)
}

pub fn indent(line: &str) -> usize {
    let width = |byte| match byte {
        b' ' => Some(1),
        b'\t' => Some(4),
        _ => None,
    };
    line.bytes().map_while(width).sum()
}
