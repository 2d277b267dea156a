//! The library's sessions, which stdio alone cannot show: several at once on one host.

use std::path::Path;
use std::time::Duration;

use paddock::{CallErrorKind, Config, Home, Host, Initialization, Level, Session};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A host with one binding, `B`, of a test guest.
fn host(guest: &str, settings: &str) -> (Host, TempDir) {
    let built =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../guests/target/wasm32-wasip2/release");
    let component = built.join(guest).with_extension("wasm");
    assert!(component.exists(), "{guest}.wasm is not built; run `make test`");
    let folder = tempfile::tempdir().unwrap();
    let toml = format!("[bindings.B]\ncomponent = {}\n{settings}", json!(component));
    let config = Config::parse(&toml, folder.path().join("paddock.toml")).unwrap();
    (Host::new(&config, &Home::at(folder.path().join("home")).unwrap()).unwrap(), folder)
}

async fn call(session: &Session, method: &str, arguments: Value) -> String {
    let arguments = serde_json::from_value(arguments).unwrap();
    session.call_method(&format!("B.{method}"), arguments).await.unwrap().text()
}

async fn count(session: &Session) -> String {
    call(session, "ToCount", json!({})).await
}

#[tokio::test]
async fn assembling_a_host_starts_nothing() {
    let (host, folder) = host("probe", "");
    tokio::time::sleep(Duration::from_millis(50)).await;
    assert_eq!(host.status().bindings[0].level, Level::Configured);
    assert!(!folder.path().join("home").exists());
}

#[tokio::test]
async fn a_shared_instance_outlives_and_serves_every_session() {
    let (host, _folder) = host("probe", "");
    let (a, b) = (host.session("a").unwrap(), host.session("b").unwrap());
    assert_eq!(count(&a).await, "1");
    a.close().await;
    assert_eq!(count(&b).await, "2");
    let seen: Value = call(&b, "ToDescribeBinding", json!({})).await.parse().unwrap();
    assert_eq!(seen["caller"]["session"], "b");
}

#[tokio::test]
async fn a_session_has_its_own_instance_and_initialization_state() {
    let (host, _folder) = host("lazy", "");
    let (a, b) = (host.session("a").unwrap(), host.session("b").unwrap());
    assert_eq!([count(&a).await, count(&a).await], ["1", "2"]);

    let status = host.status().bindings.remove(0);
    let state = |key| status.sessions.iter().find(|it| it.key == key).unwrap().initialization;
    assert_eq!([state("a"), state("b")], [Initialization::Completed, Initialization::Skipped]);
    assert_eq!(count(&b).await, "1");

    a.close().await;
    let refusal = a.call_method("B.ToCount", Default::default()).await.unwrap_err();
    assert_eq!(refusal.kind, CallErrorKind::Cancelled);
    assert_eq!([count(&host.session("a").unwrap()).await, count(&b).await], ["1", "2"]);
}

#[tokio::test]
async fn a_burst_of_calls_never_splits_a_stateful_service() {
    let (host, _folder) = host("probe", "concurrency = 8\nconfig = { sleep_ms = 50 }");
    let sessions: Vec<_> = (0..40).map(|key| host.session(&key.to_string()).unwrap()).collect();
    sessions.iter().for_each(Session::start);
    let counts = futures::future::join_all(sessions.iter().map(count)).await;
    let mut counts: Vec<u32> = counts.iter().map(|it| it.parse().unwrap()).collect();
    counts.sort();
    assert_eq!(counts, (1..=40).collect::<Vec<_>>());
}

#[tokio::test]
async fn dropping_a_call_does_not_cost_others_their_state() {
    let (host, _folder) = host("probe", "");
    let session = host.default_session();
    assert_eq!(count(&session).await, "1");
    let spin = call(&session, "ToSpin", json!({ "ms": 1500 }));
    assert!(tokio::time::timeout(Duration::from_millis(50), spin).await.is_err());
    assert_eq!(count(&session).await, "2");
}

#[tokio::test]
async fn nothing_runs_on_a_stopped_host() {
    let (host, _folder) = host("probe", "");
    count(&host.default_session()).await;
    host.stop().await;
    let refusal = host.session("late").unwrap().call_method("B.ToCount", Default::default()).await;
    assert_eq!(refusal.unwrap_err().kind, CallErrorKind::Cancelled);
}

#[tokio::test]
async fn sessions_past_the_limit_are_refused_until_one_closes() {
    let (host, _folder) = host("probe", "[limits]\nsessions = 2");
    let first = host.session("a").unwrap();
    assert!(host.session("b").is_ok() && host.session("a").is_ok());
    let refusal = host.session("c").err().unwrap();
    assert!(refusal.message.contains("`limits.sessions`"), "{refusal}");
    first.close().await;
    assert!(host.session("c").is_ok());
}
