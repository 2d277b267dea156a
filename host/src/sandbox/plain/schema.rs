//! The JSON Schema of a WIT type, for the spelling that `values` reads and writes.

use serde_json::{Map, Value, json};
use wasmtime::component::Type;

/// The error is why a function with this type is left out.
type Outcome = Result<Value, &'static str>;

/// Each value of a type holds a copy of its names.
const LONGEST_NAME: usize = 128;
/// About what the schema of one part takes.
const PART_WEIGHT: usize = 32;

/// Takes from `room` what a type weighs once written out, which for a few bytes of WIT can be
/// gigabytes.
pub fn weigh(name: &str, kind: Option<Type>, room: &mut usize) -> Result<(), &'static str> {
    if name.len() > LONGEST_NAME {
        return Err("a name in its types is longer than 128 characters");
    }
    *room = room
        .checked_sub(PART_WEIGHT + name.len())
        .ok_or("its types are too large, once written out")?;
    let mut part = |name: &str, kind| weigh(name, kind, room);
    match kind {
        Some(Type::List(it)) => part("", Some(it.ty())),
        Some(Type::Option(it)) => part("", Some(it.ty())),
        Some(Type::Result(it)) => part("", it.ok()).and_then(|()| part("", it.err())),
        Some(Type::Tuple(it)) => it.types().try_for_each(|it| part("", Some(it))),
        Some(Type::Record(it)) => it.fields().try_for_each(|it| part(it.name, Some(it.ty))),
        Some(Type::Variant(it)) => it.cases().try_for_each(|it| part(it.name, it.ty)),
        Some(Type::Enum(it)) => it.names().try_for_each(|name| part(name, None)),
        Some(Type::Flags(it)) => it.names().try_for_each(|name| part(name, None)),
        _ => Ok(()),
    }
}

pub fn of(kind: &Type) -> Outcome {
    let integer =
        |least: i64, most: i64| json!({ "type": "integer", "minimum": least, "maximum": most });
    let wide = |number: Value| {
        let note = "A 64-bit integer. Past 2^53 it is decimal text, so that no digit is lost.";
        json!({ "description": note, "anyOf": [number, { "type": "string" }] })
    };
    Ok(match kind {
        Type::Bool => json!({ "type": "boolean" }),
        Type::S8 => integer(i8::MIN.into(), i8::MAX.into()),
        Type::U8 => integer(0, u8::MAX.into()),
        Type::S16 => integer(i16::MIN.into(), i16::MAX.into()),
        Type::U16 => integer(0, u16::MAX.into()),
        Type::S32 => integer(i32::MIN.into(), i32::MAX.into()),
        Type::U32 => integer(0, u32::MAX.into()),
        Type::S64 => wide(json!({ "type": "integer" })),
        Type::U64 => wide(json!({ "type": "integer", "minimum": 0 })),
        Type::Float32 | Type::Float64 => {
            json!({ "anyOf": [{ "type": "number" }, words(["NaN", "Infinity", "-Infinity"])] })
        }
        Type::Char => json!({ "type": "string", "minLength": 1, "maxLength": 1 }),
        Type::String => json!({ "type": "string" }),
        Type::List(list) if list.ty() == Type::U8 => {
            json!({ "type": "string", "description": "Bytes, in base64." })
        }
        Type::List(list) => json!({ "type": "array", "items": of(&list.ty())? }),
        Type::Record(record) => of_fields(record.fields().map(|field| (field.name, field.ty)))?,
        Type::Tuple(tuple) => {
            let items = tuple.types().map(|it| of(&it)).collect::<Result<Vec<_>, _>>()?;
            let length = items.len();
            json!({ "type": "array", "prefixItems": items, "minItems": length, "maxItems": length })
        }
        Type::Enum(choices) => words(choices.names()),
        Type::Flags(flags) => json!({ "type": "array", "items": words(flags.names()) }),
        Type::Variant(variant) => {
            let case = |case: wasmtime::component::types::Case<'_>| -> Outcome {
                let payload = case.ty.as_ref().map(of).transpose()?.map(|schema| ("val", schema));
                Ok(exactly([("tag", words([case.name]))].into_iter().chain(payload)))
            };
            json!({ "anyOf": variant.cases().map(case).collect::<Result<Vec<_>, _>>()? })
        }
        Type::Option(option) => {
            let some = match option.ty() {
                inner @ Type::Option(_) => exactly([("some", of(&inner)?)]),
                inner => of(&inner)?,
            };
            json!({ "anyOf": [some, { "type": "null" }] })
        }
        Type::Result(result) => {
            let side = |key, kind: Option<Type>| -> Outcome {
                Ok(exactly([(key, kind.as_ref().map_or(Ok(json!({ "type": "null" })), of)?)]))
            };
            json!({ "anyOf": [side("ok", result.ok())?, side("err", result.err())?] })
        }
        Type::Own(_) | Type::Borrow(_) => {
            return Err("it uses a resource, which JSON cannot carry");
        }
        _ => return Err("it uses a type from after WASI 0.2, which JSON cannot carry"),
    })
}

/// A record, or a function's parameters. An `option` may be left out.
pub fn of_fields<'a>(fields: impl Iterator<Item = (&'a str, Type)>) -> Outcome {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (name, kind) in fields {
        properties.insert(name.into(), of(&kind)?);
        required.extend((!matches!(kind, Type::Option(_))).then_some(name));
    }
    Ok(object(properties, &required))
}

fn exactly<'a>(properties: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let (names, schemas): (Vec<_>, Vec<_>) = properties.into_iter().unzip();
    object(names.iter().map(ToString::to_string).zip(schemas).collect(), &names)
}

fn object(properties: Map<String, Value>, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn words<'a>(names: impl IntoIterator<Item = &'a str>) -> Value {
    json!({ "type": "string", "enum": names.into_iter().collect::<Vec<_>>() })
}
