//! The web module. Its routes are all at the top, so that one relative link works on every page.

mod editor;
mod layout;
mod markdown;
mod reader;
#[cfg(test)]
mod tests;

use maud::html;
use notebook::stem;
use paddock_sdk::web::{self, Request, Response};
use paddock_sdk::{Error, ErrorKind};

use crate::folder::Folder;
use crate::name::Name;

pub struct Pages<'a> {
    folder: &'a Folder,
    is_writable: bool,
}

impl<'a> Pages<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        Self { folder, is_writable: folder.is_writable() }
    }

    pub fn answer(&self, request: &Request) -> Response {
        let name = request.query("name").map(|name| Name::parse(&name)).transpose();
        let page = name.and_then(|name| match (request.method.as_str(), &*request.path(), name) {
            ("GET" | "HEAD", "/", _) => Ok(self.index()),
            ("GET" | "HEAD", "/read", Some(name)) => self.article(&name),
            ("GET" | "HEAD", "/search", _) => {
                Ok(self.results(&request.query("q").unwrap_or_default()))
            }
            ("GET" | "HEAD", "/edit", name) => self.edit(name),
            ("POST", "/edit", _) => self.save(request),
            _ => Err(Error::not_found("the wiki has no such page")),
        });
        page.unwrap_or_else(|error| {
            let main = html! { h1 { "That did not work" } (layout::alert(&error)) };
            self.page("Error", "", main).with_status(status_of(&error))
        })
    }
}

/// The relative link to the route `read` or `edit` for an article.
fn link(route: &str, name: &str) -> String {
    format!("{route}?name={}", web::encode(name))
}

/// An article's folder, which may be empty, and its name there with no extension.
fn split(file: &str) -> (&str, &str) {
    let name = stem(file).unwrap_or(file);
    name.rsplit_once('/').unwrap_or(("", name))
}

fn status_of(error: &Error) -> u16 {
    match error.kind {
        ErrorKind::Invalid => 400,
        ErrorKind::Denied => 403,
        ErrorKind::NotFound => 404,
        _ => 500,
    }
}
