//! A program with a host inside it: `cargo run --example embed`.

use paddock::{Auth, Config, Home, Host};
use serde_json::json;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    std::fs::create_dir(folder.path().join("notes"))?;
    let root = json!({ "host": "notes", "guest": "/wiki", "write": true });
    let wiki = json!({ "component": "builtin:wiki", "fs": [root] });
    let config = Config::empty(&folder)?.with_binding("Notes", wiki)?;
    let host = Host::new(&config, &Home::at(folder.path().join("home"))?)?;

    let session = host.session("example")?;
    let article = serde_json::from_value(json!({ "name": "deploy", "content": "On Tuesdays." }))?;
    println!("{}", session.call_tool("WikiService_ToSaveArticle", article).await?.text());

    host.set_binding("Vault", json!({ "component": "builtin:secrets", "secret-store": true }))
        .await?;
    session.tools().await.iter().for_each(|tool| println!("{}", tool.name));
    println!("{}", session.instructions().await);

    let routes = paddock::router(&host, Auth::Token(uuid::Uuid::new_v4().to_string()));
    let app = axum::Router::new().nest_service("/paddock", routes);
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let health = format!("http://{}/paddock/healthz", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, app).into_future());
    println!("{health}: {}", reqwest::get(&health).await?.status());

    host.stop().await;
    Ok(())
}
