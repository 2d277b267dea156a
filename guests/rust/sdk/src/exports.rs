//! Implements the component's exports on the one value of the service's struct.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;

use crate::wit::exports::paddock::service::{instructions, service, stop};
use crate::wit::paddock::service::types::Error as WitError;
use crate::{Error, Identity, Method, Output, Service};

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
