//! Ranks articles against a query and picks the lines to show.
//!
//! Terms match inside words, because Chinese, Japanese and Thai put no spaces between theirs.

use std::cmp::Reverse;

use notebook::{fold, folded_length, stem};

use crate::folder::Folder;
use crate::query::Query;

const LINES_PER_ARTICLE: usize = 5;
const EXCERPT_CHARACTERS: usize = 240;

const NAME_WEIGHT: f64 = 6.0;
const HEADING_WEIGHT: f64 = 3.0;
const WHOLE_WORD_WEIGHT: f64 = 3.0;
const PHRASE_WEIGHT: f64 = 2.0;
/// The weight at which a term earns half its most, so that repetition pays less and less.
const SATURATION: f64 = 6.0;

#[paddock_sdk::data]
pub struct Found {
    /// The best articles first.
    pub results: Vec<Hit>,
    /// How many articles matched, including those beyond the limit.
    pub total: usize,
    /// Articles and folders that were not searched, because they are unreadable or not UTF-8.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
}

#[paddock_sdk::data]
pub struct Hit {
    pub name: String,
    /// The best matching lines, in order. Empty if only the name matches.
    pub lines: Vec<Line>,
}

#[paddock_sdk::data]
pub struct Line {
    /// The line's number, from 1.
    line: usize,
    pub text: String,
}

struct Search<'a> {
    terms: &'a [String],
    phrase: &'a str,
    articles_seen: usize,
    candidates: Vec<Candidate>,
}

struct Candidate {
    hit: Hit,
    /// How strongly the article holds each term.
    weights: Vec<f64>,
    has_phrase: bool,
}

/// Reads every article, and returns the best.
pub fn find(folder: &Folder, query: &Query, limit: usize) -> Found {
    let mut search = Search::new(query);
    let (articles, mut skipped) = folder.survey();
    for name in articles {
        match folder.read_file(&name) {
            Ok(text) => search.consider(name, &text),
            Err(_) => skipped.push(name),
        }
    }
    let mut results = search.ranked();
    let total = results.len();
    results.truncate(limit);
    Found { results, total, skipped }
}

impl<'a> Search<'a> {
    fn new(Query { terms, phrase }: &'a Query) -> Self {
        Self { terms, phrase, articles_seen: 0, candidates: Vec::new() }
    }

    fn consider(&mut self, name: String, text: &str) {
        self.articles_seen += 1;
        let folded_name = fold(stem(&name).unwrap_or(&name));
        let folded_text = fold(text);
        let mut weights: Vec<_> =
            self.terms.iter().map(|term| NAME_WEIGHT * strength(&folded_name, term)).collect();

        let mut matches = Vec::new();
        for (index, (line, folded)) in text.lines().zip(folded_text.lines()).enumerate() {
            let emphasis = if line.starts_with('#') { HEADING_WEIGHT } else { 1.0 };
            for (weight, term) in weights.iter_mut().zip(self.terms) {
                *weight += emphasis * strength(folded, term);
            }
            let offsets = self.terms.iter().filter_map(|term| folded.find(term));
            if let Some(first) = offsets.clone().min() {
                matches.push((Reverse(offsets.count()), index + 1, line, first));
            }
        }
        if weights.iter().all(|&weight| weight == 0.0) {
            return;
        }

        matches.sort_unstable();
        matches.truncate(LINES_PER_ARTICLE);
        matches.sort_unstable_by_key(|&(_, number, ..)| number);
        let lines =
            matches.iter().map(|&(_, line, text, at)| Line { line, text: excerpt(text, at) });
        let hit = Hit { name, lines: lines.collect() };
        self.candidates.push(Candidate {
            hit,
            weights,
            has_phrase: folded_text.contains(self.phrase),
        });
    }

    /// Articles with more of the terms first, then by score, then in the order they were seen.
    fn ranked(self) -> Vec<Hit> {
        let rarity = |term: usize| {
            let holders = self.candidates.iter().filter(|c| c.weights[term] > 0.0).count();
            (1.0 + self.articles_seen as f64 / holders.max(1) as f64).ln()
        };
        let rarities: Vec<_> = (0..self.terms.len()).map(rarity).collect();
        let mut ranked: Vec<_> =
            self.candidates.into_iter().map(|found| (found.rank(&rarities), found.hit)).collect();
        ranked.sort_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        ranked.into_iter().map(|(_, hit)| hit).collect()
    }
}

