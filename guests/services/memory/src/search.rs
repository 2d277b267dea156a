//! Ranks notes against a query, by BM25 with a reward for having its exact phrase.

use std::rc::Rc;

use crate::note::Cited;
use crate::page::{Entry, Page};
use crate::query::{Query, searchable};

/// BM25's k1: how soon repeating a term stops paying.
const SATURATION: f32 = 1.2;
/// BM25's b: how much a note's length counts against it.
const LENGTH_PENALTY: f32 = 0.5;
/// Of a term in a file's name or a heading, against one in the note itself.
const TOPIC_WEIGHT: f32 = 0.5;
const PHRASE_REWARD: f32 = 1.5;
const EXCERPT_CHARACTERS: usize = 600;

struct Candidate<'a> {
    page: &'a Page,
    entry: &'a Entry,
    score: f32,
}

/// The best notes, and how many match at all.
pub fn find<'a>(
    pages: impl Iterator<Item = &'a Page>,
    query: &Query,
    limit: usize,
) -> (Vec<Cited>, usize) {
    let mut candidates = scored(pages, query);
    let total = candidates.len();
    // Among equals the later one comes first, which in one file or among days is the newer.
    let place = |it: &Candidate<'a>| (&it.page.file, it.entry.note.lines.start);
    let order = |a: &Candidate<'a>, b: &Candidate<'a>| {
        b.score.total_cmp(&a.score).then_with(|| place(b).cmp(&place(a)))
    };
    if total > limit {
        candidates.select_nth_unstable_by(limit, order);
        candidates.truncate(limit);
    }
    candidates.sort_unstable_by(order);
    let cite = |Candidate { page, entry, .. }| Cited {
        text: excerpt(entry, query),
        ..entry.note.cite(&page.file)
    };
    (candidates.into_iter().map(cite).collect(), total)
}

fn scored<'a>(pages: impl Iterator<Item = &'a Page>, query: &Query) -> Vec<Candidate<'a>> {
    let terms = &query.terms;
    // `weights` has a row for each candidate, and a column for each term.
    let (mut candidates, mut weights) = (Vec::new(), Vec::new());
    let (mut topic, mut in_topic) = (None, vec![0.0; terms.len()]);
    let (mut notes, mut bytes, mut holders) = (0, 0, vec![0_u32; terms.len()]);
    for page in pages {
        for entry in &page.entries {
            (notes, bytes) = (notes + 1, bytes + entry.words.len());
            if !topic.replace(&entry.topic).is_some_and(|last| Rc::ptr_eq(last, &entry.topic)) {
                in_topic.clear();
                in_topic.extend(terms.iter().map(|it| TOPIC_WEIGHT * it.weight_in(&entry.topic)));
            }
            let row = weights.len();
            for ((term, in_topic), holders) in terms.iter().zip(&in_topic).zip(&mut holders) {
                let weight = term.weight_in(&entry.words) + in_topic;
                *holders += u32::from(weight > 0.0);
                weights.push(weight);
            }
            match weights[row..].iter().any(|&weight| weight > 0.0) {
                true => candidates.push(Candidate { page, entry, score: 0.0 }),
                false => weights.truncate(row),
            }
        }
    }

    let rarity = |&holders: &u32| ((notes as f32 + 1.0) / (holders as f32 + 0.5)).ln();
    let rarities: Vec<_> = holders.iter().map(rarity).collect();
    let usual_length = bytes.max(1) as f32 / notes as f32;
    for (candidate, weights) in candidates.iter_mut().zip(weights.chunks(terms.len())) {
        let words = &candidate.entry.words;
        let length = 1.0 + LENGTH_PENALTY * (words.len() as f32 / usual_length - 1.0);
        let worth =
            |(weight, rarity): (&f32, &f32)| rarity * weight / (weight + SATURATION * length);
        let sum: f32 = weights.iter().zip(&rarities).map(worth).sum();
        let has_phrase = !weights.contains(&0.0)
            && query.phrase.as_ref().is_some_and(|it| it.find(words.as_bytes()).is_some());
        candidate.score = sum * if has_phrase { PHRASE_REWARD } else { 1.0 };
    }
    candidates
}

/// The note or, of a long one, the first part that has the most terms.
fn excerpt(entry: &Entry, query: &Query) -> String {
    const STEPS: usize = 3;
    let text = &entry.note.text;
    let steps = text.char_indices().step_by(EXCERPT_CHARACTERS / STEPS).map(|it| it.0);
    let cuts: Vec<_> = steps.chain([text.len()]).collect();
    let held = |words: &str| query.terms.iter().filter(|it| it.weight_in(words) > 0.0).count();
    let (all, mut best) = (held(&entry.words), None::<(usize, usize, usize)>);
    for window in cuts.windows(cuts.len().min(STEPS + 1)) {
        let (start, end) = (window[0], window[window.len() - 1]);
        let count = held(&searchable(&text[start..end]));
        if best.is_none_or(|(most, ..)| count > most) {
            best = Some((count, start, end));
        }
        if count >= all {
            break;
        }
    }
    let (_, start, end) = best.unwrap_or_default();
    let cut = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", cut(start > 0), &text[start..end], cut(end < text.len()))
}
