//! `paddock add`: binds a component, with only the grants that the user agrees to.

mod answers;
mod args;
mod binding;

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use heck::ToUpperCamelCase;

pub use self::args::Flags;
use self::binding::NewBinding;
use super::draft::{Draft, refusal};
use super::inspect::{self, Looker};
use super::{Usage, block_on, print, prompt, remark};
use crate::registry::{Lock, Reference};
use crate::sandbox::Source;
use crate::services::inspection::Inspection;
use crate::{Config, Home, SecretStore, config, printable};

pub fn run(flags: &Flags, named: Option<&Path>, home: &Home) -> Result<()> {
    let draft = Draft::open(named, home)?;
    let (lock, store) = (Lock::beside(draft.config.path()), draft.config.secrets(home));
    let (source, service) = block_on(async {
        let source = source(&flags.component, &draft.config, &lock).await?;
        let mut looker = Looker::new(home)?;
        looker.limits = draft.config.limits.bindings;
        let service = looker.inspect(&source).await?;
        Ok((source, service))
    })?;
    remark(inspect::describe(service.sound().map_err(|reason| anyhow!(reason))?));

    let mut binding = NewBinding::new(name(flags, &source, &service, &draft)?, draft.config.path());
    let component = match &source {
        Source::File(path) => binding.path(path)?,
        other => other.to_string(),
    };
    binding.set(&["component"], component)?;
    answers::from_flags(&mut binding, flags, &service)?;
    answers::for_the_rest(&mut binding, flags, &service)?;
    let secrets = name_secrets(&mut binding, &draft, &store)?;

    let tables = binding.toml();
    let config = draft.with(&tables).map_err(refusal)?;
    let trial = config.pinning(&binding.name, &source);
    // Nothing is initialized, so there is nothing to stop, and Ctrl-C still ends the next question.
    let warnings = block_on(async {
        let host = super::new_host(&trial, home)?;
        let warnings = host.try_binding(&binding.name).await;
        warnings.map_err(|reason| anyhow!("nothing was changed: {reason}"))
    })?;
    let mut values = Vec::new();
    for name in secrets.iter().filter(|_| prompt::is_possible() && !flags.yes) {
        let value = prompt::secret(&format!("The value of the secret {name} [set it later]:"))?;
        values.extend(value.map(|value| (name, value)));
    }

    let pin = source.reference().map(|it| (it.clone(), service.hex_digest().to_owned()));
    let config = save(&draft, &tables, &lock, pin)?;
    draft.keep_trust(&config, home)?;
    print(printable(tables.trim()))?;
    remark(format!("Added {} to {}.", binding.name, config.path().display()));
    values.into_iter().try_for_each(|(name, value)| store.add(name, &value))?;

    let roots = config.binding(&binding.name).into_iter().flat_map(|it| it.grants.roots());
    roots.filter(|root| root.write).for_each(|root| drop(std::fs::create_dir_all(&root.host)));
    warnings().iter().for_each(|warning| remark(format!("warning: {warning}")));
    Ok(())
}

/// A reference that the config already uses keeps its pin, whatever its tag says now.
async fn source(typed: &str, config: &Config, lock: &Lock) -> Result<Source> {
    if let Ok(reference) = typed.parse::<Reference>()
        && let Some(digest) = lock.read().map_err(|it| anyhow!(it))?.remove(&reference)
        && config.bindings.iter().any(|it| it.source.reference() == Some(&reference))
    {
        return Ok(inspect::pinned(&reference, digest));
    }
    inspect::source(typed).await
}

fn name(flags: &Flags, source: &Source, service: &Inspection, draft: &Draft) -> Result<String> {
    let stem = match source {
        Source::File(path) if service.plain => {
            path.file_stem().unwrap_or_default().to_string_lossy().to_upper_camel_case()
        }
        Source::Registry(it) if service.plain => it.0.stem().to_upper_camel_case(),
        _ => service.name.strip_suffix("Service").unwrap_or(&service.name).to_owned(),
    };
    let name = match &flags.name {
        Some(name) => name.clone(),
        None if prompt::is_possible() && !flags.yes => {
            prompt::line(&format!("\nName the binding: [{stem}]"))?.unwrap_or(stem)
        }
        None => stem,
    };
    if !config::is_name(&name) {
        bail!(Usage(format!("`{name}` cannot name a binding: {}; give --name", config::NAME_RULE)));
    }
    if draft.config.bindings.iter().any(|it| it.name().eq_ignore_ascii_case(&name)) {
        bail!(Usage(format!("there already is a binding {name}; give another --name")));
    }
    Ok(name)
}

/// Gives each secret a place in the store that nothing else has, so that a service cannot get
/// another's by asking for its name.
fn name_secrets(
    binding: &mut NewBinding,
    draft: &Draft,
    store: &SecretStore,
) -> Result<Vec<String>> {
    let (mut taken, mut names) = (store.names()?, Vec::new());
    for secret in binding.sourceless_secrets() {
        let mut stem = format!("{}_{secret}", binding.name).to_uppercase().replace('-', "_");
        stem.truncate(stem.floor_char_boundary(58));
        let is_free = |name: &String| {
            !draft.mentions(name) && !taken.iter().any(|it| it.eq_ignore_ascii_case(name))
        };
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let name = std::iter::once(stem.clone()).chain(numbered).find(is_free).unwrap_or_default();
        binding.set(&["secrets", &secret, "store"], &name)?;
        taken.push(name.clone());
        names.push(name);
    }
    Ok(names)
}

/// The pin goes first, so that no host ever sees the binding without it.
fn save(
    draft: &Draft,
    tables: &str,
    lock: &Lock,
    pin: Option<(Reference, String)>,
) -> Result<Config> {
    if let Some((reference, digest)) = pin {
        draft.check_unchanged()?;
        lock.change(|pins| _ = pins.insert(reference, digest)).map_err(|it| anyhow!(it))?;
    }
    draft.write(tables)
}
