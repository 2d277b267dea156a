use paddock_sdk::Result;
use paddock_sdk::serde_json::json;
use paddock_sdk::testing::FakeHost;

use super::SamplerService;

#[test]
fn the_greeting_comes_from_the_config() -> Result<()> {
    for (config, expected) in [(json!({}), "Hello, Ada!"), (json!({"greeting": "Hi"}), "Hi, Ada!")]
    {
        let mut sampler = FakeHost::new().config(config).start::<SamplerService>()?;
        assert_eq!(sampler.call("ToGreet", json!({ "name": "Ada" }))?.into_text(), expected);
    }
    Ok(())
}
