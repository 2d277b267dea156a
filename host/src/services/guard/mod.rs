//! Refuses the roots through which a guest or a program could take over the host or its secrets.

mod trail;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::trail::Trail;
use super::settings::{Config, Settings};
use crate::home::Home;

const OWN_FILES_FIX: &str = "grant a folder that does not hold it, or move it with PADDOCK_HOME";

/// Something that no binding may change, or even read.
struct Asset {
    /// What it is, and where.
    name: String,
    fix: &'static str,
}

/// Paths that lead to, or into, an asset.
#[derive(Default)]
struct Assets {
    reached_through: HashMap<PathBuf, Arc<Asset>>,
    at: HashMap<PathBuf, Arc<Asset>>,
}

impl Assets {
    fn add(&mut self, asset: &Arc<Asset>, end: &Path, folders: impl IntoIterator<Item = PathBuf>) {
        self.at.entry(end.to_owned()).or_insert_with(|| asset.clone());
        for folder in folders {
            self.reached_through.entry(folder).or_insert_with(|| asset.clone());
        }
    }

    fn fix(&self, asset: &Asset, root: &Path) -> &'static str {
        let is_inside = !self.reached_through.contains_key(root) && asset.fix != OWN_FILES_FIX;
        if is_inside {
            "the root is part of that, so keep the data in a folder outside it"
        } else {
            asset.fix
        }
    }

    fn exposed_by(&self, root: &Path) -> Option<&Arc<Asset>> {
        self.reached_through.get(root).or_else(|| root.ancestors().find_map(|it| self.at.get(it)))
    }
}

#[derive(Default)]
pub struct Guard {
    unwritable: Assets,
    unreadable: Assets,
    /// Where each writable root really is, and a binding that has it.
    writers: HashMap<PathBuf, String>,
}

impl Guard {
    pub fn new(config: &Config, home: &Home) -> Self {
        let mut guard = Self::default();
        let elsewhere =
            "grant a folder that does not hold it, leave out `write = true`, or move it";
        // The inner folders too, which may be links to somewhere else.
        for data in [home.data(), &config.data(home), config.secrets(home).folder()] {
            guard.hide("Paddock's stored data and secrets", data, OWN_FILES_FIX);
        }
        guard.protect("the config", config.path(), elsewhere);
        for cache in [home.cache(), &home.code_cache()] {
            guard.protect("the code cache", cache, OWN_FILES_FIX);
        }
        guard.protect("the user's own config", &home.config_file(), OWN_FILES_FIX);
        if let Ok(program) = std::env::current_exe() {
            guard.protect("Paddock itself", &program, elsewhere);
        }

        for settings in &*config.bindings {
            let (name, grants) = (settings.name(), &settings.grants);
            if let Some(component) = settings.source.file() {
                guard.protect(&format!("the component of {name}"), component, elsewhere);
            }
            for file in grants.secret_files() {
                let fix =
                    "grant a folder that does not hold it, or use `paddock secret set` instead";
                guard.hide(&format!("a secret of {name}"), file, fix);
            }
            for (what, program) in grants.programs() {
                for path in program.code_paths() {
                    guard.protect(&format!("the program of {name}'s {what}"), &path, elsewhere);
                }
            }
            for root in grants.roots().iter().filter(|root| root.write) {
                guard.writers.entry(Trail::of(&root.host).end).or_insert_with(|| name.to_owned());
            }
        }
        guard
    }

    fn protect(&mut self, what: &str, path: &Path, fix: &'static str) -> (Arc<Asset>, PathBuf) {
        let asset = Arc::new(Asset { name: format!("{what} ({})", path.display()), fix });
        let Trail { end, folders, .. } = Trail::of(path);
        self.unwritable.add(&asset, &end, folders);
        (asset, end)
    }

    fn hide(&mut self, what: &str, path: &Path, fix: &'static str) {
        let (asset, end) = self.protect(what, path, fix);
        self.unreadable.add(&asset, &end, end.ancestors().map(Path::to_owned));
    }

    /// What is wrong with a binding's roots and programs, with the way out.
    pub fn objection(&self, settings: &Settings) -> Option<String> {
        let roots = settings.grants.roots().iter().filter_map(|root| {
            let subject = format!("the root {}", root.host.display());
            let trail = Trail::of(&root.host);
            if trail.end.starts_with("/proc") {
                return Some(format!(
                    "{subject} would show the host's own environment and memory; remove it"
                ));
            }
            let written = root.write.then(|| self.unwritable.exposed_by(&trail.end)).flatten();
            let written = written.map(|it| {
                format!(
                    "{subject} would let it change {}; {}",
                    it.name,
                    self.unwritable.fix(it, &trail.end)
                )
            });
            self.read(&subject, &trail).or(written).or_else(|| self.redirected(&subject, &trail))
        });
        let confined = settings.grants.programs().filter(|(_, program)| program.confine);
        let readable = confined.flat_map(|(what, program)| {
            program.readable().into_iter().filter_map(move |path| {
                let subject = format!("{}, which {what} may read,", path.display());
                let trail = Trail::of(&path);
                self.read(&subject, &trail).or_else(|| self.redirected(&subject, &trail))
            })
        });
        roots.chain(readable).next()
    }

    fn read(&self, subject: &str, trail: &Trail) -> Option<String> {
        let asset = self.unreadable.exposed_by(&trail.end)?;
        Some(format!("{subject} would let it read {}; {}", asset.name, asset.fix))
    }

    fn redirected(&self, subject: &str, trail: &Trail) -> Option<String> {
        let (root, writer) = trail.folders.iter().find_map(|it| self.writers.get_key_value(it))?;
        Some(format!(
            "{subject} is reached through {}, where binding {writer} can write and so could swap \
             in a symlink to anywhere; grant that same folder, or keep the two side by side",
            root.display()
        ))
    }
}
