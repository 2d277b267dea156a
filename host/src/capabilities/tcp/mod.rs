//! Outbound TCP. A guest connects to an address that it was granted, or to one that the host
//! itself resolved from a granted name. It cannot listen, and has no UDP.

mod grant;
mod lookup;

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use parking_lot::Mutex;
use url::Host;
use wasmtime_wasi::WasiCtxBuilder;
use wasmtime_wasi::sockets::SocketAddrUse;

pub use self::grant::Grant;
pub use self::lookup::link;
use super::{Call, hosts};

/// A guest with a wildcard can resolve names without end; it can always resolve one again.
const RESOLVED_KEPT: usize = 4096;

/// One instance's way out.
#[derive(Clone)]
pub struct Gate {
    call: Arc<Call>,
    resolved: Arc<Mutex<HashMap<SocketAddr, usize>>>,
}

impl Gate {
    pub fn new(call: Arc<Call>) -> Self {
        Self { call, resolved: Arc::default() }
    }

    pub fn guard(&self, wasi: &mut WasiCtxBuilder) {
        let gate = self.clone();
        // Names are filtered before they reach wasmtime's lookup, which is all or nothing.
        wasi.allow_tcp(true).allow_udp(false).allow_ip_name_lookup(true);
        wasi.socket_addr_check(move |address, purpose| {
            Box::pin(std::future::ready(gate.admits(address, purpose)))
        });
    }

    /// Those that no reload has removed, each with its index.
    fn grants(&self) -> impl Iterator<Item = (usize, &Grant)> {
        let tenant = &self.call.tenant;
        tenant
            .grants
            .tcp
            .iter()
            .enumerate()
            .filter(|(_, it)| tenant.still(|later| later.tcp.contains(it)))
    }

    fn admits(&self, address: SocketAddr, purpose: SocketAddrUse) -> bool {
        match purpose {
            SocketAddrUse::TcpConnect => self.may_connect(address),
            // Connecting binds to any address and port first.
            SocketAddrUse::TcpBind if address.ip().is_unspecified() && address.port() == 0 => true,
            _ => {
                self.call.deny("listening for connections", "", "no grant allows that");
                false
            }
        }
    }

    fn may_connect(&self, address: SocketAddr) -> bool {
        let address = SocketAddr::new(address.ip().to_canonical(), address.port());
        self.call.conduct(|it| it.used_network = true);
        let host = hosts::from_address(address.ip());
        let names_it = |it: &Grant| it.port == address.port() && it.host.reach(&host).is_some();
        let resolved_by = self.resolved.lock().get(&address).copied();
        let grant = self.grants().find(|(index, it)| names_it(it) || Some(*index) == resolved_by);
        match grant {
            Some((index, _)) => self.call.hold(|held| &mut held.tcp, index),
            None => self.deny(&format!("a TCP connection to {address}"), &address.to_string()),
        }
        grant.is_some()
    }

    fn may_look_up(&self, name: &Host) -> bool {
        let allowed = self.grants().any(|(_, grant)| grant.host.reach(name).is_some());
        if !allowed {
            self.deny(&format!("a lookup of the name {name}"), &format!("{name}:PORT"));
        }
        allowed
    }

    /// Opens an address that a granted name resolved to, on each port that reaches it.
    fn open(&self, name: &Host, address: IpAddr) -> bool {
        let reaches = |(_, grant): &(usize, &Grant)| {
            grant.host.reach(name).is_some_and(|it| it.allows(address))
        };
        let ports: Vec<_> =
            self.grants().filter(reaches).map(|(index, it)| (it.port, index)).collect();
        if ports.is_empty() {
            let action = format!("{name}, whose address is not public, as a wildcard requires");
            self.deny(&action, &format!("{name}:PORT"));
            return false;
        }
        let mut resolved = self.resolved.lock();
        if resolved.len() >= RESOLVED_KEPT {
            resolved.clear();
        }
        resolved
            .extend(ports.into_iter().map(|(port, index)| (SocketAddr::new(address, port), index)));
        true
    }

    fn deny(&self, action: &str, wanted: &str) {
        self.call.deny(
            action,
            "",
            self.call.line_allowing("", "tcp", self.grants().map(|it| it.1), wanted),
        );
    }
}
