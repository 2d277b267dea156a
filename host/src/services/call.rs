//! The one way that a call reaches a guest, whichever front it came from: limited, checked and
//! recorded.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use super::audit::Record;
use super::catalog::Target;
use super::error::{CallError, CallErrorKind};
use super::identity::Lifetime;
use super::method::Method;
use super::reply::Reply;
use super::schema::Refusal;
use super::service::Service;
use super::slot::Slot;
use crate::capabilities::{Caller, Exceeded};
use crate::contract::{self, Output};
use crate::sandbox::{Fault, Terms};
use crate::{task, text};

/// How long a cancelled guest may run on, where stopping it costs nobody else their state.
const GRACE: Duration = Duration::from_secs(1);

/// Dropping the future cancels the call.
pub async fn call(
    (service, method): Target,
    caller: &Arc<Caller>,
    arguments: Map<String, Value>,
) -> Result<Reply, CallError> {
    let mut record = service.audit.begin(caller, service.settings.name(), &method.name);
    let mut arguments = Arguments::new(arguments);
    let admitted = async {
        Exceeded::check_size("arguments", arguments.json.len(), service.settings.limits.arguments)?;
        let slot = service.slot(caller).ok_or_else(Slot::stopped)?;
        if slot.failure().is_some() {
            arguments.shed();
            Box::pin(service.retry_briefly(&slot, caller)).await?;
        }
        Ok((slot.turn_holding(|| arguments.shed()).await?, slot))
    };

    let outcome = match admitted.await {
        Ok((turn, slot)) => {
            let cancel = slot.closing.child_token();
            let mut call = Call {
                service: service.clone(),
                slot,
                caller: caller.clone(),
                cancel: cancel.clone(),
                record,
            };
            let method = method.clone();
            let work = async move {
                let _turn = turn;
                let outcome = call.run(&method.name, arguments).await;
                if !call.cancel.is_cancelled() {
                    call.record.conclude(&outcome);
                }
                outcome
            };
            task::unbroken(work, || cancel.cancel()).await
        }
        Err(error) => {
            let outcome = Err(error);
            record.conclude(&outcome);
            outcome
        }
    };
    outcome.map_err(|error| error.redacted(&service.tenant).within(service.address(&method.name)))
}

struct Arguments {
    /// Dropped while the call waits, since it is many times the size of the text.
    value: Option<Value>,
    json: Arc<String>,
}

impl Arguments {
    fn new(arguments: Map<String, Value>) -> Self {
        /// To JSON Schema `2.0` is an integer, and to a typed guest it is not.
        fn spell_integers(value: &mut Value) {
            match value {
                Value::Array(all) => all.iter_mut().for_each(spell_integers),
                Value::Object(all) => all.values_mut().for_each(spell_integers),
                Value::Number(number) if number.is_f64() => {
                    let exact =
                        number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 2f64.powi(53));
                    // No integer is minus zero.
                    let exact = exact.filter(|it| *it != 0.0 || it.is_sign_positive());
                    exact.inspect(|whole| *number = (*whole as i64).into());
                }
                _ => {}
            }
        }
        let mut value = Value::Object(arguments);
        spell_integers(&mut value);
        Self { json: Arc::new(text::json(&value)), value: Some(value) }
    }

    fn shed(&mut self) -> usize {
        self.value = None;
        self.json.len()
    }
}

struct Call {
    service: Arc<Service>,
    slot: Arc<Slot>,
    caller: Arc<Caller>,
    cancel: CancellationToken,
    record: Record,
}

impl Call {
    async fn run(
        &mut self,
        method: &str,
        Arguments { value, json }: Arguments,
    ) -> Result<Reply, CallError> {
        let mut instance = self.service.check_out(&self.slot, &self.caller).await?;
        let value = value.unwrap_or_else(|| serde_json::from_str(&json).unwrap_or_default());
        let method = match self.admit(method, value).await {
            Ok(method) => method,
            Err(error) => {
                self.service.check_in(&self.slot, &self.caller, instance);
                return Err(error);
            }
        };

        let invoked = instance.invoke(self.terms(), method.name.clone(), json.clone()).await;
        let outcome = self.interpret(invoked, &method).await;
        if let Err(error) = &outcome {
            error.suggest_files(instance.last_call(), &json);
        }
        self.record.conduct = instance.last_call().take_conduct();

        let Self { service, slot, caller, record, .. } = &*self;
        if instance.is_alive() && record.conduct.methods_changed {
            Box::pin(service.read_surface(&mut instance, slot, caller)).await;
        }
        match service.lifetime {
            Lifetime::Call => Box::pin(service.retire(instance, caller)).await,
            Lifetime::Shared | Lifetime::Session => service.check_in(slot, caller, instance),
        }
        outcome.map_err(|error| error.explained_by(&record.conduct))
    }

    /// Runs after initialization, which may have changed the method since it was looked up.
    async fn admit(&self, method: &str, arguments: Value) -> Result<Arc<Method>, CallError> {
        let method = self.service.surface().method(method).cloned().ok_or_else(|| {
            CallError::new(CallErrorKind::Unknown, "the service no longer has this method")
        })?;
        method.input.check(arguments).await.map_err(|refusal| match refusal {
            Refusal::Mismatch(mistakes) => {
                let message = format!("wrong arguments: {mistakes}{}", method.input.keys());
                CallError::new(CallErrorKind::Invalid, message)
            }
            Refusal::TooCostly => CallError::new(CallErrorKind::Limit, refusal.to_string()),
        })?;
        if self.cancel.is_cancelled() {
            return Err(Fault::Cancelled.into());
        }
        Ok(method)
    }

    fn terms(&self) -> Terms {
        let others_rely_on_it =
            self.service.keeps_state() && self.service.lifetime == Lifetime::Shared;
        Terms {
            caller: Some(self.caller.clone()),
            cancel: Some(self.cancel.clone()),
            grace: (!others_rely_on_it).then_some(GRACE),
        }
    }

    async fn interpret(
        &self,
        invoked: Result<Result<Output, contract::Error>, Fault>,
        method: &Method,
    ) -> Result<Reply, CallError> {
        let service = &self.service;
        let returned = invoked.map_err(|fault| {
            service.note_error(format!("{}: {fault}", method.name));
            let mut error = CallError::from(fault);
            if service.keeps_state() {
                error.message += "\nIts in-memory state was reset; the next call starts afresh.";
            }
            error
        })?;
        let size = returned.as_ref().map_or_else(contract::Error::size, Output::size);
        Exceeded::check_size("result", size, service.settings.limits.result).map_err(
            |exceeded| CallError::from(exceeded).within("it ran, but its answer was dropped"),
        )?;

        let output = returned.map_err(|error| {
            let mut error = CallError::from(error);
            // Clients check data against the output schema even when it describes a failure.
            error.structured.take_if(|data| method.output.is_some() || !data.is_object());
            error
        })?;
        Reply::new(output, method).await
    }
}
