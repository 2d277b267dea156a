//! What every page has around its content.

use std::fmt::Display;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use paddock_sdk::binding;
use paddock_sdk::web::Response;

use super::{Pages, split};

impl Pages<'_> {
    /// `query` is what the search box holds.
    pub(super) fn page(&self, title: &str, query: &str, main: Markup) -> Response {
        let wiki = binding::name();
        Response::of_html(html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) " · " (wiki) }
                    style { (PreEscaped(include_str!("wiki.css"))) }
                }
                body {
                    header {
                        a.home href="./" { (wiki) }
                        form role="search" action="search" {
                            input #search type="search" name="q" value=(query) required
                                aria-label="Search the wiki" aria-keyshortcuts="/"
                                placeholder="Search, or press /";
                        }
                        @if self.is_writable {
                            a.button href="edit" { "New article" }
                        } @else {
                            span.badge { "Read-only" }
                        }
                    }
                    main { (main) }
                    script { (PreEscaped(include_str!("keys.js"))) }
                }
            }
        })
    }
}

pub fn trail(file: &str) -> Markup {
    let (folder, name) = split(file);
    html! {
        nav aria-label="Path" {
            a href="./" { "Articles" }
            @for part in folder.split_terminator('/') { " / " bdi { (part) } }
            " / " bdi aria-current="page" { (name) }
        }
    }
}

pub fn alert(message: impl Display) -> Markup {
    html! { p.alert role="alert" { (message) } }
}

pub fn unreadable(names: &[String]) -> Markup {
    html! {
        @if !names.is_empty() { (alert(format!("These could not be read: {}", names.join(", ")))) }
    }
}
