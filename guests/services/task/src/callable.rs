//! The methods that a task may call.

use paddock_sdk::serde_json::{self, Value};
use paddock_sdk::{Error, JsonObject, Method, Result, binding, services};

const MAX_LISTED: usize = 100;
const MAX_SUGGESTED: usize = 10;
const MAX_NAME_BYTES: usize = 256;

#[paddock_sdk::data]
pub struct Callables {
    /// Up to 100.
    methods: Vec<Callable>,
    /// How many more a narrower filter would find.
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<usize>,
}

#[paddock_sdk::data]
struct Callable {
    /// As "Binding.Method".
    method: String,
    description: String,
    /// The JSON Schema of its arguments.
    input_schema: JsonObject,
}

pub fn list(filter: &str) -> Result<Callables> {
    let filter = filter.to_lowercase();
    let mut found = services::methods()?;
    found.retain(|method| {
        let text = format!("{} {}", method.name, method.description).to_lowercase();
        filter.split_whitespace().all(|word| text.contains(word))
    });
    let omitted = (found.len() > MAX_LISTED).then(|| found.len() - MAX_LISTED);
    let describe = |Method { name, description, input_schema, .. }| {
        Ok(Callable { method: name, description, input_schema: JsonObject::parse(&input_schema)? })
    };
    let methods = found.into_iter().take(MAX_LISTED).map(describe).collect::<Result<_>>()?;
    Ok(Callables { methods, omitted })
}

/// Refuses a call that could only fail when its time came.
pub fn check(name: &str, arguments: &JsonObject) -> Result<()> {
    if name.len() > MAX_NAME_BYTES {
        return Err(Error::invalid("`method` is too long to be a `Binding.Method`"));
    }
    let methods = services::methods()?;
    match methods.iter().find(|method| method.name == name) {
        Some(method) => check_argument_names(method, arguments),
        None => Err(not_callable(name, &methods)),
    }
}

fn not_callable(name: &str, methods: &[Method]) -> Error {
    let names: Vec<_> = methods.iter().take(MAX_SUGGESTED).map(|it| it.name.as_str()).collect();
    let choice = match methods.len() {
        0 => "No method is callable".into(),
        1..=MAX_SUGGESTED => format!("A task can call {}", names.join(", ")),
        count => format!("ToListMethods shows the {count} that a task can call"),
    };
    Error::denied(format!(
        "a task cannot call {name:?}: it is not a granted `Binding.Method`, or its binding is not \
         working. {choice}. The operator grants more with `services` under [bindings.{}]",
        binding::name()
    ))
}

/// The host checks the values against the whole schema at each run.
fn check_argument_names(method: &Method, arguments: &JsonObject) -> Result<()> {
    let schema: Value = serde_json::from_str(&method.input_schema)?;
    let given: serde_json::Map<String, Value> = serde_json::from_str(arguments.as_str())?;
    let wrong = |what: &str, argument: &str| {
        Err(Error::invalid(format!(
            "`{}` {what} {argument:?}; ToListMethods shows its schema",
            method.name
        )))
    };
    let mut required = schema["required"].as_array().into_iter().flatten().flat_map(Value::as_str);
    if let Some(missing) = required.find(|name| !given.contains_key(*name)) {
        return wrong("needs the argument", missing);
    }
    let is_closed =
        schema["additionalProperties"] == false && schema["patternProperties"].is_null();
    match given.keys().find(|name| is_closed && schema["properties"].get(name).is_none()) {
        Some(unknown) => wrong("has no argument", unknown),
        None => Ok(()),
    }
}
