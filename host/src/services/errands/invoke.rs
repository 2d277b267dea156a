//! A call to a method.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::contract::Output;
use crate::json;
use crate::sandbox::Instance;
use crate::services::call::{Errand, Run};
use crate::services::clients::Access;
use crate::services::error::{CallError, CallErrorKind};
use crate::services::method::Method;
use crate::services::reply::Reply;
use crate::services::schema::Refusal;

pub struct Invoke {
    method: Arc<Method>,
    /// Dropped while the call waits, since it is many times the size of the text.
    arguments: Option<Value>,
    json: Arc<String>,
}

impl Invoke {
    pub fn new(method: Arc<Method>, arguments: Map<String, Value>) -> Self {
        let mut arguments = Value::Object(arguments);
        spell_integers(&mut arguments);
        Self { method, json: Arc::new(json::spell(&arguments)), arguments: Some(arguments) }
    }
}

/// To JSON Schema `2.0` is an integer, and to a typed guest it is not.
fn spell_integers(value: &mut Value) {
    match value {
        Value::Array(all) => all.iter_mut().for_each(spell_integers),
        Value::Object(all) => all.values_mut().for_each(spell_integers),
        Value::Number(number) if number.is_f64() => {
            let exact = number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 2f64.powi(53));
            // No integer is minus zero.
            let exact = exact.filter(|it| *it != 0.0 || it.is_sign_positive());
            exact.inspect(|whole| *number = (*whole as i64).into());
        }
        _ => {}
    }
}

impl Errand for Invoke {
    type Answer = Reply;

    fn name(&self) -> &str {
        &self.method.name
    }

    fn size(&self) -> usize {
        self.json.len()
    }

    fn shed(&mut self) {
        self.arguments = None;
        // Writing it set aside room for every character to be escaped.
        Arc::get_mut(&mut self.json).map(String::shrink_to_fit);
    }

    fn is_allowed(&self, access: &Access, binding: &str) -> bool {
        access.may_call(binding, &self.method)
    }

    async fn run(self, run: &Run, instance: &mut Instance) -> Result<Reply, CallError> {
        let (Self { method: asked, arguments, json }, surface) = (self, run.service.surface());
        // Initialization or a reload may have changed the method since it was looked up.
        let method =
            surface.successor_of(&asked).filter(|it| it.tool.is_some() >= asked.tool.is_some());
        let method = method.ok_or_else(|| {
            CallError::new(CallErrorKind::Unknown, "the service no longer has this method")
        })?;
        let arguments =
            arguments.unwrap_or_else(|| serde_json::from_str(&json).unwrap_or_default());
        method.input.check(arguments).await.map_err(|refusal| match refusal {
            Refusal::Mismatch(mistakes) => {
                let message = format!("wrong arguments: {mistakes}{}", method.input.keys());
                CallError::new(CallErrorKind::Invalid, message)
            }
            Refusal::TooCostly => CallError::new(CallErrorKind::Limit, refusal.to_string()),
        })?;

        let invoked = instance.invoke(run.terms()?, method.name.clone(), json.clone()).await;
        let output = run.returned(invoked, Output::size).map_err(|mut error| {
            error.suggest_files(instance.last_call(), &json);
            // Clients check data against the output schema even when it describes a failure.
            error.structured.take_if(|data| method.output.is_some() || !data.is_object());
            error
        })?;
        let mut reply = Reply::new(output, method).await?;
        surface.offers.publish_links(&mut reply.content, &run.service.settings.profile);
        Ok(reply)
    }
}
