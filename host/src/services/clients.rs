//! Who may use what: the operator everything, and a named client its own list of methods.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::RwLock;

use super::method::Method;
use crate::capabilities::{Caller, MethodGrants};
use crate::config::{self, Item};

pub const OPERATOR: &str = "operator";
/// Whoever started this process, and so has the operator's rights anyway.
pub const STDIO: &str = "stdio";
/// No config can give a client this name, so it may call nothing.
#[cfg(feature = "http")]
pub const PUBLIC: &str = "(public)";

#[derive(Clone)]
pub struct Client {
    pub methods: Arc<MethodGrants>,
    pub line: usize,
}

pub type ClientTable = Arc<BTreeMap<String, Client>>;

pub fn read(table: &Item<'_>) -> Option<ClientTable> {
    let mut seen = std::collections::HashSet::from([OPERATOR.to_owned(), STDIO.to_owned()]);
    let clients = table.entries(|name, item| {
        if !config::is_name(name) {
            return item.reject(config::NAME_RULE);
        }
        // Names name files, and some filesystems ignore letter case.
        if !seen.insert(name.to_lowercase()) {
            return item.reject("this name is taken, letter case aside; choose another");
        }
        let methods = item.table(|it| it.required("methods", r#"["Notes.*"]"#, MethodGrants::read));
        Some((name.to_owned(), Client { methods: Arc::new(methods??), line: item.line() }))
    });
    Some(Arc::new(clients?.into_iter().collect()))
}

/// The running config's clients. Looked up for each call, so that an edit counts at once.
#[derive(Default)]
pub struct Clients(RwLock<ClientTable>);

impl Clients {
    pub fn set(&self, table: ClientTable) {
        *self.0.write() = table;
    }

    pub fn has(&self, client: &str) -> bool {
        client == OPERATOR || self.0.read().contains_key(client)
    }

    pub fn access(&self, caller: &Caller) -> Access {
        match caller.client.as_str() {
            _ if let Some(methods) = &caller.services => Access::Service(methods.clone()),
            OPERATOR | STDIO => Access::Operator,
            name => Access::Named(
                self.0.read().get(name).map(|it| it.methods.clone()).unwrap_or_default(),
            ),
        }
    }
}

#[derive(Clone)]
pub enum Access {
    Operator,
    Named(Arc<MethodGrants>),
    Service(Arc<MethodGrants>),
}

impl Access {
    fn check(&self, is_granted: impl FnOnce(&MethodGrants) -> bool) -> bool {
        match self {
            Self::Operator => true,
            Self::Named(methods) | Self::Service(methods) => is_granted(methods),
        }
    }

    pub fn is_operator(&self) -> bool {
        self.check(|_| false)
    }

    pub fn sees(&self, binding: &str) -> bool {
        self.check(|it| it.has_some_of(binding))
    }

    /// What resources, prompts, events and pages need, since they are not any one method's.
    pub fn has_all_of(&self, binding: &str) -> bool {
        self.check(|it| it.has_all_of(binding))
    }

    pub fn may_call(&self, binding: &str, method: &Method) -> bool {
        self.check(|it| method.tool.is_some() && it.has(binding, &method.name))
            || matches!(self, Self::Service(it) if it.names(binding, &method.name))
    }
}
