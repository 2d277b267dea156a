//! What the host offers, as the calling client may see it. It needs `directory = true`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::imports::directory as host;
use crate::{Error, Result};

/// One configured use of a service.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Binding {
    /// Its name in the config.
    pub name: String,
    /// When to use it, in the operator's words.
    pub description: Option<String>,
    /// How far it has got: `configured`, `loaded`, `discovered`, `ready` or `projected`.
    pub level: String,
    /// `pending`, `completed`, `failed` or `skipped`, once that is known.
    pub initialization: Option<String>,
    /// Whether the operator has stopped it.
    pub stopped: bool,
    /// Its service, once that is known.
    pub service: Option<Service>,
    /// The tools that the caller may use.
    pub tools: Vec<Tool>,
}

/// What a service says about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Service {
    /// Such as `WikiService`.
    pub name: String,
    /// Its own version.
    pub version: String,
    /// What it is for.
    pub description: String,
    /// `per-binding` or `singleton`.
    pub scope: String,
    /// `shared`, `session` or `call`.
    pub lifetime: String,
}

/// A method that an agent can call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Tool {
    /// The name to call it by.
    pub name: String,
    /// The service's own name for it.
    pub method: String,
    /// When and how to call it.
    pub description: String,
}

/// The bindings, in the config's order. It waits some seconds at most for those that are still
/// loading, and initializes none.
pub fn bindings() -> Result<Vec<Binding>> {
    Ok(serde_json::from_str(&host::bindings().map_err(Error::from_wit)?)?)
}
