//! The hooks for resources, prompts and pages.

use std::collections::BTreeMap;

use paddock_sdk::serde_json::{Value, json};
use paddock_sdk::testing::{FakeHost, Instance};
use paddock_sdk::web::{self, Request, Response};
use paddock_sdk::{Content, ErrorKind, Messages, Prompt, Resource, Result, Service, http};

#[derive(Default)]
struct Library;

#[paddock_sdk::service(needs(directory("Finds the shelves", optional)))]
impl Library {
    #[method(title = "Lend", alias = "lend-book")]
    pub fn to_lend(&self) {}

    fn resources(&self) -> Result<Vec<Resource>> {
        Ok(vec![Resource::new("books/1", "first").title("The first").mime_type("text/plain")])
    }

    fn resource_templates(&mut self) -> Result<Vec<Resource>> {
        Ok(vec![Resource::template("books/{id}", "book").description("Any book.")])
    }

    fn read_resource(&self, uri: &str) -> Result<Vec<Content>> {
        Ok(vec![Content::text(uri)])
    }

    fn prompts(&self) -> Result<Vec<Prompt>> {
        Ok(vec![Prompt::new("review", "Reviews a book.").required("id", "Which.")])
    }

    fn get_prompt(&self, name: &str, arguments: BTreeMap<String, String>) -> Result<Messages> {
        Ok(Messages::new().user(format!("{name} {}", arguments["id"])))
    }

    fn web(&self, request: Request) -> Result<Response> {
        let (query, form) = (request.query("q"), request.form("text"));
        Response::of_json(&(request.path(), query, form, request.header("X-Module-A")))
    }
}

#[derive(Default)]
struct Bare;

#[paddock_sdk::service]
impl Bare {}

fn start<S: Service>() -> Instance<S> {
    FakeHost::new().start().unwrap()
}

#[test]
fn hooks_are_offered_once_and_are_not_methods() -> Result<()> {
    assert_eq!(Library::identity().offers, ["resources", "prompts", "web"]);
    assert!(Library::identity().needs.contains(r#""kind":"directory""#));
    let [lend] = &start::<Library>().methods()?[..] else { panic!("a hook is listed") };
    let extra: Value = serde_json::from_str(lend.extra.as_deref().unwrap())?;
    assert_eq!(extra, json!({ "title": "Lend", "alias": "lend-book" }));
    Ok(())
}

#[test]
fn resources_are_described_as_mcp_spells_them() -> Result<()> {
    let mut library = start::<Library>();
    let first = json!({ "uri": "books/1", "name": "first", "title": "The first", "mimeType": "text/plain" });
    let any = json!({ "uriTemplate": "books/{id}", "name": "book", "description": "Any book." });
    assert_eq!((library.resources()?, library.resource_templates()?), (vec![first], vec![any]));
    assert_eq!(library.read_resource("books/2")?, [Content::text("books/2")]);
    Ok(())
}

#[test]
fn a_prompt_is_filled_from_typed_arguments() -> Result<()> {
    let mut library = start::<Library>();
    let argument = json!({ "name": "id", "description": "Which.", "required": true });
    assert_eq!(library.prompts()?[0]["arguments"], json!([argument]));
    let message = json!({ "role": "user", "content": { "type": "text", "text": "review 7" } });
    assert_eq!(library.get_prompt("review", json!({"id": "7"}))?, json!({"messages": [message]}));
    assert_eq!(
        library.get_prompt("review", json!({"id": 7})).unwrap_err().kind,
        ErrorKind::Invalid
    );
    Ok(())
}

#[test]
fn a_request_is_decoded() -> Result<()> {
    let request = http::post("/a%20b+c?x=1&q=caf%C3%A9+noir").header("x-module-a", "1");
    let response = start::<Library>().web(request.body("text=1%262"))?;
    assert_eq!(response.header("content-type"), Some("application/json"));
    assert_eq!(response.json::<Value>()?, json!(["/a b+c", "café noir", "1&2", "1"]));
    Ok(())
}

#[test]
fn text_is_made_safe_for_a_page_and_a_link() {
    assert_eq!(web::escape(r#"<a b="&'">"#), "&lt;a b=&quot;&amp;&#39;&quot;&gt;");
    assert_eq!(web::encode("~a/é b.md"), "%7Ea%2F%C3%A9%20b.md");
}

#[test]
fn a_service_without_the_hooks_has_nothing() -> Result<()> {
    let mut bare = start::<Bare>();
    assert!(Bare::identity().offers.is_empty() && bare.resources()?.is_empty());
    assert_eq!(bare.read_resource("a").unwrap_err().kind, ErrorKind::NotFound);
    assert_eq!(bare.web(http::get("/")).unwrap_err().kind, ErrorKind::NotFound);
    Ok(())
}
