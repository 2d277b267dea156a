//! A guest written straight on the WIT, whose `identity` never returns.

// Native linkers reject the exports' names, so a native build leaves all of this unused.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

use crate::exports::paddock::service::service::Guest;
use crate::paddock::service::types::{Error, Method, Output, ServiceIdentity};

wit_bindgen::generate!({ path: "../../../wit", world: "minimal" });

struct Stuck;

#[cfg(target_arch = "wasm32")]
export!(Stuck);

impl Guest for Stuck {
    fn identity() -> ServiceIdentity {
        loop {
            std::hint::spin_loop();
        }
    }

    fn initialize() -> Result<(), Error> {
        unreachable!("initialized without an identity")
    }

    fn methods() -> Result<Vec<Method>, Error> {
        unreachable!("listed without an identity")
    }

    fn invoke(_method: String, _arguments: String) -> Result<Output, Error> {
        unreachable!("invoked without an identity")
    }
}
