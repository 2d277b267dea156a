//! Proposes the folders and files that a program's arguments and variables name.

use std::path::{Path, PathBuf};

use super::Kind;
use super::tokens::{self, is_among};
use super::variables::Variables;
use crate::cli::import::proposal::{Access, Proposal, Text};

const LOCAL_SCHEMES: [&str; 2] = ["file://", "sqlite:///"];
/// These keep journals and locks beside the file.
const DATABASES: &str = "db db3 sqlite sqlite3 duckdb";
/// After a flag with one of these, even a bare word is a path.
const PATH_WORDS: &str = "dir directory folder path root repo repository vault workspace";
/// What these name is for the host to decide.
const UNGRANTED_VARIABLES: &str = "PATH HOME TMPDIR PWD SHELL";
/// These list code, which a server has no need to change.
const CODE_VARIABLES: &str = "PYTHONPATH PYTHONHOME NODE_PATH VIRTUAL_ENV JAVA_HOME CLASSPATH \
    LD_LIBRARY_PATH GEM_PATH DOTNET_ROOT SSL_CERT_DIR";

pub fn is_local_url(text: &str) -> bool {
    LOCAL_SCHEMES.iter().any(|scheme| text.contains(scheme))
}

/// The argument, if the next one could be its value.
pub fn flag(argument: &str) -> &str {
    if argument.starts_with('-') && !argument.contains(['=', ' ']) { argument } else { "" }
}

struct Search<'a> {
    cwd: &'a Path,
    variables: &'a Variables<'a>,
    found: Vec<(PathBuf, Access)>,
    notes: Vec<String>,
    is_relative: bool,
}

/// Returns whether any of them is relative to `cwd`.
pub fn propose(
    cwd: &Path,
    is_cwd_named: bool,
    variables: &Variables<'_>,
    proposal: &mut Proposal,
) -> bool {
    let mut search =
        Search { cwd, variables, found: Vec::new(), notes: Vec::new(), is_relative: false };
    let mut label = String::new();
    for argument in &mut proposal.args {
        search.value(&label, argument);
        label = flag(argument.plain().unwrap_or_default()).to_owned();
    }
    for (name, value) in &mut proposal.env {
        if is_among(name, CODE_VARIABLES) {
            let listed = std::env::split_paths(value.plain().unwrap_or_default());
            listed.filter(|it| it != Path::new("")).for_each(|it| search.code(&it));
        } else if !is_among(name, UNGRANTED_VARIABLES) {
            search.value(name, value);
        }
    }
    if is_cwd_named {
        search.code(cwd);
    }

    for (path, access) in search.found {
        let covers = |outer: (&Path, Access), inner: (&Path, Access)| {
            inner.0.starts_with(outer.0)
                && !inner.0.iter().any(|it| it == "..")
                && outer.1 >= inner.1
        };
        if !proposal.paths.iter().any(|it| covers((&it.0, it.1), (&path, access))) {
            proposal.paths.retain(|it| !covers((&path, access), (&it.0, it.1)));
            proposal.paths.push((path, access));
        }
    }
    proposal.notes.extend(search.notes);
    search.is_relative
}

impl Search<'_> {
    fn absolute(&self, path: &Path) -> PathBuf {
        self.cwd.join(path).components().collect()
    }

    fn grant(&mut self, typed: &Path, path: PathBuf, access: Access) {
        self.is_relative |= typed.is_relative();
        self.found.push((path, access));
    }

    fn code(&mut self, typed: &Path) {
        let path = self.absolute(typed);
        if self.variables.machine.kind(&path).is_some() {
            self.grant(typed, path, Access::Read);
        }
    }

    fn value(&mut self, label: &str, text: &mut Text) {
        let Text::Plain(text) = text else { return };
        let (label, value) = match text.split_once('=') {
            Some(pair) if tokens::assignment(text).is_some() => pair,
            _ => (label, text.as_str()),
        };
        let start = text.len() - value.len();
        let value = self.variables.without_tilde(value).unwrap_or_else(|| value.to_owned());
        let typed = LOCAL_SCHEMES.iter().find_map(|it| value.strip_prefix(it)).unwrap_or(&value);
        if !typed.is_empty() && !typed.contains("://") {
            self.path(label, typed);
        }
        text.replace_range(start.., &value);
    }

    fn path(&mut self, label: &str, text: &str) {
        let (typed, machine) = (Path::new(text), self.variables.machine);
        let path = self.absolute(typed);
        // In `npm run build`, a folder of that name is a coincidence.
        let is_meant = text.contains(std::path::is_separator)
            || matches!(text, "." | "..")
            || tokens::words(label).iter().any(|word| is_among(word, PATH_WORDS));
        let is_database = text.rsplit_once('.').is_some_and(|it| is_among(it.1, DATABASES));
        let folder = path.parent().filter(|it| it.parent().is_some());
        let folder = folder.filter(|it| machine.kind(it) == Some(Kind::Folder)).map(Path::to_owned);
        match (machine.kind(&path), folder) {
            (Some(Kind::Folder), _) if is_meant => self.grant(typed, path, Access::WritableRoot),
            (Some(Kind::Folder), _) => {}
            (kind, Some(folder)) if is_database && (is_meant || kind.is_some()) => {
                self.grant(typed, folder, Access::WritableRoot);
            }
            (Some(Kind::File), _) => self.grant(typed, path, Access::Read),
            (None, Some(_)) if typed.is_absolute() => {
                self.notes.push(format!("{text} is no file or folder yet, so it is not granted"));
            }
            (None, _) => {}
        }
    }
}
