//! A binding's service, once discovered: what it offers, and the slots that its instances live in.

mod alarm;
mod instances;
mod refresh;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Weak};

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::time::Instant;

pub use self::alarm::Alarm;
use super::binding::Binding;

use super::commons::Commons;
use super::component::Loaded;
use super::identity::{Identity, Lifetime};
use super::memo::Memo;
use super::settings::Settings;
use super::slot::{Initialization, Slot};
use super::standing::Standing;
use super::surface::Surface;
use crate::capabilities::{Boundary, Caller, Conduct, TIMERS, Tenant};

pub struct Service {
    pub settings: Arc<Settings>,
    pub tenant: Arc<Tenant>,
    pub commons: Arc<Commons>,
    pub standing: Arc<Standing>,
    pub loaded: Arc<Loaded>,
    pub lifetime: Lifetime,
    pub auto_initialize: bool,
    /// How many instances a slot may have.
    pub concurrency: usize,
    pub published: Instant,

    memo: Memo,
    surface: Mutex<Arc<Surface>>,
    slots: Mutex<Slots>,
    stopping: tokio::sync::Mutex<()>,
    last_error: Mutex<Option<String>>,
    /// What the guest last warned of in `initialize` and in `methods`.
    warnings: Mutex<BTreeMap<&'static str, Vec<String>>>,
}

#[derive(Default)]
struct Slots {
    /// By session, or under `None` the one that all sessions share.
    open: HashMap<Option<u64>, Arc<Slot>>,
    stopped: bool,
}

impl Service {
    /// Offers the service's tools. It makes no instance.
    pub fn new(binding: &Binding, loaded: Arc<Loaded>, surface: Surface, memo: Memo) -> Arc<Self> {
        let Binding { settings, tenant, commons, standing, .. } = binding;
        let (identity, surface) = (&loaded.identity, Arc::new(surface));
        let service = Arc::new(Self {
            lifetime: settings.lifetime.unwrap_or(identity.lifetime),
            auto_initialize: settings.auto_initialize.unwrap_or(identity.auto_initialize),
            concurrency: if identity.stateless { settings.concurrency } else { 1 },
            published: Instant::now(),
            settings: settings.clone(),
            tenant: tenant.clone(),
            commons: commons.clone(),
            standing: standing.clone(),
            loaded,
            warnings: Mutex::default(),
            memo,
            surface: Mutex::new(surface.clone()),
            slots: Mutex::default(),
            stopping: Default::default(),
            last_error: Mutex::default(),
        });
        standing.offer(&commons.catalog, &service, surface);
        service
    }

    pub fn identity(&self) -> &Identity {
        &self.loaded.identity
    }

    /// `McpService#GitHub.ToPing`
    pub fn address(&self, method: &str) -> String {
        format!("{}#{}.{method}", self.identity().name, self.settings.name())
    }

    pub fn surface(&self) -> Arc<Surface> {
        self.surface.lock().clone()
    }

    /// Whether start-up initializes it. One with no tools yet can never have a first use, so it
    /// is initialized once regardless, to learn them.
    pub fn starts_eagerly(&self) -> bool {
        let surface = self.surface();
        self.auto_initialize || (!surface.complete && surface.methods.is_empty())
    }

    /// The last crash, limit or failure to list methods.
    pub fn last_error(&self) -> Option<String> {
        self.last_error.lock().clone()
    }

    pub fn note_error(&self, mut error: String) {
        self.tenant.redact(&mut error);
        let mut last = self.last_error.lock();
        if last.as_ref() != Some(&error) {
            log::warn!("[{}] {error}", self.settings.name());
        }
        *last = Some(error);
        self.announce();
    }

    fn announce(&self) {
        self.commons.events().changed(self.settings.name());
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut all: Vec<_> = self.warnings.lock().values().flatten().cloned().collect();
        all.sort();
        all.dedup();
        all
    }

    fn note_warnings(&self, stage: &'static str, conduct: &Conduct) {
        self.warnings.lock().insert(stage, conduct.warnings.clone());
    }

