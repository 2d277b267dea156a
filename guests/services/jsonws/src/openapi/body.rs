//! Reads an operation's request body, and chooses how to send it.

use paddock_sdk::serde_json::Value;

use super::operation::Arguments;
use super::{Object, Operation, Reading, entries, parameters, schema};
use crate::route::{BODY, Body, Encoding, Parameter, Place};
use crate::text;

const SCHEMA_BYTES: usize = 32 << 10;
const MOST_STYLED_FIELDS: usize = 200;
const JSON: &str = "application/json";

pub fn read(operation: &Operation<'_>, arguments: &mut Arguments) -> Reading<Option<Body>> {
    // HTTP gives a body no meaning in these.
    if matches!(operation.verb, "GET" | "HEAD") {
        return Ok(None);
    }
    let request = operation.document.resolve(&operation.own["requestBody"])?;
    let is_required = request["required"] == true;
    let contents = || entries(&request["content"]);
    let find = |is_wanted: fn(&str) -> bool| {
        contents().find(|(kind, _)| is_sendable(kind) && is_wanted(&text::essence(kind)))
    };
    let any = || contents().find(|(kind, _)| kind.starts_with('*') || kind.contains("/*+json"));

    let json = find(|it| it == JSON).or_else(|| find(text::is_json));
    let json = json.map(|(kind, it)| (kind.as_str(), it)).or(any().map(|(_, it)| (JSON, it)));
    let (media_type, content, encoding) = if let Some((kind, content)) = json {
        (kind, content, Encoding::Json)
    } else if let Some((kind, content)) = find(|it| it == "application/x-www-form-urlencoded") {
        (kind.as_str(), content, Encoding::Form(styled_fields(content)?))
    } else if let Some((kind, content)) = find(|it| it.starts_with("text/")) {
        (kind.as_str(), content, Encoding::Text)
    } else if let Some((kind, _)) = contents().next().filter(|_| is_required) {
        return Err(format!("its body is {kind}, and only JSON, a form or text can be sent"));
    } else {
        return Ok(None);
    };

    let schema = match encoding {
        Encoding::Text => Object::from_iter([("type".into(), "string".into())]),
        _ => schema::convert(operation.document, &content["schema"], SCHEMA_BYTES)?,
    };
    arguments.add(BODY, schema, request, is_required);
    Ok(Some(Body { media_type: media_type.into(), encoding }))
}

/// Whether a media type from the document can stand in a header.
pub fn is_sendable(media_type: &str) -> bool {
    media_type.len() <= 200 && !media_type.contains('*') && text::is_header_value(media_type)
}

fn styled_fields(content: &Value) -> Reading<Vec<Parameter>> {
    let field = |(name, object): (&String, &Value)| {
        let (style, explode) = parameters::style(object, Place::Query, name)?;
        let name = text::clip(name, 200);
        Ok(Parameter { argument: name.clone(), name, place: Place::Query, style, explode })
    };
    entries(&content["encoding"]).take(MOST_STYLED_FIELDS).map(field).collect()
}
