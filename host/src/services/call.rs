//! The one way that a call reaches a guest, whichever front it came from.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use super::catalog::Target;
use super::error::{CallError, CallErrorKind};
use super::identity::Lifetime;
use super::method::Method;
use super::reply::Reply;
use super::service::Service;
use super::slot::Slot;
use crate::capabilities::Caller;
use crate::sandbox::{Instance, Terms};
use crate::task;

/// How long a cancelled guest may run on, where stopping it costs nobody else their state.
const GRACE: Duration = Duration::from_secs(1);

/// Dropping the future cancels the call.
pub async fn call(
    (service, method): Target,
    caller: &Arc<Caller>,
    arguments: Map<String, Value>,
) -> Result<Reply, CallError> {
    let outcome = async {
        let slot = service.slot(caller).ok_or_else(Slot::stopped)?;
        let turn = slot.turn().await?;
        let cancel = slot.closing.child_token();
        let call =
            Call { service: service.clone(), slot, caller: caller.clone(), cancel: cancel.clone() };
        let method = method.clone();
        let work = async move {
            let _turn = turn;
            call.run(&method.name, arguments.into()).await
        };
        task::unbroken(work, || cancel.cancel()).await
    };
    outcome.await.map_err(|error| error.within(service.address(&method.name)))
}

struct Call {
    service: Arc<Service>,
    slot: Arc<Slot>,
    caller: Arc<Caller>,
    cancel: CancellationToken,
}

impl Call {
    async fn run(&self, method: &str, arguments: Value) -> Result<Reply, CallError> {
        let Self { service, slot, caller, .. } = self;
        let mut instance = service.check_out(slot, caller).await?;
        let method = match self.admit(method, &arguments) {
            Ok(method) => method,
            Err(error) => {
                service.check_in(slot, instance);
                return Err(error);
            }
        };

        let outcome = self.invoke(&mut instance, &method, arguments).await;
        if instance.is_alive() && instance.last_call().methods_changed() {
            let _ = Box::pin(service.read_surface(&mut instance, slot, caller)).await;
        }
        match service.lifetime {
            Lifetime::Call => Box::pin(service.retire(instance)).await,
            Lifetime::Shared | Lifetime::Session => service.check_in(slot, instance),
        }
        outcome
    }

    /// Runs after initialization, which may have changed the method since it was looked up.
    fn admit(&self, method: &str, arguments: &Value) -> Result<Arc<Method>, CallError> {
        if self.cancel.is_cancelled() {
            return Err(CallError::new(CallErrorKind::Cancelled, "the call was cancelled"));
        }
        let method = self.service.surface().method(method).cloned().ok_or_else(|| {
            CallError::new(CallErrorKind::Unknown, "the service no longer has this method")
        })?;
        method.input.check(arguments).map_err(|mistakes| {
            let message = format!("wrong arguments: {mistakes}{}", method.input.keys());
            CallError::new(CallErrorKind::Invalid, message)
        })?;
        Ok(method)
    }

    async fn invoke(
        &self,
        instance: &mut Instance,
        method: &Method,
        arguments: Value,
    ) -> Result<Reply, CallError> {
        let service = &self.service;
        let others_rely_on_it = service.keeps_state() && service.lifetime == Lifetime::Shared;
        let terms = Terms {
            caller: Some(self.caller.clone()),
            cancel: Some(self.cancel.clone()),
            grace: (!others_rely_on_it).then_some(GRACE),
        };
        let arguments = crate::text::json(&{ arguments });

        let mut error = match instance.invoke(terms, method.name.clone(), arguments).await {
            Ok(Ok(output)) => match Reply::new(output, method) {
                Ok(reply) => return Ok(reply),
                Err(reason) => CallError::new(CallErrorKind::Failed, reason),
            },
            Ok(Err(error)) => error.into(),
            Err(fault) => {
                service.note_error(format!("{}: {fault}", method.name));
                let mut error = CallError::from(fault);
                if service.keeps_state() {
                    error.message +=
                        "\nIts in-memory state was reset; the next call starts afresh.";
                }
                error
            }
        };
        // Clients check data against the output schema even when it describes a failure.
        error.structured.take_if(|data| method.output.is_some() || !data.is_object());
        Err(error.with_denials(instance.last_call().denials()))
    }
}
