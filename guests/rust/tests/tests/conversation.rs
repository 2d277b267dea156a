//! Progress, events, questions and the directory, against the fake host.

use paddock_sdk::serde_json::json;
use paddock_sdk::testing::FakeHost;
use paddock_sdk::user::{self, Answer};
use paddock_sdk::{ErrorKind, Result, binding, directory};

#[paddock_sdk::data]
#[derive(Debug, PartialEq)]
enum Size {
    /// A small one
    Small,
    Large,
}

#[paddock_sdk::data]
#[derive(Debug, PartialEq)]
enum Milk {
    Cow,
    Oat,
}

#[paddock_sdk::data]
#[derive(Debug, PartialEq)]
struct Order {
    /// Which cup.
    size: Option<Size>,
    milk: Option<Milk>,
    cups: Option<u8>,
    #[schemars(email)]
    email: String,
    #[serde(default)]
    refills: Vec<Size>,
}

#[paddock_sdk::data]
#[derive(Debug)]
struct Nested {
    order: Order,
}

#[test]
fn what_a_service_tells_its_caller_is_kept() -> Result<()> {
    let host = FakeHost::new();
    binding::progress(1.0, Some(2.0), Some("half"));
    binding::resource_updated("notes/a");
    binding::emit("saved", &json!({ "id": 1 }))?;
    assert_eq!(binding::emit("two words", &()).unwrap_err().kind, ErrorKind::Invalid);
    assert_eq!(binding::emit("big", &"x".repeat(65_536)).unwrap_err().kind, ErrorKind::Invalid);

    assert_eq!(host.progress(), [(1.0, Some(2.0), Some("half".into()))]);
    assert_eq!(host.updated_resources(), ["notes/a"]);
    assert_eq!(host.events(), [("saved".into(), json!({ "id": 1 }))]);
    Ok(())
}

#[test]
fn a_type_becomes_a_form_and_its_answer() -> Result<()> {
    let given = json!({ "size": "Small", "email": "a@example.com" });
    let host = FakeHost::new().answer("order", Answer::Accepted(given));
    let order = user::ask::<Order>("order", "What will it be?")?.accepted().unwrap();
    assert_eq!((order.size, order.cups), (Some(Size::Small), None));

    let sizes = json!([
        { "const": "Large", "title": "Large" },
        { "const": "Small", "title": "A small one" },
    ]);
    let fields = json!({
        "size": { "description": "Which cup.", "type": "string", "oneOf": sizes },
        "milk": { "type": "string", "enum": ["Cow", "Oat"] },
        "cups": { "type": "integer", "minimum": 0, "maximum": 255 },
        "email": { "type": "string", "format": "email" },
        "refills": { "type": "array", "items": { "anyOf": sizes }, "default": [] },
    });
    let form = json!({ "type": "object", "properties": fields, "required": ["email"] });
    assert_eq!(host.questions()[0].schema, form);
    Ok(())
}

#[test]
fn a_raw_form_gets_its_defaults() -> Result<()> {
    FakeHost::new().answer("confirm", Answer::Accepted(json!({})));
    let sure = json!({ "type": "boolean", "default": true });
    let form = json!({ "type": "object", "properties": { "sure": sure } });
    let answer = user::ask_form("confirm", "Sure?", &form)?.accepted().unwrap();
    assert_eq!(answer.as_str(), r#"{"sure":true}"#);
    Ok(())
}

#[test]
fn a_question_can_go_unanswered_or_wrong() -> Result<()> {
    let host = FakeHost::new().answer("closed", Answer::Dismissed);
    host.answer("wrong", Answer::Accepted(json!({ "email": 1 })));
    assert_eq!(user::ask::<Order>("other", "")?, Answer::Declined);
    assert_eq!(user::ask::<Order>("closed", "")?, Answer::Dismissed);
    assert_eq!(user::ask::<Order>("wrong", "").unwrap_err().kind, ErrorKind::Invalid);
    assert!(user::ask::<Nested>("other", "").unwrap_err().message.contains("`order` is not"));
    Ok(())
}

#[test]
fn the_directory_needs_its_grant() -> Result<()> {
    let host = FakeHost::new();
    assert_eq!(directory::bindings().unwrap_err().kind, ErrorKind::Denied);
    host.directory(json!([{ "name": "Notes", "service": null, "added-later": 1 }]));
    assert_eq!(directory::bindings()?[0].name, "Notes");
    Ok(())
}