impl Candidate {
    /// How many terms it holds, and its score.
    fn rank(&self, rarities: &[f64]) -> (usize, f64) {
        let terms = self.weights.iter().zip(rarities);
        let score: f64 =
            terms.map(|(weight, rarity)| rarity * weight / (weight + SATURATION)).sum();
        let boost = if self.has_phrase && self.weights.len() > 1 { PHRASE_WEIGHT } else { 1.0 };
        (self.weights.iter().filter(|&&weight| weight > 0.0).count(), score * boost)
    }
}

/// Zero if the text lacks the term, and more for a whole word than for a part of one.
fn strength(text: &str, term: &str) -> f64 {
    let occurrences = text.match_indices(term).map(|(start, _)| {
        let is_part = text[..start].ends_with(char::is_alphanumeric)
            || text[start + term.len()..].starts_with(char::is_alphanumeric);
        if is_part { 1.0 } else { WHOLE_WORD_WEIGHT }
    });
    occurrences.fold(0.0, f64::max)
}

/// The line or, of a long one, the part around a byte offset into its folded form.
fn excerpt(line: &str, folded_offset: usize) -> String {
    let length = line.chars().count();
    if length <= EXCERPT_CHARACTERS {
        return line.trim().into();
    }
    let mut folded_bytes = 0;
    let position = line.chars().position(|c| {
        folded_bytes += folded_length(c);
        folded_bytes > folded_offset
    });
    let start = position.unwrap_or(0).saturating_sub(EXCERPT_CHARACTERS / 4);
    let shown: String = line.chars().skip(start).take(EXCERPT_CHARACTERS).collect();
    let cut = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{shown}{}", cut(start > 0), cut(start + EXCERPT_CHARACTERS < length))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hits(query: &str, articles: &[(&str, &str)]) -> Vec<Hit> {
        let query = Query::parse(query).unwrap();
        let mut search = Search::new(&query);
        for &(name, text) in articles {
            search.consider(name.into(), text);
        }
        search.ranked()
    }

    fn order(query: &str, articles: &[(&str, &str)]) -> Vec<String> {
        hits(query, articles).into_iter().map(|hit| hit.name).collect()
    }

    #[test]
    fn any_script_matches_in_any_case() {
        for (query, text) in [
            ("STRASSE", "die Straße"),
            ("οδος", "ΟΔΟΣ"),
            ("МОСКВА", "в москва-сити"),
            ("istanbul", "İSTANBUL"),
            ("検索", "全文検索の方法"),
            ("c++?", "We use C++."),
        ] {
            assert_eq!(order(query, &[("a", text), ("b", "cats")]), ["a"], "{query}");
        }
    }

    #[test]
    fn names_beat_headings_which_beat_words_which_beat_parts() {
        let articles =
            [("p", "catalog"), ("w", "a cat"), ("h", "# Cat"), ("cat.md", ""), ("n", "")];
        assert_eq!(order("cat", &articles), ["cat.md", "h", "w", "p"]);
    }

    #[test]
    fn a_phrase_beats_scattered_terms_which_beat_one_repeated() {
        let repeated = "# red\n".repeat(50);
        let articles = [("one", &*repeated), ("both", "fox\nred"), ("phrase", "red fox")];
        assert_eq!(order("red fox", &articles), ["phrase", "both", "one"]);
    }

    #[test]
    fn the_best_lines_are_shown_in_order_with_their_numbers() {
        let text = format!("intro\n{}red fox", "red\n".repeat(8));
        let hit = hits("red fox", &[("a", &text)]).remove(0);
        assert_eq!(hit.lines.iter().map(|shown| shown.line).collect::<Vec<_>>(), [2, 3, 4, 5, 10]);
    }

    #[test]
    fn a_long_line_is_cut_around_the_match() {
        let text = format!("{} needle {}", "İ".repeat(900), "é".repeat(900));
        let shown = hits("needle", &[("a", &text)]).remove(0).lines.remove(0).text;
        assert!(shown.contains("needle"));
        assert_eq!(shown.chars().count(), EXCERPT_CHARACTERS + 2);
    }

    #[test]
    fn a_query_needs_a_word() {
        assert!(Query::parse(" ? ").is_err());
    }
}
