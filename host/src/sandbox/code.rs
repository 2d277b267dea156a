//! A component that is compiled and linked, ready for any number of instances.

use std::sync::Arc;

use tokio::sync::{OnceCell, Semaphore};
use wasmtime::component::{InstancePre, Linker};

use super::code_cache::Compiled;
use super::exports::Layout;
use super::instance::State;
use super::ticker::Ticker;

pub struct Code {
    /// The SHA-256 of the component.
    pub digest: String,
    pub(super) linked: InstancePre<State>,
    pub(super) layout: Arc<Layout>,
    pub(super) ticker: Arc<Ticker>,
    /// The same code for the pool, with the pool's places, if it fits.
    pub(super) pooled: OnceCell<Option<(Arc<Code>, Arc<Semaphore>)>>,
}

impl Code {
    pub(super) fn link(
        digest: String,
        Compiled { component, docs }: Compiled,
        linker: &Linker<State>,
        ticker: Arc<Ticker>,
    ) -> Result<Self, String> {
        let linked = linker.instantiate_pre(&component).map_err(|error| {
            format!("needs an import that this version of Paddock does not have: {error:#}")
        })?;
        Ok(Self {
            digest,
            layout: Layout::of(&linked, docs)?,
            linked,
            ticker,
            pooled: OnceCell::new(),
        })
    }

    /// The names of its imports and of its exports.
    pub fn interfaces(&self) -> (Vec<String>, Vec<String>) {
        let (kind, engine) = (self.linked.component().component_type(), self.linked.engine());
        let imports = kind.imports(engine).map(|(name, _)| name.to_owned()).collect();
        (imports, kind.exports(engine).map(|(name, _)| name.to_owned()).collect())
    }

    /// Whether it is ordinary typed functions, and knows nothing of Paddock.
    pub fn is_plain(&self) -> bool {
        self.layout.is_plain()
    }

    /// Whether it exports `wasi:http/incoming-handler`.
    pub fn has_handler(&self) -> bool {
        self.layout.has_handler()
    }
}
