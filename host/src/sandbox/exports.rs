//! What a component exports, as one set of calls: the contract's, or a plain component's functions.

use std::sync::Arc;

use wasmtime::Store;
use wasmtime::component::{Instance, InstancePre};

use super::instance::State;
use super::plain::Functions;
use crate::contract::{Error, Method, Output, ServiceIdentity, instructions, service, stop};

type Returned<T> = wasmtime::Result<Result<T, Error>>;

/// Where the exports are, found once for all instances.
pub enum Layout {
    Service(service::GuestIndices, Option<instructions::GuestIndices>, Option<stop::GuestIndices>),
    Plain(Arc<Functions>),
}

pub enum Exports {
    Service(Box<service::Guest>, Option<instructions::Guest>, Option<stop::Guest>),
    Plain(Arc<Functions>, Instance),
}

impl Layout {
    /// The error continues the sentence "the component …".
    pub fn of(linked: &InstancePre<State>, docs: String) -> Result<Self, String> {
        let kind = linked.component().component_type();
        if !kind.exports(linked.engine()).any(|(name, _)| name.starts_with("paddock:")) {
            let functions = Functions::of(linked.component(), docs).ok_or(
                "is not a Paddock service, and exports no plain function; build it as a library, \
                 against `paddock:service@0.1.0` or a world of its own",
            )?;
            return Ok(Self::Plain(Arc::new(functions)));
        }
        let service = service::GuestIndices::new(linked).map_err(|error| {
            format!(
                "is not a Paddock service ({error:#}); build it against `paddock:service@0.1.0`"
            )
        })?;
        let instructions = instructions::GuestIndices::new(linked).ok();
        Ok(Self::Service(service, instructions, stop::GuestIndices::new(linked).ok()))
    }

    pub fn load(&self, store: &mut Store<State>, instance: Instance) -> wasmtime::Result<Exports> {
        Ok(match self {
            Self::Service(service, instructions, stop) => Exports::Service(
                Box::new(service.load(&mut *store, &instance)?),
                instructions.as_ref().map(|it| it.load(&mut *store, &instance)).transpose()?,
                stop.as_ref().map(|it| it.load(&mut *store, &instance)).transpose()?,
            ),
            Self::Plain(functions) => Exports::Plain(functions.clone(), instance),
        })
    }
}

impl Exports {
    pub async fn identity(&self, store: &mut Store<State>) -> wasmtime::Result<ServiceIdentity> {
        match self {
            Self::Service(service, ..) => service.call_identity(store).await,
            Self::Plain(functions, _) => Ok(functions.identity()),
        }
    }

    pub async fn initialize(&self, store: &mut Store<State>) -> Returned<()> {
        match self {
            Self::Service(service, ..) => service.call_initialize(store).await,
            Self::Plain(..) => Ok(Ok(())),
        }
    }

    pub async fn methods(&self, store: &mut Store<State>) -> Returned<Vec<Method>> {
        match self {
            Self::Service(service, ..) => service.call_methods(store).await,
            Self::Plain(functions, _) => {
                let functions = functions.clone();
                Ok(Ok(crate::task::blocking(move || functions.methods()).await))
            }
        }
    }

    pub async fn invoke(
        &self,
        store: &mut Store<State>,
        method: &str,
        arguments: &String,
    ) -> Returned<Output> {
        match self {
            Self::Service(service, ..) => service.call_invoke(store, method, arguments).await,
            Self::Plain(functions, it) => functions.invoke(store, it, method, arguments).await,
        }
    }

    pub async fn instructions(&self, store: &mut Store<State>) -> wasmtime::Result<String> {
        match self {
            Self::Service(_, Some(export), _) => export.call_instructions(store).await,
            _ => Ok(String::new()),
        }
    }

    pub async fn stop(&self, store: &mut Store<State>) -> wasmtime::Result<()> {
        match self {
            Self::Service(_, _, Some(export)) => export.call_stop(store).await,
            _ => Ok(()),
        }
    }
}
