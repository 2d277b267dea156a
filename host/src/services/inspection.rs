//! What a component is and asks for, learned with nothing granted and nothing initialized.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;
use tokio::sync::watch;

use super::component::{Loaded, read_identity};
use super::identity::{Lifetime, Scope};
use super::settings::{Config, Settings};
use super::status::Unprojected;
use super::surface::Surface;
use crate::capabilities::{Limits, Need};
use crate::home::Home;
use crate::sandbox::{Compiler, Loading, Runtime, Source};
use crate::text;

pub struct Inspector {
    runtime: Arc<Runtime>,
}

#[derive(Serialize)]
pub struct Inspection {
    pub name: String,
    pub version: String,
    pub description: String,
    pub plain: bool,
    pub scope: Scope,
    pub lifetime: Lifetime,
    pub stateless: bool,
    pub auto_initialize: bool,
    pub size: usize,
    pub digest: String,
    pub needs: Vec<Need>,
    pub config_schema: Option<Value>,
    pub methods: Vec<MethodSummary>,
    pub withheld: Vec<Unprojected>,
    /// Why it lists no methods until it has a config.
    pub methods_error: Option<String>,
    pub instructions: String,
    pub imports: Vec<String>,
    pub exports: Vec<String>,
    #[serde(skip)]
    pub wasm: bytes::Bytes,
    #[serde(skip)]
    loaded: Arc<Loaded>,
}

#[derive(Serialize)]
pub struct MethodSummary {
    pub name: String,
    pub description: String,
    pub projected: bool,
    pub input_schema: Value,
    pub output_schema: Option<Value>,
    pub annotations: Option<rmcp::model::ToolAnnotations>,
}

impl Inspector {
    pub fn new(home: &Home, compiler: Compiler) -> Result<Self, super::HostError> {
        Ok(Self {
            runtime: Arc::new(Runtime::new(home, compiler, |_| Ok(())).map_err(super::HostError)?),
        })
    }

    pub fn loading(&self) -> watch::Receiver<Vec<Loading>> {
        self.runtime.loading()
    }

    pub async fn inspect(&self, source: &Source, limits: Limits) -> Result<Inspection, String> {
        let (wasm, code) = self.runtime.load_whole(source, &limits).await?;
        let identity = read_identity(source, &code, limits).await?;
        let loaded = Arc::new(Loaded { code, identity });
        let settings = Arc::new(Settings::bare(source.clone(), limits));
        let (surface, methods_error) = match Surface::ask(&loaded, &settings).await {
            Ok(surface) => (surface, None),
            // Only a service that requires a config has the excuse of lacking one.
            Err(reason) if loaded.identity.check_config(&settings).await.is_err() => {
                (Surface::default(), Some(reason))
            }
            Err(reason) => return Err(format!("the component {source}: {reason}")),
        };
        let methods = surface.methods.iter().map(|it| MethodSummary {
            name: it.name.clone(),
            description: it.description.clone(),
            projected: it.tool.is_some(),
            input_schema: it.input.value().clone(),
            output_schema: it.output.as_ref().map(|it| it.value().clone()),
            annotations: it.tool.as_ref().and_then(|it| it.annotations.clone()),
        });
        let (Loaded { code, identity }, (imports, exports)) = (&*loaded, loaded.code.interfaces());
        Ok(Inspection {
            name: identity.name.clone(),
            version: identity.version.clone(),
            description: identity.description.clone(),
            plain: identity.is_plain,
            scope: identity.scope,
            lifetime: identity.lifetime,
            stateless: identity.stateless,
            auto_initialize: identity.auto_initialize,
            size: wasm.len(),
            digest: format!("sha256:{}", code.digest),
            needs: identity.needs.clone(),
            config_schema: identity.config_schema.as_ref().map(|it| it.value().clone()),
            methods: methods.collect(),
            withheld: surface.withheld,
            methods_error,
            instructions: surface.instructions,
            imports,
            exports,
            wasm: wasm.into(),
            loaded,
        })
    }
}

impl Inspection {
    /// Refuses a service that breaks the contract. A plain component made no such promise.
    pub fn sound(&self) -> Result<&Self, String> {
        match self.withheld.first().filter(|_| !self.plain) {
            Some(Unprojected { method, reason }) => {
                let (name, method) = (&self.name, text::json(method));
                Err(format!("{name} is malformed, at the method {method}: {reason}"))
            }
            None => Ok(self),
        }
    }

    pub fn hex_digest(&self) -> &str {
        &self.loaded.code.digest
    }

    /// What would be wrong with one of the config's bindings, were this its component.
    pub async fn misfits(&self, config: &Config, binding: &str) -> Vec<String> {
        let Some(settings) = config.binding(binding) else { return Vec::new() };
        let wrong_config = self.loaded.identity.check_config(settings).await.err();
        wrong_config
            .into_iter()
            .chain(settings.grants.unmet(&self.needs, binding))
            .chain(settings.grants.shortfalls(&self.needs))
            .collect()
    }
}
