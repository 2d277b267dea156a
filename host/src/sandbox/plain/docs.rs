//! WIT doc comments, which survive a build only in a `package-docs` section.

use serde_json::Value;
use wasmparser::{Parser, Payload};

const LARGEST: usize = 1 << 20;

/// The section's JSON, or nothing.
pub fn section(wasm: &[u8]) -> String {
    let mut payloads = Parser::new(0).parse_all(wasm).map_while(Result::ok);
    let mut depth = 0;
    let json = payloads.find_map(|payload| match payload {
        // One in a nested component is about that component.
        Payload::Version { .. } | Payload::End(_) => {
            depth += if matches!(payload, Payload::End(_)) { -1 } else { 1 };
            None
        }
        // Its first byte is a version. Both so far are JSON of one shape.
        Payload::CustomSection(it) if depth == 1 && it.name() == "package-docs" => {
            it.data().get(1..)
        }
        _ => None,
    });
    let json = json.filter(|json| json.len() <= LARGEST);
    String::from_utf8_lossy(json.unwrap_or_default()).into_owned()
}

pub struct Docs(Value);

impl Docs {
    /// Docs that cannot be read are no docs.
    pub fn new(section: &str) -> Self {
        Self(serde_json::from_str(section).unwrap_or_default())
    }

    fn worlds(&self) -> impl Iterator<Item = &Value> {
        self.0["worlds"].as_object().into_iter().flat_map(|worlds| worlds.values())
    }

    pub fn of_the_whole(&self) -> String {
        self.worlds().chain([&self.0]).find_map(comment).unwrap_or_default()
    }

    pub fn of_function(&self, interface: Option<&str>, name: &str) -> String {
        let lists: Vec<&Value> = match interface {
            None => self.worlds().flat_map(|it| [&it["func_exports"], &it["funcs"]]).collect(),
            Some(interface) => {
                let inline =
                    self.worlds().flat_map(|it| [&it["interface_exports"], &it["interfaces"]]);
                inline.chain([&self.0["interfaces"]]).map(|it| &it[interface]["funcs"]).collect()
            }
        };
        lists.into_iter().find_map(|list| comment(&list[name])).unwrap_or_default()
    }
}

fn comment(item: &Value) -> Option<String> {
    item.as_str().or(item["docs"].as_str()).map(Into::into)
}
