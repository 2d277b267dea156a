//! Gives each operation a method's name that calls it and no other.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;

use super::Operation;
use crate::{route, text};

/// Leaves room for a hash within the contract's 128 characters.
const LONGEST: usize = 100;

/// The names depend on all of the document's operations, and not on which are chosen, so that an
/// edit of `expose` never changes what a name calls.
pub fn method_names(operations: &[Operation<'_>]) -> Vec<String> {
    let mut names: Vec<_> = operations.iter().map(plain_name).collect();
    // A short hash, and then the rest of it for those that are still equal.
    for shift in [0, 32] {
        let mut claims = BTreeMap::<String, usize>::new();
        for name in &names {
            *claims.entry(name.clone()).or_default() += 1;
        }
        for (name, operation) in names.iter_mut().zip(operations) {
            if claims[name] > 1 {
                let hash = text::hash(operation.to_string().as_bytes());
                *name = format!("{name}_{:08x}", (hash >> shift) as u32);
            }
        }
    }
    names
}

/// It never holds `_`, so it never equals a name with a hash.
fn plain_name(operation: &Operation<'_>) -> String {
    let mut name = pascal_case(&text::clip(operation.id().unwrap_or_default(), 2 * LONGEST));
    if name.is_empty() {
        let words = route::pieces(operation.path).map(|(text, variable)| match variable {
            Some(variable) => format!("{text} by {variable} "),
            None => text.into(),
        });
        name = pascal_case(&format!("{} {}", operation.verb, words.collect::<String>()));
    }
    // Only `To` and a capital is projected.
    let prefix = if name.starts_with(|c: char| c.is_ascii_uppercase()) { "To" } else { "ToCall" };
    prefix.chars().chain(name.chars()).take(LONGEST).collect()
}

fn pascal_case(words: &str) -> String {
    words.replace(|c: char| !c.is_ascii(), " ").to_upper_camel_case()
}
