//! Fills in an operation's path, so that no value can make it another operation's.

use paddock_sdk::{Error, Result, web};
use wildmatch::WildMatch;

use super::{Arguments, styles};
use crate::catalog::Catalog;
use crate::config::Config;
use crate::route::{self, Parameter, Place, Route};

pub fn fill(
    config: &Config,
    catalog: &Catalog,
    route: &Route,
    arguments: &Arguments,
) -> Result<String> {
    let mut path = String::new();
    for (text, variable) in route::pieces(&route.path) {
        path.extend(text.chars().map(literal));
        let is_it = |it: &&Parameter| it.place == Place::Path && Some(it.name.as_str()) == variable;
        if let Some(parameter) = route.parameters.iter().find(is_it) {
            path.push_str(&value(config, parameter, arguments)?);
        }
    }
    // Servers decode a path before they route it, so that is the form that is judged.
    let decoded = web::decode(&path);
    if route::has_dot_segment(&decoded) {
        return Err(Error::invalid("a value in the path may not be `.` or `..`"));
    }
    if decoded != route.path && is_another_operations(catalog, route, &decoded) {
        return Err(Error::invalid(
            "with these values the path is an operation's that is not offered",
        ));
    }
    Ok(path)
}

/// The document's own text keeps the punctuation that a path may have.
fn literal(character: char) -> String {
    match character {
        _ if "/%!$&'()*+,;=:@".contains(character) => character.into(),
        _ => web::encode(character.encode_utf8(&mut [0; 4])),
    }
}

fn value(config: &Config, parameter: &Parameter, arguments: &Arguments) -> Result<String> {
    let value = arguments.get(&parameter.argument);
    let written = value.map(|it| styles::path(parameter, it)).unwrap_or_default();
    let decoded = web::decode(&written);
    let why = if decoded.contains('/') && !config.allow_slashes.contains(&parameter.name) {
        "may not hold `/`, unless the binding's `allow-slashes` names it"
    } else if decoded.split('/').any(|segment| segment.trim().is_empty()) {
        "may not be empty, or have an empty part"
    } else if decoded.contains(|c: char| c == '\\' || c.is_control()) {
        "may not hold `\\` or a control character"
    } else {
        return Ok(written);
    };
    Err(styles::refusal(parameter, &format!("goes in the path, and {why}")))
}

/// `/users/{name}` with the name `export` would be routed to `/users/export`, which says more.
fn is_another_operations(catalog: &Catalog, route: &Route, path: &str) -> bool {
    let fixed = |path: &str| route::pieces(path).map(|(text, _)| text.len()).sum::<usize>();
    // Most routers choose segment by segment, so one that says more is enough.
    let says_more = |other: &str| {
        let mut segments = other.split('/').zip(route.path.split('/'));
        fixed(other) > fixed(&route.path) || segments.any(|(its, own)| fixed(its) > fixed(own))
    };
    let others = catalog.entries.iter().filter(|it| it.method.is_none() && it.verb == route.verb);
    others.filter(|it| says_more(&it.path)).any(|it| fits(&it.path, path))
}

/// Many routers disregard letter case and a final slash.
fn fits(template: &str, path: &str) -> bool {
    let [templates, segments] = [template, path].map(|it| it.trim_end_matches('/').split('/'));
    templates.clone().count() == segments.clone().count()
        && templates.zip(segments).all(|(template, segment)| {
            let glob =
                route::pieces(template).flat_map(|(text, it)| [text, it.map_or("", |_| "?*")]);
            let glob = web::decode(&glob.collect::<String>()).to_lowercase();
            WildMatch::new(&glob).matches(&segment.to_lowercase())
        })
}
