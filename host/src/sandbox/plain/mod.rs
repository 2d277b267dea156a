//! Plain components: each typed function that one exports is offered as a method.

mod docs;
mod names;
mod schema;
mod values;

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
const INTERNAL: [&str; 5] =
    ["wasi:", "componentize:", "componentize-py", "wizer-initialize", "cabi-"];
/// For one function's types, written out, and for all functions' together.
const HEAVIEST: usize = 1 << 20;
const HEAVIEST_IN_ALL: usize = 16 << 20;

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
            all.extend(component.get_export_index(parent.as_ref(), name).map(|index| Function {
                method: String::new(),
                interface: interface.map(Into::into),
                name: name.into(),
                index,
                kind,
            }));
        };
        for (name, export) in component.component_type().exports(engine) {
            match export.ty {
                _ if INTERNAL.iter().any(|it| name.starts_with(it)) => {}
                // componentize-py's own.
                ComponentItem::ComponentInstance(_) if name == "exports" => {}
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
        let methods = names::assign(all.iter().map(|it| (it.interface.as_deref(), &*it.name)));
        all.iter_mut().zip(methods).for_each(|(function, method)| function.method = method);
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
        let mut room = HEAVIEST_IN_ALL;
        self.all.iter().map(|function| function.describe(&docs, &mut room)).collect()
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
        // What a result may take in the host, and so what arguments may.
        let room = store.as_context_mut().hostcall_fuel();
        let parameters = match function.parameters(arguments, room) {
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

impl Function {
    /// What a successful call returns: a `result` at the top is the call's own outcome.
    fn answer_type(&self) -> Option<Type> {
        match self.kind.results().next()? {
            Type::Result(result) => result.ok(),
            other => Some(other),
        }
    }

    fn describe(&self, docs: &docs::Docs, room: &mut usize) -> Method {
        let mut schemas = || {
            let allowed = HEAVIEST.min(*room);
            let (mut left, parameters) = (allowed, self.kind.params());
            let parts = parameters.chain(self.kind.results().map(|it| ("", it)));
            let weighed = parts
                .into_iter()
                .try_for_each(|(name, kind)| schema::weigh(name, Some(kind), &mut left));
            *room -= allowed - left;
            weighed?;
            let input = schema::of_fields(self.kind.params())?;
            self.kind.results().try_for_each(|it| schema::of(&it).map(drop))?;
            let answer = self.answer_type().filter(|it| *it != Type::String);
            Ok::<_, &str>((input, answer.as_ref().map(schema::of).transpose()?))
        };
        let ((input, output), withheld) = match schemas() {
            Ok(schemas) => (schemas, None),
            Err(reason) => ((json!({}), None), Some(reason)),
        };
        Method {
            name: self.method.clone(),
            description: docs
                .of_function(self.interface.as_deref().map(names::interface), &self.name),
            input_schema: input.to_string(),
            output_schema: output.map(|schema| schema.to_string()),
            annotations: None,
            extra: withheld.map(|reason| json!({ "withheld": reason }).to_string()),
        }
    }

    fn parameters(&self, arguments: &str, room: usize) -> Result<Vec<Val>, String> {
        let arguments: Map<String, Value> = json::parse(arguments).map_err(|it| it.to_string())?;
        let fields = values::Reader::new(room).fields(self.kind.params(), arguments)?;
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
