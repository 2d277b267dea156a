//! Reads a program's command line for the code that it runs: what it must be able to read, and
//! what nobody may write.

use std::path::{Path, PathBuf};

use super::Program;
use super::search::{Installation, Search, has_script_kind, is_in_node_modules};
use crate::capabilities::secrets::Text;

const INTERPRETERS: &str = "node nodejs deno bun tsx npx python uv sh bash ruby php java";
/// These run the project in their working folder.
const PROJECT_RUNNERS: &str = "npm pnpm yarn";

impl Program {
    pub(super) fn installation(&self) -> Installation {
        let mut search = Search::new(self);
        search.command(&self.command, 3);
        self.scripts().find(|script| script.is_file()).inspect(|script| search.script(script));
        self.project().inspect(|folder| search.script(&folder.join("package.json")));
        self.modules().for_each(|module| search.module(&module));
        search.finish()
    }

    /// Its installation, and the paths at which a new file would be run in its place.
    pub fn code_paths(&self) -> Vec<PathBuf> {
        let Installation { read: mut paths, commands, .. } = self.installation();
        let folders: Vec<_> =
            std::env::split_paths(&self.search_path().unwrap_or_default()).collect();
        for name in commands {
            let command = self.which(&name);
            // A command with a path of its own stays as it is when joined.
            let candidates = folders.iter().map(|folder| self.cwd.join(folder).join(&name));
            paths.extend(candidates.take_while(|candidate| Some(candidate) != command.as_ref()));
            paths.extend(command);
        }
        paths.extend(self.scripts().next().into_iter().chain(self.modules()));
        // It looks in its working folder first.
        paths.extend(self.is("npx").then(|| self.cwd.join("node_modules")));
        paths
    }

    /// Whether the command is one of these, with or without a version as in `python3.12`.
    fn is(&self, kinds: &str) -> bool {
        let name = self.command.file_name().and_then(|it| it.to_str()).unwrap_or_default();
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        kinds.split(' ').any(|kind| kind == name)
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.args.iter().filter_map(Text::plain)
    }

    fn operands(&self) -> impl Iterator<Item = PathBuf> {
        let words = self.words().filter(|word| self.is(INTERPRETERS) && !word.starts_with('-'));
        words.map(|word| self.cwd.join(word))
    }

    fn scripts(&self) -> impl Iterator<Item = PathBuf> {
        self.operands().filter(|it| has_script_kind(it) || (is_in_node_modules(it) && it.is_file()))
    }

    /// The folder of `node FOLDER` or `npm start`.
    fn project(&self) -> Option<PathBuf> {
        let folder =
            if self.is(PROJECT_RUNNERS) { Some(self.cwd.clone()) } else { self.operands().next() };
        folder.filter(|folder| folder.join("package.json").is_file())
    }

    /// Where `python -m` looks first.
    fn modules(&self) -> impl Iterator<Item = PathBuf> {
        let module =
            self.words().skip_while(|word| *word != "-m").nth(1).filter(|_| self.is("python"));
        let top = module.and_then(|module| module.split('.').next()).map(Path::new);
        top.into_iter()
            .flat_map(|top| [self.cwd.join(top), self.cwd.join(top).with_extension("py")])
    }
}
