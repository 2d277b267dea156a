//! What a binding offers: its methods and instructions, as last read from its guest.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

use super::component::Loaded;
use super::identity::Identity;
use super::method::Method;
use super::offers::Offers;
use super::settings::Settings;
use super::status::Unprojected;
use crate::capabilities::{Boundary, Conduct, Exceeded};
use crate::sandbox::{Instance, List, Terms};
use crate::{contract, task, text};

const MOST_METHODS: usize = 2000;
/// A timeout that was shortened for calls should not cost a service its methods.
const LEAST_TIME_TO_CHECK: Duration = Duration::from_secs(60);
const LONGEST_INSTRUCTIONS: usize = 64 << 10;

/// What the guest said, before any checks.
pub struct Declaration {
    methods: Vec<contract::Method>,
    instructions: String,
    /// Of resources, their templates and prompts, as JSON.
    lists: [String; 3],
    initialized: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Surface {
    /// Of the declaration, to tell a repeat of it without checking every schema again.
    pub digest: String,
    /// Whether an initialized instance declared it. Until one does, there may be more.
    pub complete: bool,
    pub methods: Vec<Arc<Method>>,
    pub withheld: Vec<Unprojected>,
    pub instructions: String,
    pub offers: Offers,
    /// Differ when its resources and its prompts do. `None` where it has none.
    pub offer_marks: [Option<u64>; 2],
}

impl Declaration {
    /// `conduct` gains what the guest did meanwhile.
    pub async fn read(
        instance: &mut Instance,
        identity: &Identity,
        terms: &Terms,
        conduct: &mut Conduct,
        initialized: bool,
    ) -> Result<Self, String> {
        let tenant = instance.tenant().clone();
        let failed = |reason: &dyn Display| {
            format!("cannot read its methods: {}", tenant.excerpt(reason, 4096))
        };
        let methods = instance.methods(terms.clone()).await;
        conduct.absorb(instance.last_call().take_conduct());
        let methods = methods.map_err(|it| failed(&it))?.map_err(|it| failed(&it.message))?;
        if methods.len() > MOST_METHODS {
            return Err(format!("it has more than {MOST_METHODS} methods"));
        }
        let size = methods.iter().flat_map(|it| it.texts()).flatten().map(String::len).sum();
        Exceeded::check_size("result", size, tenant.limits.result).map_err(|it| failed(&it))?;

        let mut instructions = Ok(String::new());
        if identity.offers_instructions {
            instructions = instance.instructions(terms.clone()).await;
            conduct.absorb(instance.last_call().take_conduct());
        }
        let instructions =
            text::clip(instructions.map_err(|it| failed(&it))?.trim(), LONGEST_INSTRUCTIONS);

        let mut lists = <[String; 3]>::default();
        let (resources, prompts) = (identity.offers_resources, identity.offers_prompts);
        let offered =
            [(List::Resources, resources), (List::Templates, resources), (List::Prompts, prompts)];
        for ((list, _), json) in offered.into_iter().zip(&mut lists).filter(|it| it.0.1) {
            let listed = instance.list(terms.clone(), list).await;
            conduct.absorb(instance.last_call().take_conduct());
            // The methods are worth having without these.
            *json = listed.map_err(|it| failed(&it))?.unwrap_or_else(|error| {
                let reason = tenant.excerpt(error.message, 1000);
                conduct.warnings.push(format!("cannot list its resources or prompts: {reason}"));
                String::new()
            });
            Exceeded::check_size("result", json.len(), tenant.limits.result)
                .map_err(|it| failed(&it))?;
        }
        Ok(Self { methods, instructions, lists, initialized })
    }

    pub fn digest(&self) -> String {
        let mut hash = Sha256::new();
        let mut add = |text: Option<&str>| {
            hash.update(text.map_or(usize::MAX, str::len).to_le_bytes());
            hash.update(text.unwrap_or_default());
        };
        add(self.initialized.then_some(""));
        add(Some(&self.instructions));
        self.lists.iter().for_each(|list| add(Some(list)));
        self.methods
            .iter()
            .flat_map(|it| it.texts())
            .for_each(|text| add(text.map(String::as_str)));
        hex::encode(hash.finalize())
    }

    /// A method that is unusable is withheld alone.
    pub fn check(self, identity: &Identity, settings: &Settings) -> Surface {
        let (digest, started, timeout) = (self.digest(), Instant::now(), settings.limits.timeout);
        let mut counts = HashMap::<String, usize>::new();
        for method in &self.methods {
            *counts.entry(method.name.clone()).or_default() += 1;
        }
        let (mut methods, mut withheld) = (Vec::new(), Vec::new());
        for declared in self.methods {
            let name = text::clip(&declared.name, 128);
            let checked = match counts.remove(&declared.name) {
                Some(_) if started.elapsed() > timeout.max(LEAST_TIME_TO_CHECK) => Err(format!(
                    "its schemas were not reached: {}",
                    Exceeded::time("timeout", timeout)
                )),
                Some(1) => Method::new(declared, identity, settings),
                Some(_) => Err("the service lists more than one method of this name".into()),
                None => continue,
            };
            match checked {
                Ok(method) => methods.push(Arc::new(Method { place: methods.len(), ..method })),
                Err(reason) => withheld.push(Unprojected { method: name, reason }),
            }
        }
        let Self { instructions, initialized: complete, .. } = self;
        let offers = Offers::parse(&self.lists);
        let Offers { resources, templates, prompts } = &offers;
        let offer_marks = [
            (resources.len() + templates.len() > 0).then(|| text::mark(&(resources, templates))),
            (!prompts.is_empty()).then(|| text::mark(prompts)),
        ];
        Surface { digest, complete, methods, withheld, instructions, offers, offer_marks }
    }
}

impl Surface {
    /// Asks an instance that has the binding's config and none of its grants.
    pub async fn ask(loaded: &Arc<Loaded>, settings: &Arc<Settings>) -> Result<Self, String> {
        // Each instance takes several memory maps, and a system allows only so many.
        static PLACES: Semaphore = Semaphore::const_new(1024);
        let place = PLACES.acquire().await;
        let boundary = Boundary::sealed(settings.profile.clone(), settings.limits);
        let instance = Instance::new(&loaded.code, &boundary).await;
        let mut instance = instance.map_err(|fault| fault.to_string())?;
        let (terms, conduct) = (&Terms::default(), &mut Conduct::default());
        let declaration =
            Declaration::read(&mut instance, &loaded.identity, terms, conduct, false).await?;
        drop((instance, place));
        let (loaded, settings) = (loaded.clone(), settings.clone());
        Ok(task::blocking(move || declaration.check(&loaded.identity, &settings)).await)
    }

    pub fn method(&self, name: &str) -> Option<&Arc<Method>> {
        self.methods.iter().find(|method| method.name == name)
    }

    /// The one with the name of this, which is nearly always this.
    pub fn successor_of(&self, method: &Method) -> Option<&Arc<Method>> {
        self.methods
            .get(method.place)
            .filter(|it| it.name == method.name)
            .or_else(|| self.method(&method.name))
    }

    pub fn tools(&self) -> impl Iterator<Item = (&Arc<Method>, &rmcp::model::Tool)> {
        self.methods.iter().filter_map(|method| Some((method, method.tool.as_ref()?)))
    }
}
