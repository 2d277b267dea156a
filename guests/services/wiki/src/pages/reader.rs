//! The pages that list, show and search articles.

use std::collections::BTreeMap;

use maud::{Markup, html};
use notebook::stem;
use paddock_sdk::web::Response;
use paddock_sdk::{ErrorKind, Result};

use super::layout::{alert, trail, unreadable};
use super::{Pages, link, markdown, split};
use crate::name::Name;
use crate::query::Query;
use crate::search::{self, Found};

const MOST_RESULTS: usize = 50;

impl Pages<'_> {
    pub(super) fn index(&self) -> Response {
        let (files, skipped) = self.folder.survey();
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for file in &files {
            folders.entry(split(file).0).or_default().push(file);
        }
        let main = html! {
            h1 { "Articles" }
            p.hint { (count(files.len())) }
            (unreadable(&skipped))
            @for (folder, files) in folders {
                @if !folder.is_empty() { h2.folder { (folder) } }
                ul.tiles {
                    @for file in files { li { a href=(link("read", file)) { (split(file).1) } } }
                }
            }
        };
        self.page("Articles", "", main)
    }

    pub(super) fn article(&self, name: &Name) -> Result<Response> {
        let text = match self.folder.read(name) {
            Err(error) if error.kind == ErrorKind::NotFound => return Ok(self.missing(name)),
            read => read?,
        };
        let file = self.folder.file_of(name);
        let main = html! {
            .bar {
                (trail(&file))
                @if self.is_writable { a.button href=(link("edit", &file)) { "Edit" } }
            }
            article dir="auto" { (markdown::render(&file, &text)) }
        };
        Ok(self.page(split(&file).1, "", main))
    }

    fn missing(&self, name: &Name) -> Response {
        let files = self.folder.list();
        let nearest = name.nearest(&files);
        let main = html! {
            .bar { (trail(name.as_str())) }
            h1 { "There is no such article" }
            @if !nearest.is_empty() {
                p.hint { "These have similar names:" }
                ul.tiles { @for file in nearest { li { (named_link(file)) } } }
            }
            @if self.is_writable {
                p { a.button.primary href=(link("edit", name.as_str())) { "Write it" } }
            }
        };
        self.page("No such article", "", main).with_status(404)
    }

    pub(super) fn results(&self, typed: &str) -> Response {
        let (status, results) = match Query::parse(typed) {
            Ok(query) => (200, hits(&search::find(self.folder, &query, MOST_RESULTS), &query)),
            Err(error) => (400, alert(error)),
        };
        self.page("Search", typed, html! { h1 { "Search" } (results) }).with_status(status)
    }
}

fn hits(Found { results, total, skipped }: &Found, query: &Query) -> Markup {
    html! {
        p.hint role="status" {
            (count(*total)) " found"
            @if *total > results.len() { "; these are the best " (results.len()) }
        }
        (unreadable(skipped))
        ol.hits {
            @for hit in results {
                li {
                    h2 { (named_link(&hit.name)) }
                    @for line in &hit.lines {
                        p dir="auto" {
                            @for (piece, is_match) in query.split(&line.text) {
                                @if is_match { mark { (piece) } } @else { (piece) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn named_link(file: &str) -> Markup {
    html! { a href=(link("read", file)) { (stem(file).unwrap_or(file)) } }
}

fn count(articles: usize) -> String {
    match articles {
        0 => "No articles".into(),
        1 => "1 article".into(),
        many => format!("{many} articles"),
    }
}
