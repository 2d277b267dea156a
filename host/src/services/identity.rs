//! What a component says about itself, once checked.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::names;
use super::schema::Schema;
use super::settings::Settings;
use crate::capabilities::Need;
use crate::{contract, text};

/// How many bindings of a service one host may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// Any number.
    PerBinding,
    /// One.
    Singleton,
}

/// How long an instance, and so the state in its memory, lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lifetime {
    /// One instance outlives and serves every session.
    Shared,
    /// Each session has its own.
    Session,
    /// Each call has a fresh one.
    Call,
}

impl Lifetime {
    pub(super) const NAMES: [(&str, Self); 3] =
        [("shared", Self::Shared), ("session", Self::Session), ("call", Self::Call)];
}

#[derive(Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    pub version: String,
    pub description: String,
    pub scope: Scope,
    pub auto_initialize: bool,
    pub lifetime: Lifetime,
    pub stateless: bool,
    pub config_schema: Option<Arc<Schema>>,
    pub needs: Vec<Need>,
    pub offers_instructions: bool,
    pub offers_stop: bool,
    pub offers_wake: bool,
    pub offers_resources: bool,
    pub offers_prompts: bool,
    pub has_pages: bool,
    /// Only the host sets this.
    pub is_plain: bool,
}

impl Identity {
    pub async fn check_config(&self, settings: &Settings) -> Result<(), String> {
        let Some(schema) = &self.config_schema else { return Ok(()) };
        let checked = schema.check(settings.profile.config.clone().into()).await.map(drop);
        checked.map_err(|it| format!("`config` is wrong for {}: {it}{}", self.name, schema.keys()))
    }

    /// What its tools are named after. A singleton's lack the binding, and a plain one's the service.
    pub fn owner<'a>(&'a self, binding: &'a str) -> names::Owner<'a> {
        names::Owner {
            service: (!self.is_plain).then_some(&self.name),
            binding: (self.scope == Scope::PerBinding).then_some(binding),
        }
    }
}

impl TryFrom<contract::ServiceIdentity> for Identity {
    type Error = String;

    fn try_from(declared: contract::ServiceIdentity) -> Result<Self, String> {
        if !names::is_service_name(&declared.name) {
            return Err(format!(
                "the service's name, {:?}, must be 1 to 64 ASCII letters and digits, \
                 a letter first",
                text::clip(&declared.name, 80)
            ));
        }
        let config_schema = declared.config_schema.as_deref().map(Schema::parse).transpose();
        let offers = |interface: &str| declared.offers.iter().any(|it| it == interface);
        Ok(Self {
            config_schema: config_schema.map_err(|reason| format!("its config schema {reason}"))?,
            needs: Need::parse_all(&declared.needs).map_err(|it| format!("its `needs` {it}"))?,
            offers_instructions: offers("instructions"),
            offers_stop: offers("stop"),
            offers_wake: offers("wake"),
            offers_resources: offers("resources"),
            offers_prompts: offers("prompts"),
            has_pages: offers("web"),
            is_plain: false,
            version: text::clip(&declared.version, 64),
            description: text::clip(&declared.description, 4096),
            scope: match declared.scope {
                contract::Scope::PerBinding => Scope::PerBinding,
                contract::Scope::Singleton => Scope::Singleton,
            },
            auto_initialize: declared.auto_initialize.unwrap_or(true),
            lifetime: match declared.lifetime {
                contract::Lifetime::Shared => Lifetime::Shared,
                contract::Lifetime::Session => Lifetime::Session,
                contract::Lifetime::Call => Lifetime::Call,
            },
            stateless: declared.stateless,
            name: declared.name,
        })
    }
}
