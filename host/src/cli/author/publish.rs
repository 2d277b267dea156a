//! `paddock publish`.

use std::path::Path;

use anyhow::{Result, anyhow, bail};

use crate::cli::inspect::Looker;
use crate::cli::{Usage, print, progress, remark};
use crate::registry::{self, Artifact, Reference};
use crate::sandbox::Source;

pub async fn run(looker: &Looker, typed: &str, component: &Path) -> Result<()> {
    let reference: Reference = typed.parse().map_err(Usage)?;
    if typed.contains('@') {
        bail!(Usage("publish under a tag; the digest comes from what is published".into()));
    }
    if !component.exists() {
        bail!("there is no {}; run `paddock build`, or give --component", component.display());
    }
    let it = looker.inspect(&Source::File(std::path::absolute(component)?)).await?;
    it.sound().map_err(|reason| anyhow!(reason))?;

    let artifact = Artifact {
        wasm: it.wasm.clone(),
        imports: &it.imports,
        exports: &it.exports,
        annotations: &[
            ("title", &it.name),
            ("version", &it.version),
            ("description", &it.description),
        ],
    };
    let bar = progress::bar(&format!("Uploading {reference}"), Some(it.size as u64));
    // Logging in comes before the first byte, and can be slow.
    bar.tick();
    let pushed = registry::push(&reference, artifact, |bytes| bar.set_position(bytes)).await;
    drop(bar);
    let manifest = pushed.map_err(|reason| anyhow!("cannot publish {reference}: {reason}"))?;
    remark(format!("Published {} ({}). To use it: paddock add {reference}", it.name, it.digest));
    print(format!("{reference}@sha256:{manifest}"))
}
