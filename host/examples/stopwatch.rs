//! Times the library for `make bench-wide`, on `./paddock.toml`.
//!
//! Each line of input is a call, `{"name", "arguments"}`, or `{}` to list the tools. Each line of
//! output is `[result, nanoseconds]`.

use std::time::Instant;

use paddock::{Config, Home, Host, Session};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let _entered = runtime.enter();
    let host = Host::new(&Config::load("paddock.toml")?, &Home::from_env()?)?;
    let session = host.default_session();
    runtime.block_on(session.settle());
    for line in std::io::stdin().lines() {
        println!("{}", runtime.block_on(answer(&session, serde_json::from_str(&line?)?))?);
    }
    runtime.block_on(host.stop());
    Ok(())
}

async fn answer(session: &Session, mut request: Value) -> Result<Value> {
    let arguments = request["arguments"].take();
    let Some(tool) = request["name"].as_str() else {
        let start = Instant::now();
        let (tools, elapsed) = (session.tools().await, start.elapsed());
        return Ok(json!([{ "tools": tools }, elapsed.as_nanos()]));
    };
    let (arguments, start) = (serde_json::from_value(arguments)?, Instant::now());
    let (reply, elapsed) = (session.call_tool(tool, arguments).await?, start.elapsed());
    Ok(json!([{ "content": reply.content }, elapsed.as_nanos()]))
}
