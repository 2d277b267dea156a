//! Makes one request from a method's arguments.

mod answer;
mod path;
mod styles;

use paddock_sdk::http::Request;
use paddock_sdk::serde_json::{self, Map, Value};
use paddock_sdk::{Error, Output, Result, web};

use crate::catalog::Catalog;
use crate::config::Config;
use crate::route::{BODY, Body, Encoding, Parameter, Place, Route, Style};

type Arguments = Map<String, Value>;

pub fn call(config: &Config, catalog: &Catalog, route: &Route, arguments: &str) -> Result<Output> {
    let arguments: Arguments = serde_json::from_str(arguments)?;
    let path = path::fill(config, catalog, route, &arguments)?;
    let mut request = Request::new(&route.verb, config.base_url.trim_end_matches('/'));
    request.url.push_str(&path);

    let (mut query, mut cookies) = (Vec::new(), Vec::new());
    for parameter in &route.parameters {
        // A request has no way to say null, so that is the same as leaving it out.
        let Some(value) = arguments.get(&parameter.argument).filter(|it| !it.is_null()) else {
            continue;
        };
        match parameter.place {
            Place::Path => {}
            Place::Query => query.extend(own_pairs(config, route, parameter, value)?),
            Place::Cookie => cookies.extend(own_pairs(config, route, parameter, value)?),
            Place::Header => {
                request = request.header(&parameter.name, styles::header(parameter, value)?);
            }
        }
    }
    if !query.is_empty() {
        request.url = format!("{}?{}", request.url, styles::join(&query, "&"));
    }
    if !cookies.is_empty() {
        request = request.header("cookie", styles::join(&cookies, "; "));
    }
    request = request.header("accept", &route.accept);
    if let Some((body, value)) = route.body.as_ref().zip(arguments.get(BODY)) {
        request = request.header("content-type", &body.media_type).body(encode(body, value)?);
    }
    request.headers.retain(|(name, _)| !config.sets_header(name));
    for (name, value) in &config.headers {
        request = request.header(name, value);
    }
    answer::read(route, request.send()?)
}

/// An exploded object's keys become names, and must not pose as other parameters.
fn own_pairs(
    config: &Config,
    route: &Route,
    parameter: &Parameter,
    value: &Value,
) -> Result<Vec<styles::Pair>> {
    let pairs = styles::pairs(parameter, value)?;
    let is_another = |name: &str| {
        let is_declared = |it: &Parameter| it.place == parameter.place && it.name == name;
        name != parameter.name && (config.omits(name) || route.parameters.iter().any(is_declared))
    };
    let poses = |name: &str| {
        is_another(name) || stem(name) != stem(&parameter.name) && is_another(stem(name))
    };
    match pairs.iter().map(|(name, _)| web::decode(name)).find(|name| poses(name)) {
        Some(name) => Err(styles::refusal(parameter, &format!("may not have the key `{name}`"))),
        None => Ok(pairs),
    }
}

/// Many servers read `a[]` and `a[b]` as a value of `a`.
fn stem(name: &str) -> &str {
    name.split_once('[').map_or(name, |(stem, _)| stem)
}

fn encode(body: &Body, value: &Value) -> Result<String> {
    match (&body.encoding, value) {
        (Encoding::Json, _) => Ok(value.to_string()),
        (Encoding::Text, Value::String(text)) => Ok(text.clone()),
        (Encoding::Form(styled), Value::Object(fields)) => form(styled, fields),
        (Encoding::Text, _) => Err(Error::invalid("`body` must be a string")),
        (Encoding::Form(_), _) => Err(Error::invalid("`body` is a form, and must be an object")),
    }
}

fn form(styled: &[Parameter], fields: &Arguments) -> Result<String> {
    let mut pairs = Vec::new();
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        let usual = Parameter {
            argument: format!("{BODY}.{name}"),
            name: name.clone(),
            place: Place::Query,
            style: if value.is_object() { Style::Json } else { Style::Form },
            explode: true,
        };
        let field = styled.iter().find(|it| it.name == *name).unwrap_or(&usual);
        pairs.extend(styles::pairs(field, value)?);
    }
    Ok(styles::join(&pairs, "&"))
}
