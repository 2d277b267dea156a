//! Gives each function a method name of its own.

use std::collections::{HashMap, HashSet};

/// The names that a function can go by, shortest first: `get`, `api_get`, `a_x_api_get` and
/// `a_x_api_1_0_0_get`, for `get` in `a:x/api@1.0.0`.
fn candidates(export: Option<&str>, function: &str) -> [String; 4] {
    let export = export.unwrap_or_default();
    let unversioned = export.split('@').next().unwrap_or_default();
    ["", interface(export), unversioned, export].map(|owner| {
        let words = [owner, function]
            .into_iter()
            .flat_map(|it| it.split(|c: char| !c.is_ascii_alphanumeric()));
        words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
    })
}

/// `docs:adder/add@0.1.0` is `add`.
pub fn interface(export: &str) -> &str {
    export.split('@').next().and_then(|it| it.rsplit(['/', ':']).next()).unwrap_or_default()
}

/// Each gets the shortest name that no other has or could want as much.
pub fn assign<'a>(functions: impl Iterator<Item = (Option<&'a str>, &'a str)>) -> Vec<String> {
    let all: Vec<_> = functions.map(|(export, function)| candidates(export, function)).collect();
    let (mut chosen, mut taken) = (vec![None; all.len()], HashSet::new());
    for length in 0..4 {
        let mut wanted = HashMap::<&String, Vec<usize>>::new();
        for (index, names) in all.iter().enumerate().filter(|it| chosen[it.0].is_none()) {
            wanted.entry(&names[length]).or_default().push(index);
        }
        for (name, wanters) in wanted {
            if let [only] = wanters[..]
                && taken.insert(name)
            {
                chosen[only] = Some(name);
            }
        }
    }
    chosen.into_iter().zip(&all).map(|(name, names)| name.unwrap_or(&names[3]).clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twins_grow_until_they_differ_and_take_no_name_from_another() {
        let (functions, expected): (Vec<_>, Vec<_>) = [
            ((Some("a:x/api@1.0.0"), "get"), "a_x_api_1_0_0_get"),
            ((Some("a:x/api@2.0.0"), "get"), "a_x_api_2_0_0_get"),
            ((Some("b:y/api"), "get"), "b_y_api_get"),
            ((Some("a:x/files"), "name"), "a_x_files_name"),
            ((Some("a:x/shapes"), "name"), "shapes_name"),
            ((None, "name"), "name"),
            ((None, "files-name"), "files_name"),
        ]
        .into_iter()
        .unzip();
        assert_eq!(assign(functions.into_iter()), expected);
    }
}
