//! `WikiService`: lists, reads, searches and saves the Markdown articles under `/wiki`.

mod folder;
mod lock;
mod name;
mod pages;
mod query;
mod resource;
mod search;

use paddock_sdk::{Content, Error, ErrorKind, Resource, Result, binding, web};

use crate::folder::Folder;
use crate::name::Name;
use crate::pages::Pages;
use crate::query::Query;
use crate::search::Found;

const ROOT: &str = "/wiki";
const DEFAULT_LIMIT: usize = 10;

struct WikiService {
    folder: Folder,
}

impl Default for WikiService {
    fn default() -> Self {
        Self { folder: Folder::new(ROOT) }
    }
}

/// The wiki has no settings.
#[paddock_sdk::data]
#[serde(deny_unknown_fields)]
struct Config {}

#[paddock_sdk::data]
struct Articles {
    /// Names, in order.
    articles: Vec<String>,
    /// Folders that could not be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<String>,
}

/// A wiki of Markdown articles, kept as files that people can also edit.
#[paddock_sdk::service(
    scope = "singleton",
    stateless,
    needs(root("/wiki", "The folder of articles", write))
)]
impl WikiService {
    fn initialize(&self, _: Config) -> Result<()> {
        std::fs::read_dir(ROOT).map(drop).map_err(|_| {
            Error::invalid(format!("the binding has no folder at {ROOT}; {}", grant_advice()))
        })
    }

    fn instructions(&self) -> &str {
        "Search the wiki before you answer from memory or write a new article, and cite articles \
         by name. Saving replaces a whole article, so read it first and keep what is still true."
    }

    /// Lists the names of all articles, including those in subfolders.
    #[method(read_only, open_world = false)]
    pub fn to_list_articles(&self) -> Articles {
        let (articles, skipped) = self.folder.survey();
        Articles { articles, skipped }
    }

    /// Returns an article's Markdown.
    #[method(read_only, open_world = false)]
    pub fn to_read_article(
        &self,
        /// The article's path in the wiki, such as "ops/deploy". The ".md" is optional.
        name: &str,
    ) -> Result<String> {
        self.folder.read(&Name::parse(name)?)
    }

    /// Finds articles by their text and names, best first, with the matching lines and their
    /// numbers.
    #[method(read_only, open_world = false)]
    pub fn to_search_wiki(
        &self,
        /// Words or parts of words, in any letter case. Articles with all of them come first.
        query: &str,
        /// The most articles to return. The default is 10.
        #[schemars(range(min = 1))]
        limit: Option<usize>,
    ) -> Result<Found> {
        Ok(search::find(&self.folder, &Query::parse(query)?, limit.unwrap_or(DEFAULT_LIMIT)))
    }

    /// Creates an article, or replaces the whole of an existing one.
    #[method(destructive, idempotent, open_world = false)]
    pub fn to_save_article(
        &self,
        /// The article's path in the wiki, such as "ops/deploy". Missing folders are created.
        name: &str,
        /// The article's complete Markdown.
        content: &str,
    ) -> Result<String> {
        match self.folder.save(&Name::parse(name)?, content) {
            Ok(file) => {
                resource::announce(&file);
                Ok(format!("Saved {file}"))
            }
            Err(error) if error.kind == ErrorKind::Denied => Err(Error::denied(format!(
                "{error}. If {ROOT} is granted read-only, it needs `write = true`; {}",
                grant_advice()
            ))),
            Err(error) => Err(error),
        }
    }

    fn resource_templates(&self) -> Result<Vec<Resource>> {
        Ok(vec![resource::template()])
    }

    fn read_resource(&self, uri: &str) -> Result<Vec<Content>> {
        Ok(vec![resource::read(&self.folder, uri)?])
    }

    fn web(&self, request: web::Request) -> Result<web::Response> {
        Ok(Pages::new(&self.folder).answer(&request))
    }
}

fn grant_advice() -> String {
    format!(
        "under [bindings.{}], write:\n\n\
         fs = [{{ host = \"./notes\", guest = \"{ROOT}\", write = true }}]",
        binding::name()
    )
}
