//! Finds the files that go with a command or a script.
//!
//! A stranger may have laid these out, so nothing found by guessing is followed if it is a link.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Program;

const SCRIPT_KINDS: [&str; 9] = ["js", "mjs", "cjs", "ts", "py", "sh", "rb", "php", "jar"];
const MANIFESTS: [&str; 4] = ["package.json", "pyproject.toml", "setup.py", "requirements.txt"];
/// Of a prefix such as `~/.local`, not `share`: that is where applications keep the user's data.
const PREFIX_PARTS: [&str; 4] = ["bin", "lib", "lib64", "libexec"];

#[derive(Default)]
pub struct Installation {
    pub read: Vec<PathBuf>,
    /// Python finds a module by listing its folder.
    pub list: Vec<PathBuf>,
    /// The command and its interpreters, as they are named.
    pub commands: Vec<PathBuf>,
}

pub struct Search<'a> {
    program: &'a Program,
    found: Installation,
    /// The user's home and temp folders.
    private: Vec<PathBuf>,
    workspace: PathBuf,
}

pub fn has_script_kind(path: &Path) -> bool {
    path.extension().is_some_and(|kind| SCRIPT_KINDS.iter().any(|it| kind == *it))
}

pub fn is_in_node_modules(path: &Path) -> bool {
    path.iter().any(|part| part == "node_modules")
}

fn is_project(folder: &Path) -> bool {
    MANIFESTS.iter().any(|manifest| folder.join(manifest).is_file())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

impl<'a> Search<'a> {
    pub fn new(program: &'a Program) -> Self {
        let private = dirs::home_dir().into_iter().chain([std::env::temp_dir()]);
        Self {
            program,
            found: Installation::default(),
            private: private.filter_map(|folder| folder.canonicalize().ok()).collect(),
            workspace: program.workspace.canonicalize().unwrap_or_default(),
        }
    }

    pub fn finish(mut self) -> Installation {
        self.found.read.sort();
        self.found.read.dedup();
        self.found
    }

    fn is_private(&self, folder: &Path) -> bool {
        self.private.iter().any(|it| it.starts_with(folder))
    }

    /// Whether a folder holds the user's own things, however much it looks like a project.
    fn is_the_users(&self, folder: &Path) -> bool {
        self.is_private(folder) || self.workspace.starts_with(folder)
    }

    fn add(&mut self, path: &Path) {
        if let Ok(real) = path.canonicalize()
            && !path.is_symlink()
            && !self.is_the_users(&real)
        {
            self.found.read.push(real);
        }
    }

    fn list(&mut self, folder: &Path) {
        let real = folder.canonicalize().ok().filter(|real| !self.is_private(real));
        self.found.list.extend(real);
    }

    /// `depth` is how many interpreters of interpreters to follow.
    pub fn command(&mut self, name: &Path, depth: u8) {
        self.found.commands.push(name.to_owned());
        let Some(path) = self.program.which(name) else { return };
        let Ok(real) = path.canonicalize() else { return };
        // A virtualenv's Python is a link out of it, and both ends are needed.
        self.prefix(&path);
        self.prefix(&real);
        match interpreter(&real) {
            Some(interpreter) if depth > 0 => {
                self.script(&real);
                self.command(interpreter.as_ref(), depth - 1);
            }
            _ if is_in_node_modules(&real) => self.script(&real),
            _ => self.add(&real),
        }
    }

    fn prefix(&mut self, executable: &Path) {
        let Some(folder) = executable.parent().and_then(|it| it.canonicalize().ok()) else {
            return;
        };
        let Some(prefix) = folder.parent() else { return };
        if folder.ends_with("shims") || prefix.join("conda-meta").is_dir() {
            // A version manager keeps every version beside its shims.
            self.add(prefix);
        } else if let Ok(settings) = fs::read_to_string(prefix.join("pyvenv.cfg")) {
            self.virtualenv(prefix, &settings);
        }
        if folder.ends_with("bin") {
            self.parts(prefix);
        }
    }

    fn virtualenv(&mut self, folder: &Path, settings: &str) {
        self.add(folder);
        let home = settings.lines().find_map(|line| line.strip_prefix("home")?.split_once('='));
        home.and_then(|(_, bin)| Path::new(bin.trim()).parent()).inspect(|base| self.parts(base));

        // A project is often installed into its own virtualenv by reference.
        let Some(project) = folder.parent().filter(|it| is_project(it)) else { return };
        let packages =
            entries(&folder.join("lib")).flat_map(|it| entries(&it.join("site-packages")));
        let references = packages.filter(|it| it.extension().is_some_and(|kind| kind == "pth"));
        let references: String =
            references.filter_map(|it| fs::read_to_string(it).ok().map(|it| it + "\n")).collect();
        let names = |folder: &Path| references.lines().any(|line| Path::new(line) == folder);
        if names(&project.join("src")) {
            self.add(&project.join("src"));
        } else if names(project) || references.contains("__editable__") {
            self.loose_scripts(project);
        }
    }

    fn parts(&mut self, prefix: &Path) {
        PREFIX_PARTS.iter().for_each(|part| self.add(&prefix.join(part)));
    }

    pub fn module(&mut self, module: &Path) {
        if let Some(folder) = module.parent().filter(|_| module.exists()) {
            self.add(module);
            self.list(folder);
        }
    }

    pub fn script(&mut self, script: &Path) {
        let Ok(script) = script.canonicalize() else { return };
        self.add(&script);
        // Node looks for both of these in every folder above a script.
        for folder in script.ancestors().skip(1) {
            self.add(&folder.join("node_modules"));
            self.add(&folder.join("package.json"));
        }
        let is_source = has_script_kind(&script) || script.ends_with("package.json");
        let Some(own_folder) =
            script.parent().filter(|_| is_source && !is_in_node_modules(&script))
        else {
            return;
        };
        match own_folder.ancestors().find(|it| is_project(it)) {
            Some(project) if !self.is_the_users(project) => self.project(project),
            // The user's own project, with the server in a folder of it.
            Some(_) if !self.is_the_users(own_folder) => self.project(own_folder),
            _ => self.loose_scripts(own_folder),
        }
    }

    /// Without `.env`, `.git` and the like.
    fn project(&mut self, folder: &Path) {
        self.list(folder);
        let is_hidden = |path: &Path| {
            path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
        };
        entries(folder).filter(|it| !is_hidden(it)).for_each(|entry| self.add(&entry));
    }

    fn loose_scripts(&mut self, folder: &Path) {
        let is_code = |it: &PathBuf| {
            (has_script_kind(it) && it.is_file()) || it.join("__init__.py").is_file()
        };
        let code: Vec<_> = entries(folder).filter(is_code).collect();
        code.iter().for_each(|entry| self.add(entry));
        if code.iter().any(|it| it.is_dir() || it.extension().is_some_and(|kind| kind == "py")) {
            self.list(folder);
        }
    }
}

/// What a script's first line says runs it.
fn interpreter(script: &Path) -> Option<String> {
    let mut start = Vec::new();
    File::open(script).ok()?.take(256).read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    let mut words = start.lines().next()?.split_whitespace();
    let first = words.next()?;
    let is_command = |word: &&str| !word.starts_with('-') && !word.contains('=');
    Some(if first.ends_with("/env") { words.find(is_command)? } else { first }.to_owned())
}
