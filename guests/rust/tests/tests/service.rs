//! Drives a derived service natively, through the same trait as the component's exports.

use std::io;

use paddock_sdk::serde_json::{self, Value, json};
use paddock_sdk::{
    Content, Error, ErrorKind, JsonObject, Lifetime, Method, Output, Result, Scope, Service,
};

type Text = String;

#[paddock_sdk::data]
struct Config {
    /// Where it runs.
    region: String,
}

#[paddock_sdk::data]
struct Note {
    text: String,
}

#[derive(Default)]
struct Sample {
    notes: Vec<Note>,
}

/// Keeps notes.
#[paddock_sdk::service(
    name = "NoteService",
    scope = "singleton",
    lifetime = "call",
    stateless,
    auto_initialize = false,
    needs(root("/notes", "The notes", write, optional), upstream("server", "A copy"))
)]
impl Sample {
    fn initialize(&mut self, config: Config) {
        self.remember(config.region);
    }

    fn instructions(&self) -> &str {
        "Be brief."
    }

    /// Adds a note.
    ///
    /// It is kept.
    #[method(idempotent, destructive = false, title = "Add")]
    pub fn to_add_note(
        &mut self,
        /// What to keep.
        text: &str,
        r#type: Option<&str>,
        #[serde(default)] tags: &[String],
    ) {
        self.remember(format!("{text}/{}/{}", r#type.unwrap_or("plain"), tags.join("+")));
    }

    pub fn to_list(&self) -> &[Note] {
        &self.notes
    }

    pub fn to_echo(&self, object: JsonObject) -> Result<Text, String> {
        Ok(object.as_str().into())
    }

    pub fn to_parse(&self, text: String) -> Result<u8, std::num::ParseIntError> {
        text.parse()
    }

    #[method(name = "ToDrawPNG")]
    pub fn to_draw(&self) -> Content {
        Content::image("image/png", [1, 2])
    }

    pub fn reindex(&self) -> io::Result<()> {
        Err(io::ErrorKind::PermissionDenied.into())
    }

    #[cfg(any())]
    pub fn to_be_left_out(&self, value: Missing) {}

    fn remember(&mut self, text: String) {
        self.notes.push(Note { text });
    }
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn method(name: &str) -> Method {
    Sample::default().methods().unwrap().into_iter().find(|method| method.name == name).unwrap()
}

fn invoke(method: &str, arguments: &str) -> Result<Output> {
    Sample::default().invoke(method, arguments)
}

#[test]
fn identity_comes_from_the_attribute_and_the_hooks() {
    let identity = Sample::identity();
    assert_eq!((&*identity.name, &*identity.description), ("NoteService", "Keeps notes."));
    assert_eq!((identity.scope, identity.lifetime), (Scope::Singleton, Lifetime::Call));
    assert_eq!((identity.stateless, identity.auto_initialize), (true, Some(false)));
    assert_eq!(identity.offers, ["instructions"]);
    assert_eq!(
        parsed(&identity.needs),
        json!([
            {"kind": "root", "name": "/notes", "purpose": "The notes", "write": true, "optional": true},
            {"kind": "upstream", "name": "server", "purpose": "A copy"},
        ])
    );
    let config = parsed(&identity.config_schema.unwrap());
    assert_eq!(config["properties"]["region"]["description"], "Where it runs.");
    assert_eq!(Service::instructions(&mut Sample::default()), "Be brief.");
}

#[test]
fn only_public_functions_are_methods() {
    let names: Vec<_> = Sample::default().methods().unwrap().into_iter().map(|m| m.name).collect();
    assert_eq!(names, ["ToAddNote", "ToList", "ToEcho", "ToParse", "ToDrawPNG", "Reindex"]);
    assert_eq!(invoke("Remember", "{}").unwrap_err().kind, ErrorKind::NotFound);
}

#[test]
fn a_method_is_described_by_its_signature_and_docs() {
    let add = method("ToAddNote");
    assert_eq!(add.description, "Adds a note.\n\nIt is kept.");
    assert_eq!(
        parsed(&add.input_schema),
        json!({
            "type": "object",
            "additionalProperties": false,
            "required": ["text"],
            "properties": {
                "text": {"type": "string", "description": "What to keep."},
                "type": {"type": ["string", "null"]},
                "tags": {"type": "array", "items": {"type": "string"}, "default": []},
            },
        })
    );
    let hints = json!({"idempotentHint": true, "destructiveHint": false});
    assert_eq!(parsed(&add.annotations.unwrap()), hints);
    assert_eq!(parsed(&add.extra.unwrap()), json!({"title": "Add"}));
    assert_eq!(parsed(&method("ToList").input_schema)["properties"], json!({}));
}

#[test]
fn only_data_has_an_output_schema() {
    for name in ["ToAddNote", "ToEcho", "ToDrawPNG", "Reindex"] {
        assert_eq!(method(name).output_schema, None, "{name}");
    }
    assert_eq!(parsed(&method("ToParse").output_schema.unwrap())["type"], "integer");
    assert_eq!(parsed(&method("ToList").output_schema.unwrap())["items"]["required"][0], "text");
}

#[test]
fn state_outlives_a_call_and_data_is_sent_bare() {
    let mut sample = Sample::default();
    assert_eq!(sample.invoke("ToAddNote", r#"{"text": "a\nb"}"#), Ok(Output::default()));
    sample.invoke("ToAddNote", r#"{"text": "c", "type": "d", "tags": ["e", "f"]}"#).unwrap();
    let expected = Output::data(&json!([{"text": "a\nb/plain/"}, {"text": "c/d/e+f"}]));
    assert_eq!(sample.invoke("ToList", "{}"), expected);
}

#[test]
fn text_and_media_are_sent_as_content() {
    let object = r#"{"z": 1.10, "a": 123456789012345678901234567890}"#;
    assert_eq!(invoke("ToEcho", &format!(r#"{{"object": {object}}}"#)), Ok(Output::text(object)));
    assert_eq!(invoke("ToDrawPNG", "{}"), Ok(Content::image("image/png", [1, 2]).into()));
}

#[test]
fn wrong_arguments_are_invalid() {
    for (method, arguments, reason) in [
        ("ToList", r#"{"limit": 1}"#, "unknown field `limit`"),
        ("ToAddNote", "{}", "missing field `text`"),
        ("ToEcho", r#"{"object": []}"#, "expected a JSON object"),
    ] {
        let error = invoke(method, arguments).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Invalid);
        assert!(error.message.contains(reason), "{error}");
    }
}

#[test]
fn standard_errors_keep_their_message_and_kind() {
    let error = invoke("ToParse", r#"{"text": "x"}"#).unwrap_err();
    assert_eq!(error, Error::failed("invalid digit found in string"));
    assert_eq!(invoke("Reindex", "{}").unwrap_err().kind, ErrorKind::Denied);
}

#[test]
fn the_text_of_a_result_skips_media_and_falls_back_on_data() {
    let annotated = Content::Block(r#"{"type": "text", "text": "b", "annotations": {}}"#.into());
    let mixed = vec![Content::text("a"), Content::audio("audio/wav", []), annotated];
    assert_eq!(Output::from(mixed).into_text(), "a\nb");
    assert_eq!(Output::data(&[1]).unwrap().into_text(), "[1]");
}