    fn slot_key(&self, caller: &Caller) -> Option<u64> {
        (self.lifetime == Lifetime::Session || self.wakes_apart(caller)).then_some(caller.id)
    }

    /// Whether this is a wake-up that has an instance of its own, within the shared boundary.
    fn wakes_apart(&self, caller: &Caller) -> bool {
        self.identity().stateless && self.lifetime != Lifetime::Session && caller.client == TIMERS
    }

    fn first_state(&self) -> Initialization {
        if self.auto_initialize { Initialization::Pending } else { Initialization::Skipped }
    }

    /// The session's slot, made if need be. `None` once the session or the service has ended.
    pub fn slot(self: &Arc<Self>, caller: &Arc<Caller>) -> Option<Arc<Slot>> {
        let mut slots = self.slots.lock();
        if slots.stopped || caller.has_left() || self.standing.retired.is_cancelled() {
            return None;
        }
        if !self.wakes_apart(caller) {
            let key = self.slot_key(caller);
            return Some(
                slots.open.entry(key).or_insert_with(|| self.new_slot(caller, key)).clone(),
            );
        }
        let shared =
            slots.open.entry(None).or_insert_with(|| self.new_slot(caller, None)).boundary.clone();
        let retired = self.standing.retired.clone();
        let own =
            || Arc::new(Slot::new(shared, caller.clone(), 1, self.first_state(), retired, false));
        Some(slots.open.entry(Some(caller.id)).or_insert_with(own).clone())
    }

    fn new_slot(self: &Arc<Self>, caller: &Arc<Caller>, owner: Option<u64>) -> Arc<Slot> {
        Arc::new_cyclic(|slot| {
            let (service, slot, opener) = (Arc::downgrade(self), Weak::clone(slot), caller.clone());
            let on_lists_changed = move || {
                if let Some((service, slot)) = service.upgrade().zip(slot.upgrade()) {
                    service.refresh_soon(&slot, &opener);
                }
            };
            let boundary = Boundary::new(self.tenant.clone(), owner, Arc::new(on_lists_changed));
            let (state, retired) = (self.first_state(), self.standing.retired.clone());
            Slot::new(boundary, caller.clone(), self.concurrency, state, retired, owner.is_none())
        })
    }

    /// A session's initialization state and the error that goes with it.
    pub fn initialization(&self, caller: &Arc<Caller>) -> (Initialization, Option<String>) {
        match self.slots.lock().open.get(&self.slot_key(caller)) {
            Some(slot) => (slot.initialization(), slot.failure().map(|error| error.to_string())),
            None => (self.first_state(), None),
        }
    }

    pub fn is_initialized(&self, caller: &Arc<Caller>) -> bool {
        self.initialization(caller).0 == Initialization::Completed
    }

    /// Whether it has one instance that every caller relies on.
    pub fn has_shared_state(&self) -> bool {
        self.keeps_state() && self.lifetime == Lifetime::Shared
    }

    fn open_slots(&self) -> Vec<Arc<Slot>> {
        self.slots.lock().open.values().cloned().collect()
    }

    /// For one that is retired, and so starts no more.
    pub async fn finish_calls(&self) {
        join_all(self.open_slots().iter().map(|slot| slot.until_idle())).await;
    }

    pub fn close_revoked(&self) {
        for slot in self.open_slots() {
            tokio::spawn(async move { slot.boundary.close_revoked().await });
        }
    }

    pub async fn end_session(&self, caller: &Arc<Caller>) {
        let slot = self.slots.lock().open.remove(&Some(caller.id));
        if let Some(slot) = slot {
            self.close(slot).await;
        }
    }

    /// It returns once the service has stopped, even if another began that.
    pub async fn stop(&self) {
        let _alone = self.stopping.lock().await;
        let slots =
            std::mem::replace(&mut *self.slots.lock(), Slots { stopped: true, ..Slots::default() });
        join_all(slots.open.into_values().map(|slot| self.close(slot))).await;
    }
}
