//! Converts between JSON and WIT values, losing nothing either way.

use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use wasmtime::component::{Type, Val};

use crate::capabilities::Exceeded;

/// Past this, JavaScript rounds an integer.
const LARGEST_EXACT: u64 = (1 << 53) - 1;

/// Reads values within a budget, since each part of one takes some 50 bytes in the host.
pub struct Reader {
    limit: usize,
    used: usize,
}

impl Reader {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: 0 }
    }

    fn charge(&mut self, bytes: usize) -> Result<(), String> {
        self.used = self.used.saturating_add(bytes);
        Exceeded::check_size("memory", self.used, self.limit)
            .map_err(|it| format!("there are too many items: {it}"))
    }

    /// The error names the field. The schema has been checked, so it is about what no schema says.
    pub fn fields<'a>(
        &mut self,
        fields: impl Iterator<Item = (&'a str, Type)>,
        mut object: Map<String, Value>,
    ) -> Result<Vec<(String, Val)>, String> {
        let field = |(name, kind): (&str, Type)| {
            self.charge(name.len())?;
            let value = self.value(object.swap_remove(name).unwrap_or_default(), &kind);
            Ok((name.to_owned(), value.map_err(|reason| format!("in `{name}`, {reason}"))?))
        };
        fields.map(field).collect()
    }

    fn payload(
        &mut self,
        value: Option<Value>,
        kind: Option<Type>,
    ) -> Result<Option<Box<Val>>, String> {
        kind.map(|kind| self.value(value.unwrap_or_default(), &kind).map(Box::new)).transpose()
    }

    fn value(&mut self, value: Value, kind: &Type) -> Result<Val, String> {
        self.charge(size_of::<Val>())?;
        let wrong = || "the value is not of its type".to_owned();
        Ok(match (kind, value) {
            (Type::Bool, Value::Bool(flag)) => Val::Bool(flag),
            (Type::S8, value) => Val::S8(number(value, "s8")?),
            (Type::U8, value) => Val::U8(number(value, "u8")?),
            (Type::S16, value) => Val::S16(number(value, "s16")?),
            (Type::U16, value) => Val::U16(number(value, "u16")?),
            (Type::S32, value) => Val::S32(number(value, "s32")?),
            (Type::U32, value) => Val::U32(number(value, "u32")?),
            (Type::S64, value) => Val::S64(number(value, "s64")?),
            (Type::U64, value) => Val::U64(number(value, "u64")?),
            (Type::Float32, value) => Val::Float32(float(value, "f32")?),
            (Type::Float64, value) => Val::Float64(float(value, "f64")?),
            (Type::Char, Value::String(text)) => Val::Char(text.parse().map_err(|_| wrong())?),
            (Type::String, Value::String(text)) => Val::String(text),
            (Type::List(_), Value::String(text)) => {
                self.charge((text.len() / 4 * 3).saturating_mul(size_of::<Val>()))?;
                let bytes =
                    BASE64_STANDARD.decode(text).map_err(|_| "the value is not padded base64")?;
                Val::List(bytes.into_iter().map(Val::U8).collect())
            }
            (Type::List(list), Value::Array(items)) => {
                let kind = list.ty();
                Val::List(
                    items.into_iter().map(|it| self.value(it, &kind)).collect::<Result<_, _>>()?,
                )
            }
            (Type::Record(record), Value::Object(object)) => Val::Record(
                self.fields(record.fields().map(|field| (field.name, field.ty)), object)?,
            ),
            (Type::Tuple(tuple), Value::Array(items)) => {
                let items =
                    items.into_iter().zip(tuple.types()).map(|(it, kind)| self.value(it, &kind));
                Val::Tuple(items.collect::<Result<_, _>>()?)
            }
            (Type::Enum(_), Value::String(name)) => Val::Enum(name),
            (Type::Flags(flags), Value::Array(set)) => Val::Flags(
                flags
                    .names()
                    .filter(|name| set.iter().any(|it| it == name))
                    .map(Into::into)
                    .collect(),
            ),
            (Type::Variant(variant), Value::Object(mut object)) => {
                let case = variant
                    .cases()
                    .find(|case| object.get("tag").is_some_and(|it| it == case.name));
                let case = case.ok_or_else(wrong)?;
                Val::Variant(case.name.into(), self.payload(object.swap_remove("val"), case.ty)?)
            }
            (Type::Option(_), Value::Null) => Val::Option(None),
            (Type::Option(option), Value::Object(mut object))
                if matches!(option.ty(), Type::Option(_)) =>
            {
                Val::Option(self.payload(object.swap_remove("some"), Some(option.ty()))?)
            }
            (Type::Option(option), value) => {
                Val::Option(self.payload(Some(value), Some(option.ty()))?)
            }
            (Type::Result(result), Value::Object(mut object)) => {
                Val::Result(match object.swap_remove("ok") {
                    Some(value) => Ok(self.payload(Some(value), result.ok())?),
                    None => Err(self.payload(object.swap_remove("err"), result.err())?),
                })
            }
            _ => return Err(wrong()),
        })
    }
}

