//! What a binding makes of a document: the operations that its config chose, as methods.

use paddock_sdk::serde_json::json;
use paddock_sdk::{Error, Method, Result};

use crate::config::{Choice, Config};
use crate::openapi::{Document, Operation, method_names};
use crate::route::Route;
use crate::text;

const MOST_METHODS: usize = 1000;
const MOST_SCHEMA_BYTES: usize = 8 << 20;
const MOST_WARNINGS: usize = 10;
const SUGGESTIONS: usize = 3;

#[paddock_sdk::data]
#[derive(Default)]
pub struct Catalog {
    /// The document's title and description.
    pub about: String,
    /// Every operation, offered or not.
    pub entries: Vec<Entry>,
    pub offers: Vec<Offer>,
    pub warnings: Vec<String>,
}

#[paddock_sdk::data]
#[derive(Clone)]
pub struct Entry {
    /// The HTTP method.
    pub verb: String,
    pub path: String,
    /// The document's operationId.
    pub id: Option<String>,
    /// The method that calls it, if it is offered.
    pub method: Option<String>,
    /// Why it is not offered, though `expose` chose it.
    pub problem: Option<String>,
}

#[paddock_sdk::data]
pub struct Offer {
    pub name: String,
    pub description: String,
    pub input_schema: String,
    pub output_schema: String,
    pub route: Route,
}

impl Offer {
    pub fn method(&self) -> Method {
        let verb = self.route.verb.as_str();
        let only_reads = matches!(verb, "GET" | "HEAD" | "OPTIONS");
        let annotations = json!({
            "readOnlyHint": only_reads,
            "destructiveHint": !only_reads,
            "idempotentHint": !matches!(verb, "POST" | "PATCH"),
            "openWorldHint": true,
        });
        Method {
            name: self.name.clone(),
            description: self.description.clone(),
            input_schema: self.input_schema.clone(),
            output_schema: Some(self.output_schema.clone()),
            annotations: Some(annotations.to_string()),
            extra: None,
        }
    }
}

impl Catalog {
    pub fn new(document: &Document, config: &Config) -> Result<Self> {
        let mut catalog = Self { about: document.about(), ..Self::default() };
        let operations = document.operations(&mut catalog.warnings).map_err(Error::invalid)?;
        let choices: Vec<_> = config.expose.iter().map(|it| Choice::new(it)).collect();
        for choice in choices.iter().filter(|it| !operations.iter().any(|op| chooses(it, op))) {
            catalog.warnings.push(unmatched(choice, &operations));
        }

        let mut schema_bytes = 0;
        for (operation, name) in operations.iter().zip(method_names(&operations)) {
            let mut entry = Entry {
                verb: operation.verb.into(),
                path: operation.path.into(),
                id: operation.id().map(|id| text::clip(id, 200)),
                method: None,
                problem: None,
            };
            if choices.iter().any(|choice| chooses(choice, operation)) {
                match operation.offer(name, config) {
                    Ok(offer) => {
                        schema_bytes += offer.input_schema.len() + offer.output_schema.len();
                        entry.method = Some(offer.name.clone());
                        catalog.offers.push(offer);
                    }
                    Err(why) => {
                        let why = text::clip(&why, 300);
                        catalog.warnings.push(format!("`{operation}` is left out: {why}"));
                        entry.problem = Some(why);
                    }
                }
            }
            catalog.entries.push(entry);
            if catalog.offers.len() > MOST_METHODS || schema_bytes > MOST_SCHEMA_BYTES {
                return Err(Error::invalid(
                    "`expose` chooses more than 1,000 operations or 8 MiB of schemas; name fewer",
                ));
            }
        }
        catalog.finish()
    }

    fn finish(mut self) -> Result<Self> {
        if self.warnings.len() > MOST_WARNINGS {
            let more = self.warnings.drain(MOST_WARNINGS..).count();
            self.warnings.push(format!("and {more} more warnings; see `ListOperations`"));
        }
        if self.offers.is_empty() {
            self.warnings.insert(0, "`expose` leaves no operation to offer".into());
            return Err(Error::invalid(self.warnings.join("; ")));
        }
        Ok(self)
    }
}

fn chooses(choice: &Choice<'_>, operation: &Operation<'_>) -> bool {
    choice.matches(operation.verb, operation.path, operation.id())
}

fn unmatched(choice: &Choice<'_>, operations: &[Operation<'_>]) -> String {
    let label = |operation: &Operation<'_>| match operation.id() {
        Some(id) if !choice.written.contains(' ') => text::clip(id, 200),
        _ => text::clip(&operation.to_string(), 200),
    };
    let mut nearest: Vec<_> = operations.iter().map(label).collect();
    nearest.sort_by_cached_key(|label| strsim::levenshtein(choice.written, label));
    nearest.truncate(SUGGESTIONS);
    let verb = if choice.is_glob() { "matches" } else { "names" };
    format!(
        "`{}` in `expose` {verb} no operation (nearest: {})",
        choice.written,
        nearest.join(", ")
    )
}
