//! Renders an article so that nothing in it runs, loads, or leads anywhere but to an article.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};
use paddock_sdk::web;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{link, split};
use crate::name::Name;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_WIKILINKS)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
/// Keeps the ids of headings apart from those of the page.
const ANCHOR_PREFIX: &str = "at-";

pub fn render(file: &str, text: &str) -> Markup {
    let mut events: Vec<_> = Parser::new_ext(text, EXTENSIONS).collect();
    name_headings(&mut events);
    let mut closers = Vec::new();
    let harmless = events.into_iter().map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock | Tag::MetadataBlock(_)) => {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))
        }
        Event::End(TagEnd::HtmlBlock | TagEnd::MetadataBlock(_)) => Event::End(TagEnd::CodeBlock),
        Event::Start(Tag::Link { link_type, dest_url, .. }) => {
            let (opener, closer) = around_link(file, link_type, &dest_url);
            closers.push(closer);
            Event::InlineHtml(opener.into())
        }
        Event::Start(Tag::Image { dest_url, .. }) => {
            closers.push(address(&dest_url));
            Event::Text("Image: ".into())
        }
        Event::End(TagEnd::Link | TagEnd::Image) => {
            Event::InlineHtml(closers.pop().unwrap_or_default().into())
        }
        other => other,
    });
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, harmless);
    PreEscaped(page)
}

/// The HTML before and after a link's text. A page cannot leave its module, so an address
/// elsewhere is shown for copying.
fn around_link(file: &str, kind: LinkType, target: &str) -> (String, String) {
    let href = match kind {
        LinkType::Autolink | LinkType::Email => return Default::default(),
        LinkType::WikiLink { .. } => href("", target),
        _ if is_elsewhere(target) => None,
        _ => href(split(file).0, target),
    };
    match href {
        Some(href) => (format!(r#"<a href="{}">"#, web::escape(&href)), "</a>".into()),
        None => (String::new(), address(target)),
    }
}

fn is_elsewhere(target: &str) -> bool {
    let first_part = target.split(['/', '#', '?']).next().unwrap_or_default();
    first_part.contains(':') || target.starts_with("//")
}

fn address(target: &str) -> String {
    html! { " " span.address { "(" (target) ")" } }.into()
}

/// The link to the article or heading that `target` means in `folder`, if that is in the wiki.
fn href(folder: &str, target: &str) -> Option<String> {
    let (path, heading) = target.split_once('#').unwrap_or((target, ""));
    let fragment = match heading {
        "" => String::new(),
        _ => format!("#{}", web::encode(&anchor(&web::decode(heading)))),
    };
    if path.is_empty() {
        return Some(fragment);
    }
    let start = if path.starts_with('/') { "" } else { folder };
    let path = web::decode(path);
    let mut parts = Vec::new();
    for part in start.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(link("read", Name::parse(&parts.join("/")).ok()?.as_str()) + &fragment)
}

/// Gives each heading an id from its words, with `-1`, `-2` and so on after a repeat.
fn name_headings(events: &mut [Event]) {
    let mut repeats = BTreeMap::new();
    let mut heading = None;
    for event in events {
        match (event, &mut heading) {
            (Event::Start(Tag::Heading { id, .. }), _) => heading = Some((id, String::new())),
            (Event::Text(text) | Event::Code(text), Some((_, words))) => words.push_str(text),
            (Event::End(TagEnd::Heading(_)), Some((id, words))) => {
                let name = anchor(words);
                let repeat = repeats.entry(name.clone()).and_modify(|it| *it += 1).or_insert(0);
                **id = Some(if *repeat == 0 { name } else { format!("{name}-{repeat}") }.into());
                heading = None;
            }
            _ => {}
        }
    }
}

fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || "-_ ".contains(c));
    format!("{ANCHOR_PREFIX}{}", kept.collect::<String>().to_lowercase().replace(' ', "-"))
}