/// Through text, so that a number is rounded once at most.
fn number<T: FromStr>(value: Value, kind: &str) -> Result<T, String> {
    let text = if let Value::String(text) = value { text } else { value.to_string() };
    text.parse().map_err(|_| format!("the value is not a number that fits `{kind}`"))
}

fn float<T: FromStr + Copy + Into<f64>>(value: Value, kind: &str) -> Result<T, String> {
    let is_finite = value.is_number();
    let float: T = number(value, kind)?;
    (float.into().is_finite() == is_finite)
        .then_some(float)
        .ok_or(format!("the value is too large for `{kind}`"))
}

/// `text` is the shortest that reads back as the same number, in the width that it came in.
fn float_json(text: String) -> Value {
    match text.as_str() {
        "inf" => "Infinity".into(),
        "-inf" => "-Infinity".into(),
        _ => text
            .parse()
            .ok()
            .and_then(serde_json::Number::from_f64)
            .map_or("NaN".into(), Value::Number),
    }
}

pub fn to_json(value: Val, kind: &Type) -> Value {
    let inner = |value: Option<Box<Val>>, kind: Option<Type>| {
        value.zip(kind).map(|(it, kind)| to_json(*it, &kind))
    };
    match (value, kind) {
        (Val::Bool(it), _) => it.into(),
        (Val::S8(it), _) => it.into(),
        (Val::U8(it), _) => it.into(),
        (Val::S16(it), _) => it.into(),
        (Val::U16(it), _) => it.into(),
        (Val::S32(it), _) => it.into(),
        (Val::U32(it), _) => it.into(),
        (Val::S64(it), _) if it.unsigned_abs() <= LARGEST_EXACT => it.into(),
        (Val::U64(it), _) if it <= LARGEST_EXACT => it.into(),
        (Val::S64(it), _) => it.to_string().into(),
        (Val::U64(it), _) => it.to_string().into(),
        (Val::Float32(it), _) => float_json(format!("{it:e}")),
        (Val::Float64(it), _) => float_json(format!("{it:e}")),
        (Val::Char(it), _) => it.to_string().into(),
        (Val::String(it) | Val::Enum(it), _) => it.into(),
        (Val::Flags(names), _) => names.into(),
        (Val::List(items), Type::List(list)) if list.ty() == Type::U8 => {
            let bytes = items
                .iter()
                .filter_map(|it| if let Val::U8(byte) = it { Some(*byte) } else { None });
            BASE64_STANDARD.encode(bytes.collect::<Vec<_>>()).into()
        }
        (Val::List(items), Type::List(list)) => {
            let kind = list.ty();
            items.into_iter().map(|it| to_json(it, &kind)).collect()
        }
        (Val::Record(values), Type::Record(record)) => {
            let fields = values.into_iter().zip(record.fields());
            fields.map(|((name, value), field)| (name, to_json(value, &field.ty))).collect()
        }
        (Val::Tuple(items), Type::Tuple(tuple)) => {
            items.into_iter().zip(tuple.types()).map(|(it, kind)| to_json(it, &kind)).collect()
        }
        (Val::Variant(name, value), Type::Variant(variant)) => {
            let value =
                inner(value, variant.cases().find(|case| case.name == name).and_then(|it| it.ty));
            [("tag", name.into())].into_iter().chain(value.map(|it| ("val", it))).collect()
        }
        (Val::Option(value), Type::Option(option)) => {
            match (inner(value, Some(option.ty())), option.ty()) {
                (Some(value), Type::Option(_)) => json!({ "some": value }),
                (value, _) => value.unwrap_or_default(),
            }
        }
        (Val::Result(Ok(value)), Type::Result(result)) => {
            json!({ "ok": inner(value, result.ok()) })
        }
        (Val::Result(Err(value)), Type::Result(result)) => {
            json!({ "err": inner(value, result.err()) })
        }
        // A function with any other type is withheld, and so is never called.
        _ => Value::Null,
    }
}
