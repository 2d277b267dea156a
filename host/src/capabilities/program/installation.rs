//! Works out which files make up a program: what it must read to run, and what nobody may write.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Program;
use crate::capabilities::secrets::Text;

const SCRIPT_KINDS: [&str; 9] = ["js", "mjs", "cjs", "ts", "py", "sh", "rb", "php", "jar"];
const INTERPRETERS: [&str; 13] = [
    "node", "nodejs", "deno", "bun", "tsx", "npx", "python", "uv", "sh", "bash", "ruby", "php",
    "java",
];
const MANIFESTS: [&str; 4] = ["package.json", "pyproject.toml", "setup.py", "requirements.txt"];
/// Of a prefix such as `~/.local`, not `share`: that is where applications keep the user's data.
const PREFIX_PARTS: [&str; 4] = ["bin", "lib", "lib64", "libexec"];

impl Program {
    /// The files and folders of the command, its interpreter and its script.
    pub fn installation(&self) -> Vec<PathBuf> {
        self.search().found
    }

    fn search(&self) -> Search<'_> {
        let mut search = Search { program: self, found: Vec::new(), commands: Vec::new() };
        search.command(&self.command, 3);
        self.scripts().find(|script| script.is_file()).inspect(|script| search.script(script));
        search.found.sort();
        search.found.dedup();
        search
    }

    /// The same, and the paths at which a new file would be run in the program's place.
    pub fn code_paths(&self) -> Vec<PathBuf> {
        let Search { found: mut paths, commands, .. } = self.search();
        let folders: Vec<_> =
            std::env::split_paths(&self.search_path().unwrap_or_default()).collect();
        for name in commands {
            let command = self.which(&name);
            // A command with a path of its own stays as it is when joined.
            let candidates = folders.iter().map(|folder| self.cwd.join(folder).join(&name));
            paths.extend(candidates.take_while(|candidate| Some(candidate) != command.as_ref()));
            paths.extend(command);
        }
        paths.extend(self.scripts().next());

        // These look for their code in the working folder first.
        let mut words = self.args.iter().filter_map(Text::plain);
        if self.kind() == "npx" {
            paths.push(self.cwd.join("node_modules"));
        } else if self.kind() == "python"
            && let Some(module) = words.find(|it| *it == "-m").and(words.next())
        {
            let package = self.cwd.join(module.split('.').next().unwrap_or(module));
            paths.extend([package.with_extension("py"), package]);
        }
        paths
    }

    /// The command's name without a version: `python` for `python3.12`.
    fn kind(&self) -> &str {
        let name = self.command.file_name().and_then(|it| it.to_str()).unwrap_or_default();
        name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
    }

    /// The arguments that name scripts, where the command is an interpreter.
    fn scripts(&self) -> impl Iterator<Item = PathBuf> {
        let words = self
            .args
            .iter()
            .filter_map(Text::plain)
            .filter(|_| INTERPRETERS.contains(&self.kind()));
        let paths = words.filter(|word| !word.starts_with('-')).map(|word| self.cwd.join(word));
        paths.filter(|path| has_script_kind(path) || (is_in_node_modules(path) && path.is_file()))
    }
}

fn has_script_kind(path: &Path) -> bool {
    path.extension().is_some_and(|kind| SCRIPT_KINDS.iter().any(|it| kind == *it))
}

fn is_in_node_modules(path: &Path) -> bool {
    path.iter().any(|part| part == "node_modules")
}

struct Search<'a> {
    program: &'a Program,
    found: Vec<PathBuf>,
    /// The command and its interpreters, as they are named.
    commands: Vec<PathBuf>,
}

impl Search<'_> {
    fn add(&mut self, path: PathBuf) {
        if path.exists() && !self.is_the_users(&path) {
            self.found.push(path);
        }
    }

    /// Whether a folder holds the user's own things, however much it looks like a project.
    fn is_the_users(&self, folder: &Path) -> bool {
        let Ok(folder) = folder.canonicalize() else { return true };
        let own =
            [Some(self.program.workspace.clone()), dirs::home_dir(), Some(std::env::temp_dir())];
        own.into_iter()
            .flatten()
            .filter_map(|it| it.canonicalize().ok())
            .any(|it| it.starts_with(&folder))
    }

    /// `depth` is how many interpreters of interpreters to follow.
    fn command(&mut self, name: &Path, depth: u8) {
        self.commands.push(name.to_owned());
        let Some(path) = &self.program.which(name) else { return };
        let Ok(real) = path.canonicalize() else { return };
        // A virtualenv's Python is a link out of it, and both ends are needed.
        self.prefix(path);
        self.prefix(&real);
        match interpreter(&real) {
            Some(interpreter) if depth > 0 => {
                self.script(&real);
                self.command(interpreter.as_ref(), depth - 1);
            }
            _ if is_in_node_modules(&real) => self.script(&real),
            _ => self.add(real),
        }
    }

    fn prefix(&mut self, executable: &Path) {
        let Some((folder, prefix)) = executable.parent().and_then(|it| Some((it, it.parent()?)))
        else {
            return;
        };
        if folder.ends_with("shims") || prefix.join("conda-meta").is_dir() {
            // A version manager keeps every version beside its shims.
            self.add(prefix.to_owned());
        } else if let Ok(settings) = fs::read_to_string(prefix.join("pyvenv.cfg")) {
            self.add(prefix.to_owned());
            let home = settings.lines().find_map(|it| it.strip_prefix("home")?.split_once('='));
            home.and_then(|(_, bin)| Path::new(bin.trim()).parent())
                .inspect(|base| self.parts(base));
        }
        if folder.ends_with("bin") {
            self.parts(prefix);
        }
    }

    fn parts(&mut self, prefix: &Path) {
        PREFIX_PARTS.iter().for_each(|part| self.add(prefix.join(part)));
    }

    fn script(&mut self, script: &Path) {
        let Ok(script) = script.canonicalize() else { return };
        self.add(script.clone());
        // Node looks for both of these in every folder above a script.
        for folder in script.ancestors().skip(1) {
            self.add(folder.join("node_modules"));
            self.add(folder.join("package.json"));
        }
        if is_in_node_modules(&script) || !has_script_kind(&script) {
            return;
        }

        let Some(own_folder) = script.parent() else { return };
        let is_project = |folder: &&Path| MANIFESTS.iter().any(|it| folder.join(it).is_file());
        match own_folder.ancestors().find(is_project) {
            Some(project) if !self.is_the_users(project) => self.add(project.to_owned()),
            // The user's own project, with the server in a folder of it.
            Some(project) if project != own_folder && !self.is_the_users(own_folder) => {
                self.add(own_folder.to_owned());
            }
            _ => {
                // Not links, which could lead anywhere.
                let entries = fs::read_dir(own_folder).into_iter().flatten().flatten();
                let files = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_file()));
                self.found.extend(files.map(|file| file.path()).filter(|it| has_script_kind(it)));
            }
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
