//! What an embedding program can do that the binary cannot show.

use std::path::{Path, PathBuf};
use std::time::Duration;

use paddock::{Auth, CallErrorKind, Config, Home, Host, HostBuilder, ReloadError, Session, Trust};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A plain component whose one function passes its argument to an interface of the host's.
const BUYER: &str = r#"(component
  (import "acme:shop/prices@1.0.0" (instance $prices
    (export "of" (func (param "item" u32) (result u32)))))
  (core func $of (canon lower (func $prices "of")))
  (core module $main
    (import "" "of" (func $of (param i32) (result i32)))
    (func (export "price") (param i32) (result i32) (call $of (local.get 0))))
  (core instance $main (instantiate $main (with "" (instance (export "of" (func $of))))))
  (func (export "price") (param "item" u32) (result u32) (canon lift (core func $main "price"))))"#;

fn guest(name: &str) -> PathBuf {
    let built =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../guests/target/wasm32-wasip2/release");
    let component = built.join(name).with_extension("wasm");
    assert!(component.exists(), "{name}.wasm is not built; run `make test`");
    component
}

fn builder(toml: &str) -> (HostBuilder, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::parse(toml, folder.path().join("paddock.toml")).unwrap();
    (Host::builder(&config, &Home::at(folder.path().join("home")).unwrap()), folder)
}

async fn call(session: &Session, method: &str, arguments: Value) -> Result<String, CallErrorKind> {
    let reply = session.call_method(method, serde_json::from_value(arguments).unwrap()).await;
    reply.map(|it| it.text()).map_err(|it| it.kind)
}

#[tokio::test]
async fn bindings_come_change_and_go_while_the_others_keep_their_state() {
    let (builder, _folder) = builder("");
    let (host, probe) = (builder.build().unwrap(), json!({ "component": guest("probe") }));
    let (session, mut changes) = (host.default_session(), host.tool_changes());
    let count =
        async |binding: &str| call(&session, &format!("{binding}.ToCount"), json!({})).await;
    host.set_binding("A", &probe).await.unwrap();
    host.set_binding("B", &probe).await.unwrap();
    assert!(changes.has_changed().unwrap());
    assert_eq!([count("A").await, count("B").await], [Ok("1".into()), Ok("1".into())]);

    let relabelled = json!({ "component": guest("probe"), "config": { "label": "new" } });
    host.set_binding("B", relabelled).await.unwrap();
    assert_eq!([count("A").await, count("B").await], [Ok("2".into()), Ok("1".into())]);

    changes.mark_unchanged();
    host.remove_binding("B").await.unwrap();
    assert!(changes.has_changed().unwrap());
    assert_eq!([count("A").await, count("B").await], [Ok("3".into()), Err(CallErrorKind::Unknown)]);
    assert!(matches!(host.remove_binding("B").await, Err(ReloadError::Unknown(_))));
}

#[tokio::test]
async fn a_change_that_would_not_work_changes_nothing() {
    let (builder, _folder) = builder("");
    let host = builder.build().unwrap();
    let count = async || call(&host.default_session(), "A.ToCount", json!({})).await.unwrap();
    host.set_binding("A", json!({ "component": guest("probe") })).await.unwrap();
    assert_eq!(count().await, "1");

    let misspelt = host.set_binding("A", json!({ "compnent": "a.wasm" })).await.unwrap_err();
    assert!(
        matches!(&misspelt, ReloadError::Config(it) if it.to_string().contains("did you mean"))
    );
    let missing = host.set_binding("A", json!({ "component": "a.wasm" })).await.unwrap_err();
    assert!(matches!(&missing, ReloadError::Refused(it) if it[0].contains("does not exist")));
    assert_eq!(count().await, "2");
}

#[tokio::test]
async fn a_named_client_has_only_its_own_methods() {
    let probe = json!(guest("probe"));
    let toml =
        format!("bindings.A.component = {probe}\nclients.c.methods = ['A.ToCount', 'A.Reset']");
    let (builder, _folder) = builder(&toml);
    let host = builder.build().unwrap();
    let session = host.client_session("c", None).unwrap();
    assert_eq!(session.tools().await.len(), 1);
    assert_eq!(call(&session, "A.ToCount", json!({})).await, Ok("1".into()));
    for method in ["A.Reset", "A.ToMakeImage"] {
        assert_eq!(call(&session, method, json!({})).await, Err(CallErrorKind::Unknown));
    }
    assert!(host.client_session("stdio", None).is_err());
}

#[tokio::test]
async fn supplied_secrets_reach_only_the_binding_that_names_them() {
    let rogue = json!(guest("rogue"));
    let toml = format!(
        "[bindings.A]\ncomponent = {rogue}\nsecrets.KEY = {{ reveal = true }}\n[bindings.B]\ncomponent = {rogue}"
    );
    let (builder, _folder) = builder(&toml);
    let host = builder.secrets(|name| Some(format!("the value of {name}"))).build().unwrap();
    let reveal =
        async |method| call(&host.default_session(), method, json!({ "name": "KEY" })).await;
    assert_eq!(reveal("A.ToReveal").await, Ok("the value of KEY".into()));
    assert_eq!(reveal("B.ToReveal").await, Err(CallErrorKind::Denied));
}

