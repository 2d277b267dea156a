//! The fake of `user`.

use std::collections::HashMap;

use serde_json::Value;

use super::{FakeHost, WitError, state};
use crate::Error;
use crate::user::Answer;
use crate::wit::paddock::service::user as wit;

/// What the service asked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// Its name within the call.
    pub name: String,
    /// What the person would read.
    pub message: String,
    /// The form's JSON Schema.
    pub schema: Value,
}

#[derive(Default)]
struct State {
    answers: HashMap<String, Answer<Value>>,
    questions: Vec<Question>,
}

impl FakeHost {
    /// Answers each question of this name. Any other is declined.
    pub fn answer(self, question: &str, answer: Answer<Value>) -> Self {
        state::with(|user: &mut State| user.answers.insert(question.into(), answer));
        self
    }

    /// What the service has asked, in order.
    pub fn questions(self) -> Vec<Question> {
        state::with(|user: &mut State| user.questions.clone())
    }
}

pub fn ask(question: &wit::Question) -> Result<wit::Answer, WitError> {
    let wit::Question { name, message, schema, .. } = question.clone();
    let schema = form(&schema).map_err(Error::into_wit)?;
    let answer = match state::with(|user: &mut State| user.answers.get(&name).cloned()) {
        Some(Answer::Accepted(given)) => wit::Answer::Accepted(with_defaults(given, &schema)),
        Some(Answer::Dismissed) => wit::Answer::Dismissed,
        Some(Answer::Declined) | None => wit::Answer::Declined,
    };
    state::with(|user: &mut State| user.questions.push(Question { name, message, schema }));
    Ok(answer)
}

fn form(schema: &str) -> Result<Value, Error> {
    let schema: Value = serde_json::from_str(schema)?;
    if schema["type"] != "object" {
        return Err(Error::invalid("a form is an object"));
    }
    if let Some((name, _)) = fields(&schema).find(|(_, field)| !fits_a_form(field)) {
        let rule = "is not a string, a number, a boolean or an enum, so a form cannot ask for it";
        return Err(Error::invalid(format!("`{name}` {rule}")));
    }
    Ok(schema)
}

fn fits_a_form(field: &Value) -> bool {
    match field["type"].as_str() {
        Some("string" | "number" | "integer" | "boolean") => true,
        Some("array") => ["enum", "anyOf"].iter().any(|key| field["items"][key].is_array()),
        _ => false,
    }
}

fn with_defaults(mut given: Value, schema: &Value) -> String {
    for (name, field) in fields(schema) {
        if let (Some(given), Some(default)) = (given.as_object_mut(), field.get("default")) {
            given.entry(name).or_insert_with(|| default.clone());
        }
    }
    given.to_string()
}

fn fields(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}
