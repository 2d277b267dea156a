//! Fills in a client's `${…}` variables, and sets apart what must be stored.

use std::cell::RefCell;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use super::file::File;
use super::{Machine, names, tokens};
use crate::cli::import::proposal::{Input, Part, Secret, Text};
use crate::text;

pub struct Variables<'a> {
    pub machine: &'a dyn Machine,
    file: &'a File,
    notes: RefCell<Vec<String>>,
}

/// A text with its variables filled in.
#[derive(Default)]
pub struct Filled {
    /// Up to the first variable that is secret.
    start: String,
    rest: Vec<Part>,
}

impl Filled {
    pub fn literal(text: String) -> Self {
        Self { start: text, rest: Vec::new() }
    }

    fn push(&mut self, text: &str) {
        if self.rest.is_empty() {
            self.start += text;
        } else if !text.is_empty() {
            self.rest.push(Part::Known(text.to_owned()));
        }
    }

    pub fn start(&self) -> &str {
        &self.start
    }

    /// `label` is the variable, header or flag that this is the value of.
    pub fn sort(self, binding: &str, label: &str) -> Text {
        match (tokens::find(label, &self.start), self.rest.as_slice()) {
            (None, []) => Text::Plain(self.start),
            (Some((label, token)), _) => {
                let (label, kept) = (label.to_owned(), self.start.len() - token.len());
                self.secret_from(kept, binding, &label)
            }
            // A secret can follow fixed text in the config, and nothing can follow a secret.
            (None, rest) => {
                let kept = if rest.len() == 1 { self.start.len() } else { 0 };
                let label = tokens::assignment(&self.start).map_or(label, |it| it.0).to_owned();
                self.secret_from(kept, binding, &label)
            }
        }
    }

    /// Stores all but the first `kept` bytes.
    pub fn secret_from(mut self, kept: usize, binding: &str, label: &str) -> Text {
        let stored = Some(self.start.split_off(kept)).filter(|it| !it.is_empty());
        let parts: Vec<_> = stored.map(Part::Known).into_iter().chain(self.rest).collect();
        let name = match parts.as_slice() {
            [Part::Asked(input)] => names::secret(binding, &input.id),
            _ => names::secret(binding, label),
        };
        Text::Secret(Secret { prefix: self.start, name, parts })
    }
}

impl<'a> Variables<'a> {
    pub fn new(machine: &'a dyn Machine, file: &'a File) -> Self {
        Self { machine, file, notes: RefCell::default() }
    }

    /// What was assumed so far.
    pub fn notes(&self) -> Vec<String> {
        self.notes.take()
    }

    fn note(&self, note: String) {
        if !self.notes.borrow().contains(&note) {
            self.notes.borrow_mut().push(note);
        }
    }

    pub fn folder(&self) -> &Path {
        self.machine.workspace().unwrap_or(self.machine.current_folder())
    }

    /// A `${NAME}` in `own` stays, for the program to fill in from its own variables.
    pub fn fill(&self, mut text: &str, own: &[&str]) -> Result<Filled, String> {
        let mut filled = Filled::default();
        while let Some((before, after)) = text.split_once("${")
            && let Some((name, after)) = after.split_once('}')
        {
            filled.push(before);
            if own.contains(&name) || !self.substitute(name, &mut filled)? {
                filled.push(&format!("${{{name}}}"));
            }
            text = after;
        }
        filled.push(text);
        Ok(filled)
    }

    /// For a field that cannot be a secret.
    pub fn plain(&self, key: &str, text: &str) -> Result<String, String> {
        let Filled { start, rest } = self.fill(text, &[])?;
        let refusal = || format!("its `{key}` has an input or a secret; write it out in the file");
        rest.is_empty().then_some(start).ok_or_else(refusal)
    }

    /// A confined program has a home of its own, so `~` is spelled out.
    pub fn without_tilde(&self, text: &str) -> Option<String> {
        let rest = text.strip_prefix('~').filter(|it| it.is_empty() || it.starts_with('/'))?;
        Some(format!("{}{rest}", self.machine.user_home()?.display()))
    }

    pub fn path(&self, key: &str, text: &str) -> Result<PathBuf, String> {
        let text = self.plain(key, text)?;
        Ok(self.folder().join(self.without_tilde(&text).unwrap_or(text)).components().collect())
    }

    /// Whether it is a variable at all.
    fn substitute(&self, name: &str, filled: &mut Filled) -> Result<bool, String> {
        match (name, name.split_once(':')) {
            ("workspaceFolder" | "workspaceRoot", _) => {
                filled.push(&self.workspace().to_string_lossy());
            }
            ("workspaceFolderBasename", _) => {
                filled.push(&self.workspace().file_name().unwrap_or_default().to_string_lossy());
            }
            ("userHome", _) => {
                let home = self.machine.user_home().ok_or("this user has no home folder")?;
                filled.push(&home.to_string_lossy());
            }
            ("pathSeparator" | "/", _) => filled.push(MAIN_SEPARATOR_STR),
            (_, Some(("input", id))) => self.input(id, filled),
            (_, Some(("env", name))) if self.environment(name, None, filled) => {}
            (_, Some(("env", name))) => {
                let name = text::clip(name, 64);
                return Err(format!("the variable {name} is not set; set it and import again"));
            }
            (_, Some((kind @ ("command" | "config" | "workspaceFolder"), _))) => {
                return Err(format!("only the client knows `${{{kind}:…}}`; write its value out"));
            }
            _ => {
                let (name, default) =
                    name.split_once(":-").map_or((name, None), |it| (it.0, Some(it.1)));
                let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
                return Ok(is_name && self.environment(name, default, filled));
            }
        }
        Ok(true)
    }

    fn workspace(&self) -> &Path {
        if self.machine.workspace().is_none() {
            self.note(format!("the workspace is taken to be {}", self.folder().display()));
        }
        self.folder()
    }

    fn input(&self, id: &str, filled: &mut Filled) {
        let input = self.file.input(id).unwrap_or_default();
        match input["default"].as_str() {
            // Stored, a region or a folder would be redacted from every answer.
            Some(default) if !default.is_empty() && input["password"] != true => {
                self.note(format!("the input `{id}` has its default value"));
                filled.push(default);
            }
            _ => {
                let description = input["description"].as_str().unwrap_or(id).to_owned();
                filled.rest.push(Part::Asked(Input { id: id.to_owned(), description }));
            }
        }
    }

    /// Whether it has a value, or is a token that can be asked for.
    fn environment(&self, name: &str, default: Option<&str>, filled: &mut Filled) -> bool {
        let value = self.machine.variable(name).filter(|it| !it.is_empty());
        match value.or(default.map(Into::into)) {
            Some(value) if tokens::is_named(name, &value) => {
                filled.push(&value[..value.len() - tokens::without_scheme(&value).len()]);
                filled.rest.push(Part::Known(tokens::without_scheme(&value).to_owned()));
            }
            Some(value) => filled.push(&value),
            None if tokens::is_token_name(name) => {
                let description = format!("the variable {name}");
                filled.rest.push(Part::Asked(Input { id: name.to_owned(), description }));
            }
            None => return false,
        }
        true
    }
}
