//! The words of a search, in the folded form that ignores letter case.

use notebook::{fold, folded_length};
use paddock_sdk::{Error, Result};

const PUNCTUATION: &str = ",.;:!?\"'()¿¡«»“”、。，！？「」";

pub struct Query {
    /// Sorted, with no repeats.
    pub terms: Vec<String>,
    pub phrase: String,
}

impl Query {
    pub fn parse(query: &str) -> Result<Self> {
        let query = fold(query);
        let mut terms: Vec<String> = query
            .split_whitespace()
            .map(|word| word.trim_matches(|c| PUNCTUATION.contains(c)).into())
            .filter(|term: &String| !term.is_empty())
            .collect();
        if terms.is_empty() {
            return Err(Error::invalid("the query has no words to search for"));
        }
        let phrase = terms.join(" ");
        terms.sort_unstable();
        terms.dedup();
        Ok(Self { terms, phrase })
    }

    /// Cuts a line into pieces, each with whether it is part of a term.
    pub fn split(&self, line: &str) -> Vec<(String, bool)> {
        let folded = fold(line);
        let mut in_term = vec![false; folded.len()];
        for (start, term) in self.terms.iter().flat_map(|term| folded.match_indices(term)) {
            in_term[start..start + term.len()].fill(true);
        }
        let (mut pieces, mut offset) = (Vec::<(String, bool)>::new(), 0);
        for c in line.chars() {
            let start = offset;
            offset += folded_length(c);
            let is_match = in_term[start..offset].contains(&true);
            match pieces.last_mut() {
                Some((piece, kind)) if *kind == is_match => piece.push(c),
                _ => pieces.push((c.into(), is_match)),
            }
        }
        pieces
    }
}
