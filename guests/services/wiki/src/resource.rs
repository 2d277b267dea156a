//! Articles as MCP resources.

use notebook::stem;
use paddock_sdk::{Content, Error, Resource, Result, binding, web};

use crate::folder::Folder;
use crate::name::Name;

const SCHEME: &str = "wiki:";
const MARKDOWN: &str = "text/markdown";

pub fn template() -> Resource {
    Resource::template(format!("{SCHEME}{{+name}}"), "article")
        .description("An article, by its path in the wiki, such as \"ops/deploy\".")
        .mime_type(MARKDOWN)
}

pub fn read(folder: &Folder, uri: &str) -> Result<Content> {
    let name = uri.strip_prefix(SCHEME).ok_or_else(|| Error::no_such_resource(uri))?;
    Ok(Content::text_resource(uri, MARKDOWN, folder.read(&Name::parse(&web::decode(name))?)?))
}

/// A subscriber may know the article with its extension or without.
pub fn announce(file: &str) {
    for name in [Some(file), stem(file)].into_iter().flatten() {
        binding::resource_updated(&format!("{SCHEME}{}", web::encode(name).replace("%2F", "/")));
    }
}
