//! A guest's question as an MCP form, and a client's answer checked against it.

use std::sync::Arc;

use rmcp::model::{
    ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema,
};
use serde_json::{Map, Value};
use tokio::sync::oneshot;

use crate::capabilities::Question;
use crate::contract::{Error, ErrorKind};
use crate::services::schema::Schema;

const FORMATS: [&str; 4] = ["email", "uri", "date", "date-time"];

pub struct Form {
    pub name: String,
    message: String,
    fields: ElicitationSchema,
    schema: Arc<Schema>,
    pub answer: oneshot::Sender<Result<ElicitResult, Error>>,
}

impl Form {
    /// `None` if it cannot be asked, which the guest is then told.
    pub async fn of(Question { name, message, schema, answer }: Question) -> Option<Self> {
        let read = move || {
            let schema = Schema::parse(&schema.to_string())?;
            let mut object = schema.portable_object();
            let properties = object.get_mut("properties").and_then(Value::as_object_mut);
            properties.into_iter().flat_map(Map::values_mut).for_each(simplify);
            let not_flat = |_| "is not a form of strings, numbers, booleans and enums".to_owned();
            Ok::<_, String>((serde_json::from_value(object.into()).map_err(not_flat)?, schema))
        };
        match crate::task::blocking(read).await {
            Ok((fields, schema)) => Some(Self { name, message, fields, schema, answer }),
            Err(reason) => {
                let reason = format!("the question's schema {reason}");
                let _ = answer.send(Err(Error::new(ErrorKind::Invalid, reason)));
                None
            }
        }
    }

    pub fn request(&self) -> ElicitRequest {
        let (message, requested_schema) = (self.message.clone(), self.fields.clone());
        ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
            meta: None,
            message,
            requested_schema,
        })
    }

    pub async fn settle(self, answer: ElicitResult) {
        let checked = match answer.action {
            ElicitationAction::Accept => self.check(answer.content).await,
            other => Ok(ElicitResult::new(other)),
        };
        let _ = self.answer.send(checked);
    }

    async fn check(&self, content: Option<Value>) -> Result<ElicitResult, Error> {
        let mut content = content.unwrap_or_else(|| Map::new().into());
        let properties = self.schema.value()["properties"].as_object();
        if let Some((content, properties)) = content.as_object_mut().zip(properties) {
            for (key, default) in
                properties.iter().filter_map(|(key, it)| Some((key, it.get("default")?)))
            {
                if !default.is_null() {
                    content.entry(key).or_insert_with(|| default.clone());
                }
            }
        }
        let wrong =
            |refusal| Error::new(ErrorKind::Invalid, format!("the answer is wrong: {refusal}"));
        let content = self.schema.check(content).await.map_err(wrong)?;
        Ok(ElicitResult::new(ElicitationAction::Accept).with_content(content))
    }
}

/// Schemas made from types say "or null" for what is optional, which a form has no word for.
fn simplify(field: &mut Value) {
    let Some(field) = field.as_object_mut() else { return };
    if let Some(Value::Array(choices)) = field.get("anyOf")
        && let [Value::Object(only)] =
            choices.iter().filter(|it| it["type"] != "null").collect::<Vec<_>>()[..]
    {
        let only = only.clone();
        field.remove("anyOf");
        field.extend(only);
    }
    if let Some(Value::Array(kinds)) = field.get("type") {
        field["type"] = kinds.iter().find(|it| *it != "null").cloned().unwrap_or_default();
    }
    if let Some(Value::Array(choices)) = field.get_mut("enum") {
        choices.retain(|it| !it.is_null());
    }
    field.retain(|key, it| {
        !it.is_null() && (key != "format" || FORMATS.iter().any(|known| it == known))
    });
}