#[tokio::test]
async fn an_added_interface_serves_only_the_bindings_that_are_granted_it() {
    let (builder, folder) = builder("");
    std::fs::write(folder.path().join("buyer.wasm"), wat::parse_str(BUYER).unwrap()).unwrap();
    let builder = builder.interface("acme:shop/prices@1.0.0", |prices| {
        prices.func_wrap("of", |guest, (item,): (u32,)| {
            Ok((item * guest.data().binding().len() as u32,))
        })
    });
    let host = builder.build().unwrap();

    let refusal =
        host.set_binding("Thief", json!({ "component": "buyer.wasm" })).await.unwrap_err();
    assert!(refusal.to_string().contains(r#"interfaces = ["acme:shop/prices"]"#), "{refusal}");
    let granted = json!({ "component": "buyer.wasm", "interfaces": ["acme:shop/prices"] });
    host.set_binding("Shop", granted).await.unwrap();
    assert_eq!(
        call(&host.default_session(), "Shop.price", json!({ "item": 5 })).await,
        Ok("20".into())
    );
    assert!(host.set_binding("Thief", json!({ "component": "buyer.wasm" })).await.is_err());
}

#[tokio::test]
async fn the_routes_work_under_a_prefix_of_another_app() {
    let (builder, folder) = builder(
        "[bindings.Notes]\ncomponent = 'builtin:wiki'\nfs = [{ host = 'notes', guest = '/wiki' }]",
    );
    std::fs::create_dir(folder.path().join("notes")).unwrap();
    let routes = paddock::router(&builder.build().unwrap(), Auth::Token("sesame".into()));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let base = format!("http://{}/inner", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, axum::Router::new().nest_service("/inner", routes)).into_future(),
    );

    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let get = async |path: &str, token: &str| {
        client.get(format!("{base}{path}")).bearer_auth(token).send().await.unwrap()
    };
    assert_eq!(get("/api/services", "wrong").await.status(), 401);
    let document: Value = get("/api/openapi.json", "sesame").await.json().await.unwrap();
    assert_eq!(document["servers"][0]["url"], "/inner");
    assert!(document["paths"]["/api/tools/WikiService_ToSearchWiki"].is_object());

    let console = get("", "").await;
    assert_eq!((console.status().as_u16(), console.url().path()), (200, "/inner/"));
    let page = get("/web-modules/Notes", "sesame").await;
    assert_eq!((page.status().as_u16(), page.url().path()), (200, "/inner/web-modules/Notes/"));
}

#[tokio::test]
async fn a_client_made_in_code_gets_a_token_and_loses_it() {
    let (builder, _folder) = builder("");
    let host = builder.build().unwrap();
    let config = host.config().with(&["clients", "ann", "methods"], ["A.*"]).unwrap();
    host.apply(&config).await.unwrap();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/api/client", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, paddock::router(&host, Auth::Generated)).into_future());

    let (client, token) =
        (reqwest::Client::builder().no_proxy().build().unwrap(), host.issue_token("ann").unwrap());
    let ask = async || client.get(&url).bearer_auth(&token).send().await.unwrap();
    assert_eq!(
        ask().await.json::<Value>().await.unwrap(),
        json!({ "name": "ann", "operator": false })
    );
    assert!(host.revoke_token("ann").unwrap() && host.issue_token("nobody").is_err());
    assert_eq!(ask().await.status(), 401);
}

#[tokio::test]
async fn a_dropped_host_leaves_no_task_behind() {
    let (builder, _folder) = builder(&format!(
        "[bindings.A]\ncomponent = {}\nconfig.fail = 'no'",
        json!(guest("probe"))
    ));
    let host = builder.build().unwrap();
    host.default_session().start();
    host.default_session().settle().await;
    drop(host);
    let tasks = tokio::runtime::Handle::current().metrics();
    let ended = async {
        while tasks.num_alive_tasks() > 0 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(30), ended).await.unwrap();
}

#[tokio::test]
async fn a_change_from_code_outlasts_a_rebuild_of_a_followed_config() {
    let toml = "bindings.A.component = 'a.wasm'\nbindings.B.component = 'a.wasm'";
    let (builder, folder) = builder(toml);
    std::fs::write(folder.path().join("paddock.toml"), toml).unwrap();
    std::fs::copy(guest("probe"), folder.path().join("a.wasm")).unwrap();
    let host = builder.build().unwrap();
    let edits = async {
        host.default_session().settle().await;
        host.remove_binding("B").await.unwrap();
        let mut changes = host.tool_changes();
        std::fs::copy(guest("pool"), folder.path().join("a.wasm")).unwrap();
        while host.status().bindings[0].service.as_ref().unwrap().name != "PoolService" {
            changes.changed().await.unwrap();
        }
        assert_eq!(host.status().bindings.len(), 1);
        host.stop().await;
    };
    tokio::join!(host.follow(Trust::AnyEdit), edits);
}
