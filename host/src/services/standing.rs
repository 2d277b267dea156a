//! A binding's place in its host: on trial, in use, or making way for another after a reload.

use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::binding::Binding;
use super::catalog::Catalog;
use super::service::Service;
use super::surface::Surface;

#[derive(Default)]
pub struct Standing {
    listing: Mutex<Listing>,
    /// From now on it starts no call.
    pub retired: CancellationToken,
    /// Takes the calls that were waiting for it. `None` if it was removed.
    pub successor: OnceLock<Arc<Binding>>,
    /// Its state has ended, so that a successor may begin its own.
    pub finished: CancellationToken,
    /// The `finished` of the binding that it replaced.
    pub predecessor: OnceLock<CancellationToken>,
}

#[derive(Default)]
struct Listing {
    is_in_use: bool,
    offer: Option<(Weak<Service>, Arc<Surface>)>,
}

impl Standing {
    /// Its tools are in the catalog only while it is in use.
    pub fn set_in_use(&self, catalog: &Catalog, is_in_use: bool) {
        self.change(catalog, |listing| listing.is_in_use = is_in_use);
    }

    pub fn offer(&self, catalog: &Catalog, service: &Arc<Service>, surface: Arc<Surface>) {
        self.change(catalog, |listing| listing.offer = Some((Arc::downgrade(service), surface)));
    }

    fn change(&self, catalog: &Catalog, change: impl FnOnce(&mut Listing)) {
        let listing = &mut *self.listing.lock();
        let listed =
            |it: &Listing| it.offer.as_ref().filter(|_| it.is_in_use).map(|it| it.1.clone());
        let before = listed(listing);
        change(listing);
        if let Some((service, _)) = &listing.offer {
            catalog.replace(service, before.as_deref(), listed(listing).as_deref());
        }
    }

    pub async fn wait_for_predecessor(&self) {
        if let Some(finished) = self.predecessor.get() {
            finished.cancelled().await;
        }
    }
}
