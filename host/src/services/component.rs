//! A component as all of its bindings share it: its code and its identity.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::identity::Identity;
use super::memo::Memo;
use super::status::Level;
use crate::capabilities::{Boundary, Limits};
use crate::os;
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

    /// For compiling it and reading its identity: the most that any of its bindings allows.
    limits: Limits,
    /// The embedding program's interfaces that any of its bindings was granted.
    interfaces: Vec<String>,
    /// How its file was when it began to load.
    mark: OnceLock<Option<String>>,
    loaded: Once<Result<Arc<Loaded>, Setback>>,
}

pub struct Loaded {
    pub code: Arc<Code>,
    pub identity: Identity,
}

impl Component {
    pub fn new(source: Source, limits: Limits, interfaces: Vec<String>) -> Self {
        Self { source, limits, interfaces, mark: OnceLock::new(), loaded: Once::new() }
    }

    /// `memos` is the folder where identities are remembered.
    pub async fn load(
        &self,
        runtime: &Arc<Runtime>,
        added_interfaces: &[String],
        memos: impl FnOnce() -> PathBuf,
    ) -> Result<Arc<Loaded>, Setback> {
        self.mark.get_or_init(|| self.current_mark());
        let withheld = || {
            added_interfaces.iter().filter(|it| !self.interfaces.contains(it)).cloned().collect()
        };
        self.loaded
            .get(|| load(runtime.clone(), self.source.clone(), self.limits, withheld(), memos()))
            .await
    }

    fn current_mark(&self) -> Option<String> {
        Some(os::file_mark(&self.source.file()?.metadata().ok()?))
    }

    /// Whether its file has been touched since it was loaded.
    pub fn is_outdated(&self) -> bool {
        self.mark.get().is_some_and(|mark| *mark != self.current_mark())
    }

    pub fn has_failed(&self) -> bool {
        self.loaded.peek().is_some_and(Result::is_err)
    }

    pub fn loaded(&self) -> Option<&Arc<Loaded>> {
        self.loaded.peek()?.as_ref().ok()
    }
}

async fn load(
    runtime: Arc<Runtime>,
    source: Source,
    limits: Limits,
    withheld: Vec<String>,
    memos: PathBuf,
) -> Result<Arc<Loaded>, Setback> {
    let code = runtime.load(&source, &limits).await;
    let code = code.map_err(|reason| Setback { level: Level::Configured, reason })?;

    // Before any of its code runs.
    check_imports(&code, &withheld).map_err(|reason| Setback { level: Level::Loaded, reason })?;

    let memo = Memo::new(memos.join(&code.digest), &[]);
    let identity = match memo.recall() {
        Some(identity) => identity,
        None => (read_identity(&source, &code, limits).await)
            .inspect(|it| memo.remember(it))
            .map_err(|reason| Setback { level: Level::Loaded, reason })?,
    };
    Ok(Arc::new(Loaded { code, identity }))
}

pub fn check_imports<'a>(
    code: &Code,
    withheld: impl IntoIterator<Item = &'a String>,
) -> Result<(), String> {
    let is_imported =
        |name: &&String| code.interfaces().0.iter().any(|it| it.split('@').next() == Some(name));
    withheld.into_iter().find(is_imported).map_or(Ok(()), |name| {
        Err(format!(r#"it imports {name}; to allow that, add interfaces = ["{name}"]"#))
    })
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
    Ok(Identity {
        is_plain: code.is_plain(),
        has_pages: identity.has_pages || code.has_handler(),
        ..identity
    })
}
