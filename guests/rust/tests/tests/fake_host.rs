//! The SDK's wrappers of the host's imports, against the fake host.

use std::time::Duration;

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::http::{self, Response};
use paddock_sdk::mcp::{self, Upstream};
use paddock_sdk::serde_json::json;
use paddock_sdk::testing::FakeHost;
use paddock_sdk::{Content, Error, ErrorKind, Output, ResourceBody, Result, secret_store, secrets};

const URL: &str = "https://example.com/rates";
const FILES: Upstream = Upstream::named("files");

#[paddock_sdk::data]
struct Config {
    region: String,
}

#[derive(Default)]
struct Regional {
    region: String,
}

#[paddock_sdk::service]
impl Regional {
    fn initialize(&mut self, config: Config) {
        self.region = config.region;
    }

    fn instructions(&self) -> String {
        format!("Stay in {}.", self.region)
    }

    fn stop(&mut self) {
        binding::log(LogLevel::Warn, "stopped");
    }

    pub fn to_locate(&self, town: &str) -> String {
        format!("{town}, {}", self.region)
    }
}

fn kind<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind)
}

#[test]
fn a_service_is_initialized_called_and_stopped() -> Result<()> {
    let host = FakeHost::new().config(json!({ "region": "eu" }));
    let mut instance = host.start::<Regional>()?;
    assert_eq!(instance.service.region, "eu");
    assert_eq!(instance.methods()?[0].name, "ToLocate");
    assert_eq!(instance.instructions(), "Stay in eu.");
    assert_eq!(instance.call("ToLocate", json!({ "town": "Łódź" }))?.into_text(), "Łódź, eu");
    instance.stop();
    assert_eq!(host.logs(), [(LogLevel::Warn, "stopped".into())]);
    Ok(())
}

#[test]
fn a_wrong_config_stops_the_start() {
    let host = FakeHost::new().config(json!({ "region": 1 }));
    assert_eq!(kind(host.start::<Regional>()), Some(ErrorKind::Invalid));
}

#[test]
fn the_binding_is_as_the_test_says() {
    let host = FakeHost::new().name("GitHub").caller("reviewer", "s1");
    assert_eq!((&*binding::name(), &*binding::key()), ("GitHub", "github"));
    let caller = binding::caller();
    assert_eq!((&*caller.client, &*caller.session), ("reviewer", "s1"));
    binding::methods_changed();
    assert_eq!(host.method_changes(), 1);
}

#[test]
fn what_was_not_set_up_is_denied() {
    let host = FakeHost::new()
        .http(URL, |_| Ok(Response::new(200, "")))
        .tool("files", "read", |_| Ok(Output::default()))
        .secret("A", "a");
    for refusal in [
        kind(http::get(format!("{URL}/old")).send()),
        kind(Upstream::named("mail").ping()),
        kind(FILES.call_tool("write", &json!({}))),
        kind(secrets::reveal("B")),
        kind(secret_store::names()),
        kind(secret_store::add("B", "b")),
    ] {
        assert_eq!(refusal, Some(ErrorKind::Denied));
    }
    assert_eq!(host.requests(), []);
}

#[test]
fn a_host_is_hidden_from_other_threads_and_from_the_next_host() {
    FakeHost::new().secret("TOKEN", "hunter2");
    assert!(std::thread::spawn(secrets::names).join().unwrap().is_empty());
    assert_eq!(secrets::reveal("TOKEN"), Ok("hunter2".into()));
    FakeHost::new();
    assert!(secrets::names().is_empty());
}

#[test]
fn a_request_reaches_its_answer_whole() -> Result<()> {
    let host = FakeHost::new().http(URL, |request| Ok(Response::new(201, &*request.body)));
    let request = http::post(format!("{URL}?a=1")).timeout(Duration::from_secs(2)).json(&[7])?;
    assert_eq!(request.clone().send()?.success()?.json::<[u8; 1]>()?, [7]);
    assert_eq!(request.headers, [("content-type".into(), "application/json".into())]);
    assert_eq!(host.requests(), [request]);
    Ok(())
}

#[test]
fn a_timeout_is_rounded_up_and_capped() -> Result<()> {
    let host = FakeHost::new().http(URL, |_| Ok(Response::new(200, "")));
    http::get(URL).timeout(Duration::from_nanos(1)).send()?;
    http::get(URL).timeout(Duration::MAX).send()?;
    let sent: Vec<_> = host.requests().iter().map(|r| r.timeout.unwrap().as_millis()).collect();
    assert_eq!(sent, [1, u32::MAX.into()]);
    Ok(())
}

#[test]
fn an_answer_can_be_a_refusal_or_an_error() {
    let late = || Error::new(ErrorKind::TimedOut, "late");
    FakeHost::new()
        .http(URL, |_| Ok(Response::new(404, "gone")))
        .http(&format!("{URL}?slow"), move |_| Err(late()));
    let refusal = http::get(URL).send().and_then(Response::success);
    assert_eq!(refusal, Err(Error::failed("the server answered 404: gone")));
    assert_eq!(http::get(format!("{URL}?slow")).send(), Err(late()));
}

#[test]
fn a_tool_is_listed_and_may_itself_call_the_host() -> Result<()> {
    FakeHost::new().tool("files", "read", |path| Output::data(&(binding::name(), path)));
    assert_eq!(mcp::upstreams(), [FILES]);
    assert_eq!(FILES.initialize()?.name, "files");
    assert_eq!(FILES.list_tools()?[0].name, "read");
    assert_eq!(FILES.call_tool("read", &json!({ "a": 1 }))?.into_text(), r#"["Test",{"a":1}]"#);
    assert_eq!(kind(FILES.call_tool("read", &[1])), Some(ErrorKind::Invalid));
    Ok(())
}

#[test]
fn resources_and_prompts_are_listed_and_read() -> Result<()> {
    FakeHost::new().resource("files", "note:a", "Alpha").prompt("files", "echo", Ok);
    assert!(FILES.list_resources()?[0].as_str().contains("note:a"));
    let [Content::Resource(note)] = &FILES.read_resource("note:a")?[..] else { panic!() };
    assert_eq!(note.body, ResourceBody::Text("Alpha".into()));
    assert_eq!(kind(FILES.read_resource("note:b")), Some(ErrorKind::NotFound));
    assert_eq!(FILES.list_prompts()?[0].as_str(), r#"{"name":"echo"}"#);
    assert_eq!(FILES.get_prompt("echo", &json!({ "a": 1 }))?.as_str(), r#"{"a":1}"#);
    Ok(())
}

#[test]
fn the_store_keeps_the_rules_of_the_real_one() -> Result<()> {
    let host = FakeHost::new().secret_store();
    secret_store::add("KEY", "first")?;
    for (name, value) in [("KEY", "second"), ("a b", "value"), ("", "value"), ("EMPTY", "")] {
        assert_eq!(kind(secret_store::add(name, value)), Some(ErrorKind::Invalid), "{name}");
    }
    assert_eq!(secret_store::names()?, ["KEY"]);
    assert_eq!(host.stored_secret("KEY").as_deref(), Some("first"));
    Ok(())
}
