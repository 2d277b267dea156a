//! A service's resources and prompts, and the names that clients know them by.

use rmcp::model::{ContentBlock, Prompt, Resource, ResourceTemplate};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::capabilities::Profile;

const MOST_ENTRIES: usize = 10_000;
const SCHEME: &str = "paddock://";

/// Under the service's own names.
#[derive(Default, Serialize, Deserialize)]
pub struct Offers {
    pub resources: Vec<Resource>,
    pub templates: Vec<ResourceTemplate>,
    pub prompts: Vec<Prompt>,
}

pub fn public_uri(binding: &Profile, uri: &str) -> String {
    // One without a prefix cannot pose as another binding's.
    if binding.is_bare && split_uri(uri).is_none() {
        uri.to_owned()
    } else {
        format!("{SCHEME}{}/{uri}", binding.name)
    }
}

/// The binding's name and its own URI, unless the binding has no prefix.
pub fn split_uri(public: &str) -> Option<(&str, &str)> {
    public.strip_prefix(SCHEME)?.split_once('/')
}

fn public_name(binding: &Profile, name: &str) -> String {
    if binding.is_bare { name.to_owned() } else { format!("{}_{name}", binding.name) }
}

/// The service's own name for a prompt, if it could be this binding's.
pub fn own_name<'a>(binding: &Profile, public: &'a str) -> Option<&'a str> {
    if binding.is_bare {
        Some(public)
    } else {
        public.strip_prefix(&binding.name)?.strip_prefix('_')
    }
}

impl Offers {
    pub fn parse([resources, templates, prompts]: &[String; 3]) -> Self {
        fn entries<T: DeserializeOwned>(json: &str) -> Vec<T> {
            let all: Vec<Value> = crate::json::parse(json).unwrap_or_default();
            let sound = all.into_iter().filter_map(|mut entry| {
                // A client would fetch an icon from wherever the guest likes.
                entry.as_object_mut()?.remove("icons");
                serde_json::from_value(entry).ok()
            });
            sound.take(MOST_ENTRIES).collect()
        }
        Self {
            resources: entries(resources),
            templates: entries(templates),
            prompts: entries(prompts),
        }
    }

    pub fn prompt(&self, name: &str) -> Option<&Prompt> {
        self.prompts.iter().find(|prompt| prompt.name == name)
    }

    /// Whether a URI is listed, or starts as a template does.
    pub fn claims(&self, uri: &str) -> bool {
        let start = |it: &ResourceTemplate| it.uri_template.split('{').next().map(str::to_owned);
        self.resources.iter().any(|it| it.uri == uri)
            || self.templates.iter().filter_map(start).any(|start| uri.starts_with(&start))
    }

    pub fn public_resources(&self, binding: &Profile) -> Vec<Resource> {
        let mut all = self.resources.clone();

        for it in &mut all {
            (it.uri, it.name) = (public_uri(binding, &it.uri), public_name(binding, &it.name));
        }
        all
    }

    pub fn public_templates(&self, binding: &Profile) -> Vec<ResourceTemplate> {
        let mut all = self.templates.clone();

        for it in &mut all {
            it.uri_template = public_uri(binding, &it.uri_template);
            it.name = public_name(binding, &it.name);
        }
        all
    }

    pub fn public_prompts(&self, binding: &Profile) -> Vec<Prompt> {
        let mut all = self.prompts.clone();
        all.iter_mut().for_each(|it| it.name = public_name(binding, &it.name));
        all
    }

    /// Makes a result's links to the service's own resources ones that a client can follow.
    pub fn publish_links(&self, content: &mut [ContentBlock], binding: &Profile) {
        for block in content {
            if let ContentBlock::ResourceLink(link) = block
                && self.claims(&link.uri)
            {
                link.uri = public_uri(binding, &link.uri);
            }
        }
    }
}
