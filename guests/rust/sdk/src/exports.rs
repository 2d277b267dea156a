//! Implements the component's exports on the one value of the service's struct.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;

use crate::wit::exports::paddock::service::{
    instructions, prompts, resources, service, stop, wake, web,
};
use crate::wit::paddock::service::types::Error as WitError;
use crate::{Content, Error, Identity, Method, Output, Service};

thread_local! {
    // A static cannot be generic. A component has one service, so the type never varies.
    static INSTANCE: RefCell<Option<Box<dyn Any>>> = const { RefCell::new(None) };
}

fn with_instance<S: Service, T>(call: impl FnOnce(&mut S) -> T) -> T {
    INSTANCE.with_borrow_mut(|slot| {
        let instance = slot.get_or_insert_with(|| Box::new(S::default()));
        call(instance.downcast_mut().expect("a component has one service"))
    })
}

pub struct Exports<S>(PhantomData<S>);

impl<S: Service> service::Guest for Exports<S> {
    fn identity() -> Identity {
        S::identity()
    }

    fn initialize() -> Result<(), WitError> {
        with_instance(S::initialize).map_err(Error::into_wit)
    }

    fn methods() -> Result<Vec<Method>, WitError> {
        with_instance(S::methods).map_err(Error::into_wit)
    }

    fn invoke(method: String, arguments: String) -> Result<Output, WitError> {
        with_instance(|service: &mut S| service.invoke(&method, &arguments))
            .map_err(Error::into_wit)
    }
}

impl<S: Service> instructions::Guest for Exports<S> {
    fn instructions() -> String {
        with_instance(S::instructions)
    }
}

impl<S: Service> resources::Guest for Exports<S> {
    fn list_resources() -> Result<String, WitError> {
        with_instance(S::resources).map_err(Error::into_wit)
    }

    fn list_resource_templates() -> Result<String, WitError> {
        with_instance(S::resource_templates).map_err(Error::into_wit)
    }

    fn read_resource(uri: String) -> Result<Vec<Content>, WitError> {
        with_instance(|service: &mut S| service.read_resource(&uri)).map_err(Error::into_wit)
    }
}

impl<S: Service> prompts::Guest for Exports<S> {
    fn list_prompts() -> Result<String, WitError> {
        with_instance(S::prompts).map_err(Error::into_wit)
    }

    fn get_prompt(name: String, arguments: String) -> Result<String, WitError> {
        with_instance(|service: &mut S| service.get_prompt(&name, &arguments))
            .map_err(Error::into_wit)
    }
}

impl<S: Service> web::Guest for Exports<S> {
    fn handle(request: web::Request) -> Result<web::Response, WitError> {
        let web::Request { method, url, headers, body, .. } = request;
        let request = crate::web::Request { method, url, headers, body };
        let crate::web::Response { status, headers, body } =
            with_instance(|service: &mut S| service.web(request)).map_err(Error::into_wit)?;
        Ok(web::Response { status, headers, body, extra: None })
    }
}

impl<S: Service> wake::Guest for Exports<S> {
    fn wake(wake_up: wake::WakeUp) -> Result<(), WitError> {
        with_instance(|service: &mut S| service.wake(wake_up.into())).map_err(Error::into_wit)
    }
}

impl<S: Service> stop::Guest for Exports<S> {
    fn stop() {
        with_instance(S::stop);
    }
}

/// Exports the service. Native linkers reject the exports' names, so there it only counts as used.
#[doc(hidden)]
#[macro_export]
macro_rules! __export_service {
    ($service:ty) => {
        #[cfg(target_arch = "wasm32")]
        type __Exports = $crate::__private::Exports<$service>;
        #[cfg(target_arch = "wasm32")]
        $crate::wit::export!(__Exports);
        #[cfg(not(target_arch = "wasm32"))]
        let _ = <$service as $crate::Service>::identity;
    };
}
