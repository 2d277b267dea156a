//! What a component exports, as one set of calls: the contract's, or a plain component's functions.

use std::sync::Arc;

use wasmtime::Store;
use wasmtime::component::{Instance, InstancePre};
use wasmtime_wasi_http::p2::bindings::ProxyIndices;

use super::instance::State;
use super::plain::Functions;
use crate::contract::http::{Request, Response};
use crate::contract::{
    Content, Error, ErrorKind, Method, Output, ServiceIdentity, instructions, prompts, resources,
    service, stop, wake, web,
};

type Returned<T> = wasmtime::Result<Result<T, Error>>;

/// Where the exports are, found once for all instances.
pub struct Layout {
    core: Core<service::GuestIndices>,
    instructions: Option<instructions::GuestIndices>,
    stop: Option<stop::GuestIndices>,
    resources: Option<resources::GuestIndices>,
    prompts: Option<prompts::GuestIndices>,
    wake: Option<wake::GuestIndices>,
    web: Option<web::GuestIndices>,
    handler: Option<ProxyIndices>,
}

enum Core<Service> {
    Service(Service),
    Plain(Arc<Functions>),
}

/// The optional exports are looked up when they are called, so that an instance is quick to make.
pub struct Exports {
    core: Core<service::Guest>,
    layout: Arc<Layout>,
    instance: Instance,
}

/// One of the lists that a service may offer besides its methods.
#[derive(Clone, Copy)]
pub enum List {
    Resources,
    Templates,
    Prompts,
}

impl Layout {
    /// The error continues the sentence "the component …".
    pub fn of(linked: &InstancePre<State>, docs: String) -> Result<Arc<Self>, String> {
        let (kind, handler) = (linked.component().component_type(), ProxyIndices::new(linked).ok());
        let core = if kind.exports(linked.engine()).any(|(name, _)| name.starts_with("paddock:")) {
            Core::Service(service::GuestIndices::new(linked).map_err(|error| {
                format!(
                    "is not a Paddock service ({error:#}); build it against `paddock:service@0.1.0`"
                )
            })?)
        } else {
            let functions = Functions::of(linked.component(), docs);
            if functions.is_empty() && handler.is_none() {
                return Err(
                    "is not a Paddock service, and exports no plain function; build it as \
                    a library, against `paddock:service@0.1.0` or a world of its own"
                        .into(),
                );
            }
            Core::Plain(Arc::new(functions))
        };
        Ok(Arc::new(Self {
            core,
            instructions: instructions::GuestIndices::new(linked).ok(),
            stop: stop::GuestIndices::new(linked).ok(),
            resources: resources::GuestIndices::new(linked).ok(),
            prompts: prompts::GuestIndices::new(linked).ok(),
            wake: wake::GuestIndices::new(linked).ok(),
            web: web::GuestIndices::new(linked).ok(),
            handler,
        }))
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.core, Core::Plain(_))
    }

    pub fn has_handler(&self) -> bool {
        self.handler.is_some()
    }

    pub fn load(
        self: &Arc<Self>,
        store: &mut Store<State>,
        instance: Instance,
    ) -> wasmtime::Result<Exports> {
        let core = match &self.core {
            Core::Service(service) => Core::Service(service.load(store, &instance)?),
            Core::Plain(functions) => Core::Plain(functions.clone()),
        };
        Ok(Exports { core, layout: self.clone(), instance })
    }
}

/// The loaded export, or else returns the error that there is none.
macro_rules! optional {
    ($self:ident.$export:ident, $store:ident) => {
        match &$self.layout.$export {
            Some(export) => export.load(&mut *$store, &$self.instance)?,
            None => {
                let lack = concat!("the component does not export `", stringify!($export), "`");
                return Ok(Err(Error::new(ErrorKind::NotFound, lack)));
            }
        }
    };
}

impl Exports {
    pub async fn identity(&self, store: &mut Store<State>) -> wasmtime::Result<ServiceIdentity> {
        match &self.core {
            Core::Service(service) => service.call_identity(store).await,
            Core::Plain(functions) => Ok(functions.identity()),
        }
    }

    pub async fn initialize(&self, store: &mut Store<State>) -> Returned<()> {
        match &self.core {
            Core::Service(service) => service.call_initialize(store).await,
            Core::Plain(_) => Ok(Ok(())),
        }
    }

    pub async fn methods(&self, store: &mut Store<State>) -> Returned<Vec<Method>> {
        match &self.core {
            Core::Service(service) => service.call_methods(store).await,
            Core::Plain(functions) => {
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
        match &self.core {
            Core::Service(service) => service.call_invoke(store, method, arguments).await,
            Core::Plain(functions) => {
                functions.invoke(store, &self.instance, method, arguments).await
            }
        }
    }

    pub async fn instructions(&self, store: &mut Store<State>) -> wasmtime::Result<String> {
        let Some(export) = &self.layout.instructions else { return Ok(String::new()) };
        export.load(&mut *store, &self.instance)?.call_instructions(store).await
    }

    pub async fn stop(&self, store: &mut Store<State>) -> wasmtime::Result<()> {
        let Some(export) = &self.layout.stop else { return Ok(()) };
        export.load(&mut *store, &self.instance)?.call_stop(store).await
    }

    pub async fn wake(&self, store: &mut Store<State>, wake_up: &wake::WakeUp) -> Returned<()> {
        optional!(self.wake, store).call_wake(store, wake_up).await
    }

    pub async fn list(&self, store: &mut Store<State>, list: List) -> Returned<String> {
        match list {
            List::Resources => optional!(self.resources, store).call_list_resources(store).await,
            List::Templates => {
                optional!(self.resources, store).call_list_resource_templates(store).await
            }
            List::Prompts => optional!(self.prompts, store).call_list_prompts(store).await,
        }
    }

    pub async fn read_resource(
        &self,
        store: &mut Store<State>,
        uri: &str,
    ) -> Returned<Vec<Content>> {
        optional!(self.resources, store).call_read_resource(store, uri).await
    }

    pub async fn get_prompt(
        &self,
        store: &mut Store<State>,
        name: &str,
        arguments: &String,
    ) -> Returned<String> {
        optional!(self.prompts, store).call_get_prompt(store, name, arguments).await
    }

    /// `largest` bounds a streamed response while it is being written.
    pub async fn serve(
        &self,
        store: &mut Store<State>,
        request: Request,
        largest: usize,
    ) -> Returned<Response> {
        if self.layout.handler.is_some() {
            return super::web::handle(&optional!(self.handler, store), store, request, largest)
                .await;
        }
        optional!(self.web, store).call_handle(store, &request).await
    }
}
