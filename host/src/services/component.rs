//! A component as all of its bindings share it: its code and its identity.

use std::path::PathBuf;
use std::sync::Arc;

use super::identity::Identity;
use super::memo::Memo;
use super::status::Level;
use crate::capabilities::{Boundary, Limits};
use crate::sandbox::{Code, Instance, Runtime, Source};
use crate::task::{self, Once};

/// Why a binding got no further than a level.
#[derive(Clone)]
pub struct Setback {
    pub level: Level,
    pub reason: String,
}

pub struct Component {
    pub source: Source,
    /// The names of the bindings that use it.
    pub bindings: Vec<String>,
    /// For compiling it and reading its identity: the most that any of them allows.
    limits: Limits,
    loaded: Once<Result<Arc<Loaded>, Setback>>,
}

pub struct Loaded {
    pub code: Arc<Code>,
    pub identity: Identity,
}

impl Component {
    pub fn new(source: Source, bindings: Vec<String>, limits: Limits) -> Self {
        Self { source, bindings, limits, loaded: Once::new() }
    }

    /// `memos` is the folder where identities are remembered.
    pub async fn load(
        &self,
        runtime: &Arc<Runtime>,
        memos: impl FnOnce() -> PathBuf,
    ) -> Result<Arc<Loaded>, Setback> {
        self.loaded.get(|| load(runtime.clone(), self.source.clone(), self.limits, memos())).await
    }

    pub fn loaded(&self) -> Option<&Arc<Loaded>> {
        self.loaded.peek()?.as_ref().ok()
    }
}

async fn load(
    runtime: Arc<Runtime>,
    source: Source,
    limits: Limits,
    memos: PathBuf,
) -> Result<Arc<Loaded>, Setback> {
    let code = runtime.load(&source, &limits).await;
    let code = code.map_err(|reason| Setback { level: Level::Configured, reason })?;

    let memo = Memo::new(memos.join(&code.digest), &[]);
    let identity = match memo.recall() {
        Some(identity) => identity,
        None => (read_identity(&source, &code, limits).await)
            .inspect(|it| memo.remember(it))
            .map_err(|reason| Setback { level: Level::Loaded, reason })?,
    };
    Ok(Arc::new(Loaded { code, identity }))
}

pub async fn read_identity(
    source: &Source,
    code: &Arc<Code>,
    limits: Limits,
) -> Result<Identity, String> {
    ask(code, limits)
        .await
        .map_err(|reason| format!("cannot read the identity of {source}: {reason}"))
}

async fn ask(code: &Arc<Code>, limits: Limits) -> Result<Identity, String> {
    let boundary = Boundary::sealed(Arc::default(), limits);
    let declared = async { Instance::new(code, &boundary).await?.identity().await };
    let declared = declared.await.map_err(|fault| fault.to_string())?;
    let identity: Identity = task::blocking(|| declared.try_into()).await?;
    Ok(Identity { is_plain: code.is_plain(), ..identity })
}
