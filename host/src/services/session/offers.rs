//! A session's resources, prompts and pages.

use std::sync::Arc;

use rmcp::model::{GetPromptResult, Prompt, Resource, ResourceContents, ResourceTemplate};
use serde_json::{Map, Value};

use super::Session;
use super::listing::FOR_LISTS;
use super::search::{stuck, unknown};
use crate::capabilities::{Line, Profile};
use crate::services::binding::Binding;
use crate::services::call::call;
use crate::services::errands::{GetPrompt, ReadResource};
use crate::services::error::{CallError, CallErrorKind};
use crate::services::offers::{Offers, own_name, public_uri, split_uri};
use crate::services::service::Service;
use crate::text;

impl Session {
    async fn offers<T>(&self, list: fn(&Offers, &Profile) -> Vec<T>) -> Vec<T> {
        let view = self.settled_view(&FOR_LISTS).await;
        let services = view.whole_bindings().filter_map(|it| it.service());
        services.flat_map(|it| list(&it.surface().offers, &it.settings.profile)).collect()
    }

    pub(crate) async fn resources(&self) -> Vec<Resource> {
        self.offers(Offers::public_resources).await
    }

    pub(crate) async fn resource_templates(&self) -> Vec<ResourceTemplate> {
        self.offers(Offers::public_templates).await
    }

    pub(crate) async fn prompts(&self) -> Vec<Prompt> {
        self.offers(Offers::public_prompts).await
    }

    pub(crate) async fn read_resource(
        &self,
        line: Option<Arc<Line>>,
        uri: &str,
    ) -> Result<Vec<ResourceContents>, CallError> {
        let what = format!("resource {}", text::clip(uri, 200));
        let (service, own) = match split_uri(uri) {
            Some((binding, own)) => (self.whole_service(binding, &what).await?, own),
            None => {
                let claims = |service: &Service| service.surface().offers.claims(uri);
                (self.only_one(&what, |it| it.settings.profile.is_bare, claims).await?, uri)
            }
        };
        if !service.identity().offers_resources {
            return Err(unknown(what, None::<&str>));
        }
        call(service, self.caller(), line, ReadResource(own.to_owned())).await
    }

    pub(crate) async fn get_prompt(
        &self,
        line: Option<Arc<Line>>,
        name: &str,
        arguments: &Map<String, Value>,
    ) -> Result<GetPromptResult, CallError> {
        let own = |profile: &Profile| own_name(profile, name);
        let has_it = |it: &Service| {
            own(&it.settings.profile).is_some_and(|own| it.surface().offers.prompt(own).is_some())
        };
        let what = format!("prompt {}", text::clip(name, 200));
        let service =
            self.only_one(&what, |it| own(&it.settings.profile).is_some(), has_it).await?;
        let errand =
            GetPrompt::new(own(&service.settings.profile).unwrap_or(name).into(), arguments);
        call(service, self.caller(), line, errand).await
    }

    /// What this session calls one of a binding's resources, if it may see that.
    pub(crate) fn public_uri(&self, binding: &str, uri: &str) -> Option<String> {
        let view = self.view();
        let binding = view.binding(binding).filter(|_| view.access.has_all_of(binding))?;
        Some(public_uri(&binding.settings.profile, uri))
    }

    async fn whole_service(&self, binding: &str, what: &str) -> Result<Arc<Service>, CallError> {
        let view = self.view();
        let binding = view.binding(binding).filter(|_| view.access.has_all_of(binding));
        let binding = binding.ok_or_else(|| unknown(what.into(), None::<&str>))?;
        binding.discover().await.map_err(|setback| stuck(&view, binding, setback))
    }

    /// The one service that has something, among the bindings that could.
    async fn only_one(
        &self,
        what: &str,
        could: impl Fn(&Binding) -> bool,
        has_it: impl Fn(&Service) -> bool,
    ) -> Result<Arc<Service>, CallError> {
        let (view, mut found) = (self.view(), Vec::new());
        for binding in view.whole_bindings().filter(|it| could(it)) {
            let Ok(service) = binding.discover().await else { continue };
            let known = self.learning(&service, || has_it(&service).then(|| service.clone())).await;
            found.extend(known.ok().flatten());
        }
        match &found[..] {
            [] => Err(unknown(what.into(), None::<&str>)),
            [service] => Ok(service.clone()),
            several => {
                let bindings = text::listed(several.iter().map(|it| it.settings.name()));
                Err(CallError::new(
                    CallErrorKind::Unavailable,
                    format!("{bindings} all have the {what}; rename a binding"),
                ))
            }
        }
    }
}

#[cfg(feature = "http")]
impl Session {
    async fn module(&self, binding: &str) -> Result<Arc<Service>, CallError> {
        let what = format!("web module {}", text::clip(binding, 64));
        let service = self.whole_service(binding, &what).await?;
        if service.identity().has_pages { Ok(service) } else { Err(unknown(what, None::<&str>)) }
    }

    pub(crate) async fn check_module(&self, binding: &str) -> Result<(), CallError> {
        self.module(binding).await.map(drop)
    }

    pub(crate) async fn serve_page(
        &self,
        binding: &str,
        request: crate::contract::http::Request,
    ) -> Result<crate::contract::http::Response, CallError> {
        call(
            self.module(binding).await?,
            self.caller(),
            None,
            crate::services::errands::Page { request, is_public: false },
        )
        .await
    }

    /// For a binding's own pages, which get no more than an agent would.
    pub(crate) async fn call_projected(
        &self,
        binding: &str,
        method: &str,
        arguments: Map<String, Value>,
    ) -> Result<crate::Reply, CallError> {
        let service = self.module(binding).await?;
        let look = || service.surface().method(method).filter(|it| it.tool.is_some()).cloned();
        let absent =
            || unknown(format!("tool {}", service.address(&text::clip(method, 128))), None::<&str>);
        let method = self.learning(&service, look).await?.ok_or_else(absent)?;
        call(service, self.caller(), None, crate::services::errands::Invoke::new(method, arguments))
            .await
    }
}
