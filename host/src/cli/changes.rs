//! What differs between two versions of a component, in all that an agent or an operator relies on.

use std::collections::HashMap;
use std::time::Duration;

use serde::Serialize;
use similar::TextDiff;

use super::inspect;
use crate::services::inspection::Inspection;

pub fn between(old: Option<&Inspection>, new: &Inspection) -> String {
    let (old, new) = (old.map(parts).unwrap_or_default(), parts(new));
    let (before, after): (HashMap<_, _>, HashMap<_, _>) =
        (old.iter().cloned().collect(), new.iter().cloned().collect());
    let removed = old.iter().filter(|it| !after.contains_key(&it.0));

    let mut lines = Vec::new();
    for (title, _) in new.iter().chain(removed) {
        let (old, new) = (before.get(title), after.get(title));
        let verdict = match (old, new) {
            _ if old == new => continue,
            (None, _) => "new",
            (_, None) => "removed",
            _ => "changed",
        };
        lines.push(format!("  {title} ({verdict})"));
        let Some(new) = new else { continue };
        let old: Vec<_> = old.into_iter().flat_map(|it| it.lines()).collect();
        let new: Vec<_> = new.lines().collect();
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
        let changes = diff.grouped_ops(2).concat();
        // Every line is indented and marked, so that a guest's text cannot pass for a heading.
        let changes = changes.iter().flat_map(|it| diff.iter_changes(it));
        lines.extend(changes.map(|it| format!("    {} {}", it.tag(), it.value())));
    }
    inspect::spelled_out(&lines.join("\n"))
}

fn parts(it: &Inspection) -> Vec<(String, String)> {
    let identity =
        format!("{} {}\n{}\n{}", it.name, it.version, inspect::manner(it), it.description);
    let needs: Vec<_> = it.needs.iter().map(inspect::need).collect();
    let whole = [
        ("digest", it.digest.clone()),
        ("identity", identity),
        ("needs", needs.join("\n")),
        ("imports", it.imports.join("\n")),
        ("config schema", pretty(it.config_schema.as_ref())),
        ("instructions", it.instructions.clone()),
        ("methods that cannot be listed", it.methods_error.clone().unwrap_or_default()),
    ];
    let methods = it.methods.iter().flat_map(|method| {
        let title = |part: &str| format!("method {}{part}", method.name);
        [
            (title(""), format!("{}\n", method.description)),
            (title(", input schema"), pretty(Some(&method.input_schema))),
            (title(", output schema"), pretty(method.output_schema.as_ref())),
            (title(", hints"), pretty(method.annotations.as_ref())),
        ]
    });
    let whole = whole.map(|(title, text)| (title.to_owned(), text));
    whole.into_iter().chain(methods).filter(|(_, text)| !text.is_empty()).collect()
}

fn pretty(value: Option<&impl Serialize>) -> String {
    value.and_then(|it| serde_json::to_string_pretty(it).ok()).unwrap_or_default()
}
