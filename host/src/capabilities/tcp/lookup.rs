//! `wasi:sockets/ip-name-lookup`, with the gate on both sides of wasmtime's own.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::Host;
use wasmtime::component::{HasData, Linker, Resource, ResourceTable};
use wasmtime_wasi::WasiCtx;
use wasmtime_wasi::p2::bindings::sockets::ip_name_lookup::{
    self, HostResolveAddressStream, ResolveAddressStream,
};
use wasmtime_wasi::p2::bindings::sockets::network::{self, ErrorCode, IpAddress, Network};
use wasmtime_wasi::p2::{DynPollable, SocketError};
use wasmtime_wasi::sockets::WasiSocketsCtxView;

use super::Gate;

pub struct NameLookup<'a> {
    gate: &'a Gate,
    inner: WasiSocketsCtxView<'a>,
}

struct HasNameLookup;

impl HasData for HasNameLookup {
    type Data<'a> = NameLookup<'a>;
}

pub fn link<T: 'static>(
    linker: &mut Linker<T>,
    view: fn(&mut T) -> NameLookup<'_>,
) -> wasmtime::Result<()> {
    ip_name_lookup::add_to_linker::<T, HasNameLookup>(linker, view)
}

impl Gate {
    pub fn name_lookup<'a>(
        &'a self,
        wasi: &'a mut WasiCtx,
        table: &'a mut ResourceTable,
    ) -> NameLookup<'a> {
        NameLookup { gate: self, inner: WasiSocketsCtxView { ctx: wasi.sockets(), table } }
    }
}

/// What the guest's handle really points to: wasmtime's stream, and the name that it is for.
struct Lookup {
    /// `None` for a literal address, which asks no server and opens nothing.
    name: Option<Host>,
    stream: u32,
}

impl NameLookup<'_> {
    fn find(
        &self,
        handle: &Resource<ResolveAddressStream>,
    ) -> Result<(Option<Host>, Resource<ResolveAddressStream>), SocketError> {
        let lookup = self.inner.table.get(&Resource::<Lookup>::new_borrow(handle.rep()))?;
        Ok((lookup.name.clone(), Resource::new_borrow(lookup.stream)))
    }
}

impl ip_name_lookup::Host for NameLookup<'_> {
    fn resolve_addresses(
        &mut self,
        network: Resource<Network>,
        typed: String,
    ) -> Result<Resource<ResolveAddressStream>, SocketError> {
        let name = Host::parse(&typed).ok().filter(|host| matches!(host, Host::Domain(_)));
        if name.as_ref().is_some_and(|name| !self.gate.may_look_up(name)) {
            return Err(ErrorCode::AccessDenied.into());
        }
        let stream = self.inner.resolve_addresses(network, typed)?.rep();
        Ok(Resource::new_own(self.inner.table.push(Lookup { name, stream })?.rep()))
    }
}

impl HostResolveAddressStream for NameLookup<'_> {
    fn resolve_next_address(
        &mut self,
        handle: Resource<ResolveAddressStream>,
    ) -> Result<Option<IpAddress>, SocketError> {
        loop {
            let (name, stream) = self.find(&handle)?;
            match (self.inner.resolve_next_address(stream)?, name) {
                (Some(address), Some(name)) if !self.gate.open(&name, to_std(address)) => {}
                (next, _) => return Ok(next),
            }
        }
    }

    fn subscribe(
        &mut self,
        handle: Resource<ResolveAddressStream>,
    ) -> wasmtime::Result<Resource<DynPollable>> {
        let (_, stream) = self.find(&handle)?;
        self.inner.subscribe(stream)
    }

    fn drop(&mut self, handle: Resource<ResolveAddressStream>) -> wasmtime::Result<()> {
        let lookup = self.inner.table.delete(Resource::<Lookup>::new_own(handle.rep()))?;
        HostResolveAddressStream::drop(&mut self.inner, Resource::new_own(lookup.stream))
    }
}

impl network::Host for NameLookup<'_> {
    fn convert_error_code(&mut self, error: SocketError) -> wasmtime::Result<ErrorCode> {
        self.inner.convert_error_code(error)
    }

    fn network_error_code(
        &mut self,
        error: Resource<wasmtime::Error>,
    ) -> wasmtime::Result<Option<ErrorCode>> {
        self.inner.network_error_code(error)
    }
}

impl network::HostNetwork for NameLookup<'_> {
    fn drop(&mut self, network: Resource<Network>) -> wasmtime::Result<()> {
        network::HostNetwork::drop(&mut self.inner, network)
    }
}

fn to_std(address: IpAddress) -> IpAddr {
    match address {
        IpAddress::Ipv4(octets) => Ipv4Addr::from(<[u8; 4]>::from(octets)).into(),
        IpAddress::Ipv6(segments) => Ipv6Addr::from(<[u16; 8]>::from(segments)).into(),
    }
}
