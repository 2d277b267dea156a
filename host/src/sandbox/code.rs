//! A component that is compiled and linked, ready for any number of instances.

use std::sync::Arc;

use wasmtime::component::{Component, InstancePre, Linker};

use super::instance::State;
use super::ticker::Ticker;
use crate::contract::{instructions, service, stop};

pub struct Code {
    /// The SHA-256 of the component.
    pub digest: String,
    pub(super) linked: InstancePre<State>,
    pub(super) service: service::GuestIndices,
    pub(super) instructions: Option<instructions::GuestIndices>,
    pub(super) stop: Option<stop::GuestIndices>,
    pub(super) ticker: Arc<Ticker>,
}

impl Code {
    pub(super) fn link(
        digest: String,
        component: &Component,
        linker: &Linker<State>,
        ticker: Arc<Ticker>,
    ) -> Result<Self, String> {
        let linked = linker.instantiate_pre(component).map_err(|error| {
            format!("needs an import that this version of Paddock does not have: {error:#}")
        })?;
        let service = service::GuestIndices::new(&linked).map_err(|error| {
            format!(
                "is not a Paddock service ({error:#}); build it against `paddock:service@0.1.0`"
            )
        })?;
        Ok(Self {
            digest,
            service,
            instructions: instructions::GuestIndices::new(&linked).ok(),
            stop: stop::GuestIndices::new(&linked).ok(),
            linked,
            ticker,
        })
    }
}
