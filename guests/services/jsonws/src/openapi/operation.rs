//! Makes one operation into a method: its description, its schemas and its route.

use std::fmt;

use paddock_sdk::serde_json::{Value, json};
use paddock_sdk::web;

use super::{Document, Object, Reading, body, entries, parameters, schema};
use crate::catalog::Offer;
use crate::config::Config;
use crate::route::{self, Route};
use crate::text;

const ANSWER_SCHEMA_BYTES: usize = 8 << 10;
const MOST_ANSWER_HEADERS: usize = 32;

pub struct Operation<'a> {
    pub(super) document: &'a Document,
    pub verb: &'static str,
    pub path: &'a str,
    /// The path's object, which its operations share.
    pub(super) item: &'a Value,
    pub(super) own: &'a Value,
}

/// A method's arguments, as they are gathered.
#[derive(Default)]
pub struct Arguments {
    pub properties: Object,
    required: Vec<String>,
}

impl Arguments {
    /// Adds the argument for a parameter or a request's body.
    pub fn add(&mut self, key: &str, mut schema: Object, about: &Value, is_required: bool) {
        if let Some(own) = about["description"].as_str().map(|it| text::clip(it, 500)) {
            let inner = schema.get("description").and_then(Value::as_str).unwrap_or_default();
            let own = Some(own.as_str()).filter(|own| !inner.contains(own));
            let both = text::join([own, Some(inner)], "\n");
            schema.insert("description".into(), both.into());
        }
        self.properties.insert(key.into(), schema.into());
        self.required.extend(is_required.then(|| key.into()));
    }

    fn into_schema(self) -> Value {
        json!({
            "type": "object",
            "properties": self.properties,
            "required": self.required,
            "additionalProperties": false,
        })
    }
}

impl fmt::Display for Operation<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.verb, self.path)
    }
}

impl Operation<'_> {
    pub fn id(&self) -> Option<&str> {
        self.own["operationId"].as_str()
    }

    pub fn offer(&self, name: String, config: &Config) -> Reading<Offer> {
        self.check_path()?;
        let mut arguments = Arguments::default();
        let parameters = parameters::read(self, config, &mut arguments)?;
        let body = body::read(self, &mut arguments)?;

        let answers = self.successes();
        let contents = || answers.iter().flat_map(|answer| entries(&answer["content"]));
        let json = contents().find(|(kind, _)| text::is_json(&text::essence(kind)));
        let accept = json.map(|(kind, _)| kind).filter(|it| body::is_sendable(it));
        let headers = answers.iter().flat_map(|answer| entries(&answer["headers"]));
        let headers = headers.take(MOST_ANSWER_HEADERS).map(|(name, _)| text::clip(name, 100));
        let route = Route {
            verb: self.verb.into(),
            path: self.path.into(),
            parameters,
            body,
            accept: format!("{}, */*;q=0.1", accept.map_or("application/json", String::as_str)),
            answer_headers: headers.map(|name| name.to_ascii_lowercase()).collect(),
        };
        Ok(Offer {
            name,
            description: self.description(),
            input_schema: arguments.into_schema().to_string(),
            output_schema: self.output_schema(json.map(|(_, it)| &it["schema"])).to_string(),
            route,
        })
    }

    /// A path is added to `base-url`, and must stay below it.
    fn check_path(&self) -> Reading<()> {
        let is_plain = |(text, _): (&str, _)| !text.contains(['?', '#', '\\', '{', '}']);
        let is_fit = self.path.starts_with('/')
            && route::pieces(self.path).all(is_plain)
            && !route::has_dot_segment(&web::decode(self.path));
        let why = "a path starts with `/`, and has no `..`, `?`, `#`, `\\` or unmatched brace";
        is_fit.then_some(()).ok_or(why.into())
    }

    fn description(&self) -> String {
        let prose = ["summary", "description"]
            .map(|key| self.own[key].as_str().map(|it| text::clip(it, 1000)));
        let deprecated = if self.own["deprecated"] == true { " (deprecated)" } else { "" };
        let request = format!("{self}{deprecated}");
        text::join([prose[0].as_deref(), prose[1].as_deref(), Some(&request)], "\n\n")
    }

    /// The 2xx responses. They only inform, so a broken one is passed over.
    fn successes(&self) -> Vec<&Value> {
        let all = entries(&self.own["responses"]).filter(|(status, _)| status.starts_with('2'));
        all.take(8).filter_map(|(_, it)| self.document.resolve(it).ok()).collect()
    }

    /// Servers stray from their documents, and by the time of the answer a change has been made.
    /// So the document's schema is shown as one alternative, and the other allows anything.
    fn output_schema(&self, documented: Option<&Value>) -> Value {
        let documented =
            documented.and_then(|it| schema::convert(self.document, it, ANSWER_SCHEMA_BYTES).ok());
        let mut body = json!({ "description": "The answer, if it is JSON" });
        if let Some(documented) = documented.filter(|it| !it.is_empty()) {
            body["anyOf"] = json!([{}, documented]);
        }
        json!({
            "type": "object",
            "properties": {
                "status": { "type": "integer" },
                "headers": { "type": "object", "additionalProperties": { "type": "string" } },
                "body": body,
                "text": { "type": "string", "description": "The answer, if it is other text" },
            },
            "required": ["status"],
        })
    }
}
