use paddock_sdk::Result;
use paddock_sdk::serde_json::json;
use paddock_sdk::testing::FakeHost;

use super::TemplateNameService;

#[test]
fn a_greeting_is_counted() -> Result<()> {
    let mut service = FakeHost::new().start::<TemplateNameService>()?;

    let greeting = service.call("ToGreet", json!({ "name": "Ada" }))?;
    assert_eq!(greeting.into_text(), "Hello, Ada!");

    let count: u64 = service.call("ToCountGreetings", json!({}))?.parse()?;
    assert_eq!(count, 1);
    Ok(())
}
