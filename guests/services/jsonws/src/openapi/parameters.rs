//! Reads an operation's path, query, header and cookie parameters.

use paddock_sdk::serde_json::Value;

use super::operation::Arguments;
use super::{Operation, Reading, entries, items, schema};
use crate::config::Config;
use crate::route::{self, BODY, Parameter, Place, Style};
use crate::text;

const MOST: usize = 200;
const LONGEST_NAME: usize = 200;
/// For all of an operation's parameters together, and for any one.
const SCHEMA_BYTES: usize = 256 << 10;
const SCHEMA_BYTES_EACH: usize = 16 << 10;

/// Headers that say who asks, which operation is meant, or how the message is framed.
const RESERVED_HEADERS: [&str; 21] = [
    "accept",
    "accept-encoding",
    "authorization",
    "connection",
    "content-length",
    "content-type",
    "cookie",
    "host",
    "http2-settings",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
    "x-http-method",
    "x-http-method-override",
    "x-method-override",
    "x-original-url",
    "x-rewrite-url",
];

struct Declared<'a> {
    name: &'a str,
    place: Place,
    object: &'a Value,
}

pub fn read(
    operation: &Operation<'_>,
    config: &Config,
    arguments: &mut Arguments,
) -> Reading<Vec<Parameter>> {
    let mut all = declared(operation)?;
    all.retain(|it| is_offered(it, operation, config));
    // Those in the path have the first claim to their names.
    all.sort_by_key(|it| it.place != Place::Path);
    let bytes = SCHEMA_BYTES_EACH.min(SCHEMA_BYTES / all.len().max(1));

    let mut parameters = Vec::new();
    for Declared { name, place, object } in all {
        if place == Place::Header && !text::is_header_name(name) {
            return Err(format!("{name:?} cannot be a header's name"));
        }
        let (mut style, explode) = style(object, place, name)?;
        let content = entries(&object["content"]).next();
        if content.is_some_and(|(kind, _)| text::is_json(&text::essence(kind))) {
            style = Style::Json;
        }
        let schema = &content.map_or(object, |(_, content)| content)["schema"];
        let schema = schema::convert(operation.document, schema, bytes)?;
        let argument = free_key(name, place, arguments);
        let is_required = place == Place::Path || object["required"] == true;
        arguments.add(&argument, schema, object, is_required);
        parameters.push(Parameter { argument, name: name.into(), place, style, explode });
    }
    Ok(parameters)
}

/// The path's parameters and the operation's own, which replace them.
fn declared<'a>(operation: &Operation<'a>) -> Reading<Vec<Declared<'a>>> {
    let variables: Vec<_> = route::pieces(operation.path).filter_map(|(_, it)| it).collect();
    let listed = [operation.item, operation.own].map(|it| items(&it["parameters"]));
    if listed[0].len() + listed[1].len() > MOST {
        return Err(format!("it has more than {MOST} parameters"));
    }
    let mut all: Vec<Declared<'a>> = Vec::new();
    for object in listed.into_iter().flatten() {
        let object = operation.document.resolve(object)?;
        let name = object["name"].as_str().filter(|it| (1..=LONGEST_NAME).contains(&it.len()));
        let name = name.ok_or("a parameter has no `name` of 1 to 200 bytes")?;
        let place = match object["in"].as_str() {
            Some("path") if !variables.contains(&name) => continue,
            Some("path") => Place::Path,
            Some("query") => Place::Query,
            Some("header") => Place::Header,
            Some("cookie") => Place::Cookie,
            _ => return Err(format!("`{name}` is not `in` the path, query, header or cookie")),
        };
        let is_same = |it: &Declared<'_>| match place {
            Place::Header => it.name.eq_ignore_ascii_case(name),
            _ => it.name == name,
        };
        all.retain(|it| it.place != place || !is_same(it));
        all.push(Declared { name, place, object });
    }
    let is_declared = |name: &str| all.iter().any(|it| it.place == Place::Path && it.name == name);
    match variables.into_iter().find(|name| !is_declared(name)) {
        Some(name) => Err(format!("no parameter describes `{{{name}}}`")),
        None => Ok(all),
    }
}

/// The host or the config supplies the others.
fn is_offered(parameter: &Declared<'_>, operation: &Operation<'_>, config: &Config) -> bool {
    let Declared { name, place, object } = *parameter;
    let is_key = |(_, scheme): (_, &Value)| {
        scheme["type"] == "apiKey"
            && scheme["in"] == object["in"]
            && scheme["name"].as_str().is_some_and(|it| it.eq_ignore_ascii_case(name))
    };
    let is_set = place == Place::Header
        && (RESERVED_HEADERS.iter().any(|it| it.eq_ignore_ascii_case(name))
            || config.sets_header(name));
    let mut schemes = entries(&operation.document.root["components"]["securitySchemes"]).take(MOST);
    place == Place::Path || !(is_set || config.omits(name) || schemes.any(is_key))
}

/// The style of a parameter or of a form's field, and whether it explodes.
pub fn style(object: &Value, place: Place, name: &str) -> Reading<(Style, bool)> {
    let style = match (place, object["style"].as_str()) {
        (Place::Path | Place::Header, None | Some("simple")) => Style::Simple,
        (Place::Path, Some("label")) => Style::Label,
        (Place::Path, Some("matrix")) => Style::Matrix,
        (Place::Query | Place::Cookie, None | Some("form")) => Style::Form,
        (Place::Query, Some("spaceDelimited")) => Style::SpaceDelimited,
        (Place::Query, Some("pipeDelimited")) => Style::PipeDelimited,
        (Place::Query, Some("deepObject")) => Style::DeepObject,
        (_, Some(other)) => return Err(format!("`{name}` cannot have the style `{other}` there")),
    };
    Ok((style, object["explode"].as_bool().unwrap_or(style == Style::Form)))
}

/// A key that no other argument has, in the characters that every MCP client accepts.
fn free_key(name: &str, place: Place, arguments: &Arguments) -> String {
    let is_fit = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    let words = name.split(|c| !is_fit(c)).map(Some);
    let plain: String = text::join(words, "_").chars().take(50).collect();
    let place = match place {
        Place::Path => "path",
        Place::Query => "query",
        Place::Header => "header",
        Place::Cookie => "cookie",
    };
    let placed = text::join([Some(place), Some(&plain)], "_");
    let (mut key, mut number) = (plain, 0);
    while key.is_empty() || key == BODY || arguments.properties.contains_key(&key) {
        number += 1;
        key = if number == 1 { placed.clone() } else { format!("{placed}_{number}") };
    }
    key
}
