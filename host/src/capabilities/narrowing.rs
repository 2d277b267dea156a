//! Takes grants away from instances that are still finishing their calls after a reload.
//!
//! Each new use is checked against the later grants too. What an instance already holds, such as an
//! open folder or a socket, cannot be taken back, so that instance is ended.

use std::sync::Arc;

use super::{Call, Grants, Root, Tenant};

/// The grants through which an instance may hold something, by index.
#[derive(Default)]
pub struct Held {
    pub roots: Vec<usize>,
    pub http: Vec<usize>,
    pub tcp: Vec<usize>,
}

impl Grants {
    /// Whether `other` surely grants nothing that this does not.
    pub fn covers(&self, other: &Self) -> bool {
        // Listed in full, so that a new kind of grant cannot be forgotten here.
        let Self {
            fs,
            env,
            http,
            tcp,
            mcp,
            secrets,
            secret_store,
            directory,
            process,
            services,
            public,
            interfaces,
        } = other;
        fs.iter().all(|root| self.has_root(root))
            && env.iter().all(|it| self.env.contains(it))
            && http.iter().all(|it| self.has_http(it))
            && tcp.iter().all(|it| self.tcp.contains(it))
            && mcp.iter().all(|other| self.mcp.iter().any(|it| it.covers(other)))
            && secrets.iter().all(|it| self.has_secret(it))
            && self.secret_store >= *secret_store
            && self.directory >= *directory
            && process
                .as_ref()
                .is_none_or(|other| self.process.as_ref().is_some_and(|it| it.covers(other)))
            && self.services.covers_as_written(services)
            && public.iter().all(|it| self.has_public(it))
            && interfaces.iter().all(|it| self.interfaces.contains(it))
    }

    pub(super) fn has_root(&self, root: &Root) -> bool {
        self.fs
            .iter()
            .any(|it| it.host == root.host && it.guest == root.guest && it.write >= root.write)
    }

    fn has_http(&self, grant: &super::http::Grant) -> bool {
        self.http.iter().any(|it| it.includes(grant))
    }

    pub(super) fn has_secret(&self, secret: &super::secrets::Grant) -> bool {
        self.secrets.iter().any(|it| it.name == secret.name && it.digest == secret.digest)
    }
}

impl Tenant {
    /// From now on it has only what these grant too.
    pub fn narrow(&self, later: &Arc<Grants>) {
        self.later.write().push(later.clone());
        self.narrowed.notify_waiters();
    }

    /// Whether every reload since has left this granted.
    pub(super) fn still(&self, is_granted: impl Fn(&Grants) -> bool) -> bool {
        self.later.read().iter().all(|grants| is_granted(grants))
    }
}

impl Call {
    /// Whether the instance holds something that is no longer granted.
    pub fn overstays(&self) -> bool {
        let (Held { roots, http, tcp }, own) = (&*self.held.lock(), &self.tenant.grants);
        !self.tenant.still(|later| {
            roots.iter().all(|index| later.has_root(&own.fs[*index]))
                && http.iter().all(|index| later.has_http(&own.http[*index]))
                && tcp.iter().all(|index| later.tcp.contains(&own.tcp[*index]))
                // The host cannot see into an interface of an embedding program.
                && own.interfaces.iter().all(|it| later.interfaces.contains(it))
        })
    }

    pub async fn until_it_overstays(&self) {
        loop {
            let narrowed = self.tenant.narrowed.notified();
            if self.overstays() {
                return;
            }
            narrowed.await;
        }
    }

    pub(super) fn hold(&self, list: fn(&mut Held) -> &mut Vec<usize>, index: usize) {
        let held = &mut *self.held.lock();
        if !list(held).contains(&index) {
            list(held).push(index);
        }
    }
}
