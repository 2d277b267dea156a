//! Writes a value in a parameter's style. Only the style's own punctuation is left unencoded.

use paddock_sdk::serde_json::Value;
use paddock_sdk::web::encode;
use paddock_sdk::{Error, Result};

use crate::route::{Parameter, Style};
use crate::text;

/// A name and a value, both encoded.
pub type Pair = (String, String);

/// A value as text that is not yet encoded.
enum Flat {
    One(String),
    List(Vec<String>),
    Object(Vec<(String, String)>),
}

impl Flat {
    fn new(parameter: &Parameter, value: &Value) -> Self {
        match value {
            _ if parameter.style == Style::Json => Self::One(value.to_string()),
            Value::Array(all) => Self::List(all.iter().filter_map(word).collect()),
            Value::Object(all) => Self::Object(
                all.iter().filter_map(|(key, it)| Some((key.clone(), word(it)?))).collect(),
            ),
            _ => Self::One(word(value).unwrap_or_default()),
        }
    }

    /// An object's keys and values take turns, or if it explodes are joined by `=`.
    fn words(&self, explode: bool, encode: fn(&str) -> String) -> Vec<String> {
        match self {
            Self::One(text) => vec![encode(text)],
            Self::List(all) => all.iter().map(|it| encode(it)).collect(),
            Self::Object(all) if explode => {
                all.iter().map(|(key, it)| format!("{}={}", encode(key), encode(it))).collect()
            }
            Self::Object(all) => all.iter().flat_map(|it| [encode(&it.0), encode(&it.1)]).collect(),
        }
    }

    /// Joins with a delimiter that no encoding could tell from the same character in an item.
    fn delimited(&self, parameter: &Parameter, delimiter: &str) -> Result<String> {
        let words = self.words(parameter.explode, str::to_owned);
        if !matches!(self, Self::One(_)) && words.iter().any(|it| it.contains(delimiter)) {
            let why = format!("has an item with {delimiter:?}, which would split it in two");
            return Err(refusal(parameter, &why));
        }
        Ok(words.join(delimiter))
    }
}

/// No style covers a list or an object inside another, so those are written as JSON.
fn word(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        _ => Some(value.to_string()),
    }
}

pub fn refusal(parameter: &Parameter, why: &str) -> Error {
    Error::invalid(format!("`{}` {why}", parameter.argument))
}

pub fn join(pairs: &[Pair], between: &str) -> String {
    pairs.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(between)
}

pub fn path(parameter: &Parameter, value: &Value) -> String {
    let (flat, explode) = (Flat::new(parameter, value), parameter.explode);
    let words = flat.words(explode, encode);
    let named = |word: &String| match word.as_str() {
        "" => format!(";{}", encode(&parameter.name)),
        _ => format!(";{}={word}", encode(&parameter.name)),
    };
    match (parameter.style, flat) {
        (Style::Label, _) => format!(".{}", words.join(if explode { "." } else { "," })),
        (Style::Matrix, Flat::Object(_)) if explode => format!(";{}", words.join(";")),
        (Style::Matrix, _) if explode => words.iter().map(named).collect(),
        (Style::Matrix, _) => named(&words.join(",")),
        _ => words.join(","),
    }
}

pub fn header(parameter: &Parameter, value: &Value) -> Result<String> {
    let value = Flat::new(parameter, value).delimited(parameter, ",")?;
    if !text::is_header_value(&value) {
        return Err(refusal(parameter, "goes in a header, which takes only printable ASCII"));
    }
    Ok(value)
}

/// For a query, a cookie or a form.
pub fn pairs(parameter: &Parameter, value: &Value) -> Result<Vec<Pair>> {
    if parameter.style == Style::DeepObject {
        return deep_pairs(parameter, &parameter.name, value);
    }
    let name = encode(&parameter.name);
    let value = match (Flat::new(parameter, value), parameter.style) {
        (Flat::List(all), _) if parameter.explode || all.is_empty() => {
            return Ok(all.iter().map(|it| (name.clone(), encode(it))).collect());
        }
        (Flat::Object(all), _) if parameter.explode || all.is_empty() => {
            return Ok(all.iter().map(|(key, it)| (encode(key), encode(it))).collect());
        }
        (flat, Style::SpaceDelimited) => encode(&flat.delimited(parameter, " ")?),
        (flat, Style::PipeDelimited) => encode(&flat.delimited(parameter, "|")?),
        (flat, _) => flat.words(false, encode).join(","),
    };
    Ok(vec![(name, value)])
}

fn deep_pairs(parameter: &Parameter, name: &str, value: &Value) -> Result<Vec<Pair>> {
    let parts: Vec<_> = match value {
        Value::Object(all) => all.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(all) => all.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect(),
        _ => return Ok(word(value).map(|it| (encode(name), encode(&it))).into_iter().collect()),
    };
    let mut pairs = Vec::new();
    for (key, part) in parts {
        if key.contains(['[', ']']) {
            return Err(refusal(parameter, "has a key with a bracket, which would split it"));
        }
        pairs.extend(deep_pairs(parameter, &format!("{name}[{key}]"), part)?);
    }
    Ok(pairs)
}
