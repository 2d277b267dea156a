//! A method, checked, with the tool that it is projected as.

use std::sync::Arc;

use rmcp::model::Tool;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::identity::Identity;
use super::names;
use super::schema::Schema;
use super::settings::Settings;
use crate::contract;

/// Where clients find a result that is not an object.
pub const RESULT_KEY: &str = "result";

#[derive(Serialize, Deserialize)]
pub struct Method {
    pub name: String,
    pub description: String,
    pub input: Arc<Schema>,
    pub output: Option<Arc<Schema>>,
    /// `None` for one that is only for the operator.
    pub tool: Option<Tool>,
    /// Differs when its tool does.
    pub mark: u64,
    /// Among its surface's methods.
    pub place: usize,
}

impl Method {
    /// The error is why the method is withheld.
    pub fn new(
        declared: contract::Method,
        identity: &Identity,
        settings: &Settings,
    ) -> Result<Self, String> {
        let extra = declared.extra.as_ref().and_then(|it| crate::json::parse::<Value>(it).ok());
        let extra = |key: &str| Some(extra.as_ref()?.get(key)?.as_str()?.to_owned());
        if let Some(reason) = extra("withheld").filter(|_| identity.is_plain) {
            return Err(reason);
        }
        if !names::is_method_name(&declared.name) {
            return Err("its name must be 1 to 128 ASCII letters, digits and `_`".into());
        }
        let input = Schema::parse(&declared.input_schema)
            .map_err(|reason| format!("its input schema {reason}"))?;
        if input.declared_type().is_some_and(|kind| kind != "object") {
            return Err("its input schema must be of type `object`".into());
        }
        let output = declared.output_schema.as_deref().map(Schema::parse).transpose();
        let output = output.map_err(|reason| format!("its output schema {reason}"))?;

        let mut method = Self {
            name: declared.name.clone(),
            description: declared.description.clone(),
            input,
            output,
            tool: None,
            mark: 0,
            place: 0,
        };
        if identity.is_plain || names::is_projected(&method.name) {
            let mut tool = method.project(&declared, identity, settings);
            tool.title = extra("title");
            if settings.profile.is_bare {
                tool.name = extra("alias").unwrap_or(declared.name).into();
                if !names::is_bare_name(&tool.name) {
                    return Err(
                        "without a prefix, a tool's name is up to 64 ASCII letters, digits, \
                        `_` and `-`, and has no `_To` and a capital"
                            .into(),
                    );
                }
            }
            (method.mark, method.tool) = (crate::text::mark(&tool), Some(tool));
        }
        Ok(method)
    }

    /// Whether its structured results go under [`RESULT_KEY`], whatever each one is.
    pub fn wraps_results(&self) -> bool {
        self.output.as_ref().is_some_and(|schema| schema.declared_type() != Some("object"))
    }

    fn project(
        &self,
        declared: &contract::Method,
        identity: &Identity,
        settings: &Settings,
    ) -> Tool {
        let binding = settings.name();
        let name = identity.owner(binding).tool(&self.name);
        // Many clients drop the instructions, so each tool says what its binding is for.
        let purpose = settings.description.iter().map(|purpose| format!("{binding}: {purpose}"));
        let is_whole =
            (identity.is_plain || name.starts_with(&identity.name)) && name.ends_with(&self.name);
        let address =
            (!is_whole).then(|| format!("This is {}#{binding}.{}.", identity.name, self.name));
        let description = [declared.description.clone()].into_iter().chain(address).chain(purpose);
        let description = description.collect::<Vec<_>>().join("\n\n");
        let mut tool = Tool::new(name, description.trim().to_owned(), self.input.portable_object());

        tool.output_schema = self.output.as_ref().map(|schema| {
            let mut portable = schema.portable();
            if self.wraps_results() {
                let dialect = portable.shift_remove("$schema").map(|it| ("$schema".to_owned(), it));
                let wrapper = [
                    ("type".to_owned(), json!("object")),
                    ("properties".to_owned(), json!({ RESULT_KEY: portable })),
                    ("required".to_owned(), json!([RESULT_KEY])),
                ];
                portable = dialect.into_iter().chain(wrapper).collect();
            }
            Arc::new(portable)
        });
        // These are only hints, so a malformed one is dropped and the tool is kept.
        tool.annotations =
            declared.annotations.as_ref().and_then(|it| serde_json::from_str(it).ok());
        tool
    }
}
