//! The page that edits an article, and a save that never undoes someone else's.

use std::hash::{DefaultHasher, Hash, Hasher};

use maud::{Markup, html};
use notebook::plain_text;
use paddock_sdk::web::{Request, Response};
use paddock_sdk::{Error, ErrorKind, Result};

use super::layout::{alert, trail};
use super::{Pages, link, status_of};
use crate::name::Name;
use crate::resource;

#[derive(Default)]
struct Draft {
    name: String,
    text: String,
    /// Stands for the text that the edit began from. It is empty for a new article.
    version: String,
}

enum Outcome {
    Saved { file: String },
    Overtaken { current: Option<String> },
}

impl Pages<'_> {
    pub(super) fn edit(&self, name: Option<Name>) -> Result<Response> {
        self.check_writable()?;
        let Some(name) = name else { return Ok(self.editor(&Draft::default(), html! {})) };
        let text = self.current(&name)?;
        let draft = Draft {
            name: if text.is_some() { self.folder.file_of(&name) } else { name.as_str().into() },
            version: version(text.as_deref()),
            text: text.unwrap_or_default(),
        };
        Ok(self.editor(&draft, html! {}))
    }

    /// After any failure, the person gets their text back.
    pub(super) fn save(&self, request: &Request) -> Result<Response> {
        let text = request.form("text").ok_or_else(|| Error::invalid("the form has no `text`"))?;
        let field = |name| request.form(name).unwrap_or_default().into_owned();
        let draft =
            Draft { name: field("name"), text: plain_text(&text), version: field("version") };
        Ok(match self.save_unless_changed(&draft) {
            Ok(Outcome::Saved { file }) => {
                resource::announce(&file);
                Response::redirect(link("read", &file))
            }
            Ok(Outcome::Overtaken { current }) => self.conflict(draft, current).with_status(409),
            Err(error) => self.editor(&draft, alert(&error)).with_status(status_of(&error)),
        })
    }

    fn save_unless_changed(&self, draft: &Draft) -> Result<Outcome> {
        self.check_writable()?;
        let name = Name::parse(if draft.is_new() { draft.name.trim() } else { &draft.name })?;
        let _lock = self.folder.lock()?;
        let current = self.current(&name)?;
        Ok(if current.as_ref() == Some(&draft.text) {
            Outcome::Saved { file: self.folder.file_of(&name) }
        } else if version(current.as_deref()) == draft.version {
            Outcome::Saved { file: self.folder.save(&name, &draft.text)? }
        } else {
            Outcome::Overtaken { current }
        })
    }

    fn conflict(&self, mut draft: Draft, current: Option<String>) -> Response {
        let problem = match current {
            None => "Not saved: this article was removed meanwhile. Save again to bring it back.",
            Some(_) if draft.is_new() => "Not saved: an article has this name. Choose another.",
            Some(_) => {
                "Not saved: this article was changed meanwhile. Bring that change into your text; \
                 saving again replaces it."
            }
        };
        if !draft.is_new() {
            draft.version = version(current.as_deref());
        }
        let notice = html! {
            (alert(problem))
            @if let Some(text) = current {
                details open { summary { "What it says now" } pre tabindex="0" { "\n" (text) } }
            }
        };
        self.editor(&draft, notice)
    }

    fn editor(&self, draft: &Draft, notice: Markup) -> Response {
        let title = if draft.is_new() { "New article" } else { "Edit" };
        let back = if draft.is_new() { "./".into() } else { link("read", &draft.name) };
        let main = html! {
            @if !draft.is_new() { .bar { (trail(&draft.name)) } }
            h1 { (title) }
            (notice)
            form #editor method="post" action="edit" {
                input type="hidden" name="version" value=(draft.version);
                @if draft.is_new() {
                    label for="name" { "Name" }
                    input #name name="name" value=(draft.name) placeholder="ops/deploy" required;
                } @else {
                    input type="hidden" name="name" value=(draft.name);
                }
                label for="text" { "Markdown" }
                // A browser drops one line break at the start.
                textarea #text name="text" dir="auto" { "\n" (draft.text) }
                .actions {
                    button.button.primary aria-keyshortcuts="Control+Enter" { "Save" }
                    a.button href=(back) { "Cancel" }
                    span.hint { kbd { "Ctrl" } " " kbd { "Enter" } " saves" }
                }
            }
        };
        self.page(title, "", main)
    }

    fn current(&self, name: &Name) -> Result<Option<String>> {
        match self.folder.read(name) {
            Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    fn check_writable(&self) -> Result<()> {
        let refusal = "This wiki is read-only: its folder is granted without `write = true`.";
        self.is_writable.then_some(()).ok_or_else(|| Error::denied(refusal))
    }
}

impl Draft {
    fn is_new(&self) -> bool {
        self.version.is_empty()
    }
}

fn version(text: Option<&str>) -> String {
    text.map_or_else(String::new, |text| {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    })
}
