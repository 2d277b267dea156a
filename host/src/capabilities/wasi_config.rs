//! `wasi:config`: the top-level keys of a binding's config. It has only text, so other values are JSON.

use serde_json::Value;
use wasmtime::StoreContextMut;
use wasmtime::component::{ComponentType, Linker, Lower};
use wasmtime_wasi_config::WasiConfig;

use super::{Capabilities, Profile};

pub fn link<T: AsMut<Capabilities> + 'static>(linker: &mut Linker<T>) -> wasmtime::Result<()> {
    wasmtime_wasi_config::add_to_linker(linker, |it| {
        let profile = &it.as_mut().call.tenant.profile;
        WasiConfig::new(profile.variables.get_or_init(|| variables(profile).collect()))
    })?;
    link_draft(linker)
}

fn variables(profile: &Profile) -> impl Iterator<Item = (String, String)> {
    profile.config.iter().map(|(key, value)| (key.clone(), as_text(value)))
}

/// A pre-release matches only itself, and most components were built against the one before
/// wasmtime's. The two are the same.
fn link_draft<T: AsMut<Capabilities> + 'static>(linker: &mut Linker<T>) -> wasmtime::Result<()> {
    #[derive(ComponentType, Lower)]
    #[component(variant)]
    #[expect(dead_code, reason = "reading never fails")]
    enum Failure {
        #[component(name = "upstream")]
        Upstream(String),
        #[component(name = "io")]
        Io(String),
    }

    let mut draft = linker.instance("wasi:config/store@0.2.0-draft")?;
    draft.func_wrap("get", |mut store: StoreContextMut<T>, (key,): (String,)| {
        let config = &store.data_mut().as_mut().call.tenant.profile.config;
        Ok((Ok::<_, Failure>(config.get(&key).map(as_text)),))
    })?;
    draft.func_wrap("get-all", |mut store: StoreContextMut<T>, (): ()| {
        let all: Vec<_> = variables(&store.data_mut().as_mut().call.tenant.profile).collect();
        Ok((Ok::<_, Failure>(all),))
    })
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
