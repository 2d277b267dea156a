//! Plain components: each typed function that one exports is offered as a method.

mod docs;
mod schema;
mod values;

use std::collections::HashMap;

use serde_json::{Map, Value, json};
use wasmtime::component::types::{ComponentFunc, ComponentItem};
use wasmtime::component::{Component, ComponentExportIndex, Instance, Type, Val};
use wasmtime::{AsContextMut, format_err};

pub use self::docs::section as docs_section;
use crate::contract::{
    Content, Error, ErrorKind, Lifetime, Method, Output, Scope, ServiceIdentity,
};
use crate::{json, text};

/// What toolchains export for themselves or for other hosts, by the start of its name.
const INTERNAL: [&str; 4] = ["wasi:", "componentize-", "wizer-", "cabi-"];

pub struct Functions {
    all: Vec<Function>,
    /// The `package-docs` section as JSON, or nothing.
    docs: String,
}

struct Function {
    method: String,
    interface: Option<String>,
    name: String,
    index: ComponentExportIndex,
    kind: ComponentFunc,
}

impl Functions {
    pub fn of(component: &Component, docs: String) -> Self {
        let (engine, mut all) = (component.engine(), Vec::new());
        let mut add = |interface: Option<&str>, name: &str, kind: ComponentFunc| {
            let parent = interface.and_then(|it| component.get_export_index(None, it));
            // `docs:adder/add@0.1.0` is `add`.
            let interface =
                interface.and_then(|it| it.split('@').next()?.rsplit(['/', ':']).next());
            all.extend(component.get_export_index(parent.as_ref(), name).map(|index| Function {
                method: snake_case(name),
                interface: interface.map(Into::into),
                name: name.into(),
                index,
                kind,
            }));
        };
        for (name, export) in component.component_type().exports(engine) {
            match export.ty {
                // The last is componentize-py's.
                _ if INTERNAL.iter().any(|it| name.starts_with(it)) || name == "exports" => {}
                ComponentItem::ComponentFunc(kind) => add(None, name, kind),
                ComponentItem::ComponentInstance(interface) => {
                    for (inner, export) in interface.exports(engine) {
                        if let ComponentItem::ComponentFunc(kind) = export.ty {
                            add(Some(name), inner, kind);
                        }
                    }
                }
                _ => {}
            }
        }
        qualify_twins(&mut all);
        Self { all, docs }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn identity(&self) -> ServiceIdentity {
        ServiceIdentity {
            name: "Plain".into(),
            version: String::new(),
            description: docs::Docs::new(&self.docs).of_the_whole(),
            scope: Scope::PerBinding,
            auto_initialize: None,
            lifetime: Lifetime::Shared,
            stateless: false,
            config_schema: None,
            needs: "[]".into(),
            offers: Vec::new(),
            extra: None,
        }
    }

    pub fn methods(&self) -> Vec<Method> {
        let docs = docs::Docs::new(&self.docs);
        self.all.iter().map(|function| function.describe(&docs)).collect()
    }

    pub async fn invoke(
        &self,
        mut store: impl AsContextMut<Data: Send>,
        instance: &Instance,
        method: &str,
        arguments: &str,
    ) -> wasmtime::Result<Result<Output, Error>> {
        let function = self.all.iter().find(|it| it.method == method);
        let function = function.ok_or_else(|| format_err!("it has no function {method}"))?;
        let parameters = match function.parameters(arguments) {
            Ok(parameters) => parameters,
            Err(reason) => {
                return Ok(Err(Error::new(
                    ErrorKind::Invalid,
                    format!("wrong arguments: {reason}"),
                )));
            }
        };
        let callee = instance.get_func(&mut store, function.index);
        let callee = callee.ok_or_else(|| format_err!("it does not export {method}"))?;
        let mut results = vec![Val::Bool(false); function.kind.results().len()];
        callee.call_async(store, &parameters, &mut results).await?;
        Ok(function.outcome(results.pop()))
    }
}

fn snake_case(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// Where two functions have one name, each takes its interface's before it.
fn qualify_twins(all: &mut [Function]) {
    let mut counts = HashMap::<String, usize>::new();
    all.iter().for_each(|function| *counts.entry(function.method.clone()).or_default() += 1);
    for function in all.iter_mut().filter(|function| counts[&function.method] > 1) {
        if let Some(interface) = &function.interface {
            function.method = format!("{}_{}", snake_case(interface), function.method);
        }
    }
}

impl Function {
    /// What a successful call returns: a `result` at the top is the call's own outcome.
    fn answer_type(&self) -> Option<Type> {
        match self.kind.results().next()? {
            Type::Result(result) => result.ok(),
            other => Some(other),
        }
    }

    fn describe(&self, docs: &docs::Docs) -> Method {
        let schemas = || {
            let input = schema::of_fields(self.kind.params())?;
            self.kind.results().try_for_each(|it| schema::of(&it).map(drop))?;
            let answer = self.answer_type().filter(|it| *it != Type::String);
            Ok::<_, &str>((input, answer.as_ref().map(schema::of).transpose()?))
        };
        let ((input, output), withheld) = match schemas() {
            Ok(schemas) => (schemas, None),
            Err(what) => {
                ((json!({}), None), Some(format!("it uses {what}, which JSON cannot carry")))
            }
        };
        Method {
            name: self.method.clone(),
            description: docs.of_function(self.interface.as_deref(), &self.name),
            input_schema: input.to_string(),
            output_schema: output.map(|schema| schema.to_string()),
            annotations: None,
            extra: withheld.map(|reason| json!({ "withheld": reason }).to_string()),
        }
    }

    fn parameters(&self, arguments: &str) -> Result<Vec<Val>, String> {
        let arguments: Map<String, Value> = json::parse(arguments).map_err(|it| it.to_string())?;
        let fields = values::fields(self.kind.params(), arguments)?;
        Ok(fields.into_iter().map(|(_, value)| value).collect())
    }

    fn outcome(&self, returned: Option<Val>) -> Result<Output, Error> {
        let answer = match (returned, self.kind.results().next()) {
            (Some(Val::Result(Err(error))), Some(Type::Result(kind))) => {
                let error =
                    error.zip(kind.err()).map(|(error, kind)| values::to_json(*error, &kind));
                let message = match error {
                    Some(Value::String(message)) => message,
                    Some(other) => other.to_string(),
                    None => "it returned an error".into(),
                };
                return Err(Error::new(ErrorKind::Failed, message));
            }
            (Some(Val::Result(Ok(answer))), _) => answer.map(|answer| *answer),
            (answer, _) => answer,
        };
        let (content, structured) = match answer.zip(self.answer_type()) {
            Some((Val::String(text), _)) => (vec![Content::Text(text)], None),
            Some((answer, kind)) => (vec![], Some(text::json(&values::to_json(answer, &kind)))),
            None => (vec![], None),
        };
        Ok(Output { content, structured, extra: None })
    }
}
