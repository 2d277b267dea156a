//! Finds what must be built or installed before the tests run.

use std::path::{Path, PathBuf};

/// The repository's root.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate is in the checkout")
}

/// Such as `target/debug`.
pub fn profile_folder() -> PathBuf {
    let executable = std::env::current_exe().expect("the running program has a path");
    let folder = executable.parent().expect("a program is in a folder");
    folder.ancestors().find(|it| !it.ends_with("deps")).unwrap_or(folder).to_owned()
}

/// `PADDOCK_BIN`, or else the `paddock` of this profile.
pub fn binary() -> PathBuf {
    let named = std::env::var_os("PADDOCK_BIN").map(PathBuf::from);
    required(named.unwrap_or_else(|| profile_folder().join("paddock")))
}

/// A test guest or an example, by its crate's name.
pub fn guest(name: &str) -> PathBuf {
    required(checkout().join(format!("guests/target/wasm32-wasip2/release/{name}.wasm")))
}

/// A built-in, as `component` names it. With `PADDOCK_FRESH_BUILTINS` set it is the one that
/// `make guests` built, so that a change to it can be tried without building the host.
pub fn builtin(name: &str) -> String {
    match std::env::var_os("PADDOCK_FRESH_BUILTINS") {
        Some(_) => guest(name).display().to_string(),
        None => format!("builtin:{name}"),
    }
}

/// A script or folder in `tests/node`.
pub fn node(path: &str) -> PathBuf {
    required(checkout().join("tests/node").join(path))
}

/// The script of a reference MCP server: `filesystem` or `everything`.
pub fn reference_server(name: &str) -> PathBuf {
    node(&format!("node_modules/@modelcontextprotocol/server-{name}/dist/index.js"))
}

/// A program of the virtualenv in `tests/python`, which may be a link out of it.
pub fn python_tool(name: &str) -> PathBuf {
    let path = checkout().join("tests/python/.venv/bin").join(name);
    required(path.clone());
    path
}

/// `docker-registry` or `skopeo`: the one that was fetched, or else the machine's own.
pub fn registry_tool(name: &str) -> PathBuf {
    let fetched = checkout().join(".tools/registry/bin").join(name);
    if fetched.exists() { fetched } else { name.into() }
}

/// The sampler, as `scripts/samplers` built it in a language.
pub fn sampler(language: &str) -> PathBuf {
    required(profile_folder().join(format!("samplers/{language}/build/service.wasm")))
}

fn required(path: PathBuf) -> PathBuf {
    path.canonicalize()
        .unwrap_or_else(|_| panic!("{} is missing; `make test` provides it", path.display()))
}
