//! `paddock logs`.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use futures::{StreamExt, TryStreamExt};
use http_body_util::BodyExt;
use serde_json::Value;
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::io::StreamReader;

use super::{print, remark, terminal_safe};
use crate::{Config, Home, printable};

#[derive(clap::Args)]
pub struct Flags {
    /// Only this binding's entries
    pub binding: Option<String>,
    /// How many of the newest entries to show
    #[arg(short = 'n', long, default_value_t = 100, value_name = "COUNT")]
    pub last: usize,
    /// Go on showing a running host's entries as they come
    #[arg(short, long)]
    pub follow: bool,
    /// Print them as JSON lines
    #[arg(long)]
    pub json: bool,
}

pub fn from_disk(config: &Config, home: &Home, flags: &Flags) -> Result<()> {
    if flags.follow {
        bail!("no host is running this config, so there is nothing to follow");
    }
    let entries = config.audit_trail(home, flags.binding.as_deref(), flags.last);
    show(&entries.map_err(|it| anyhow!("cannot read the audit trail: {it}"))?, flags.json)
}

pub fn show(entries: &[Value], json: bool) -> Result<()> {
    if entries.is_empty() {
        remark("Nothing is recorded yet.");
    }
    entries
        .iter()
        .try_for_each(|it| print(if json { terminal_safe(&it.to_string()) } else { describe(it) }))
}

pub async fn follow(events: hyper::body::Incoming, shown: &[Value], flags: &Flags) -> Result<()> {
    let events = StreamReader::new(events.into_data_stream().map_err(std::io::Error::other));
    let mut lines = FramedRead::new(events, LinesCodec::new());
    while let Some(Ok(line)) = lines.next().await {
        let entry: Value =
            line.strip_prefix("data:").and_then(|it| it.parse().ok()).unwrap_or_default();
        let is_wanted = flags.binding.as_ref().is_none_or(|name| entry["binding"] == *name);
        match entry["event"].as_str() {
            Some("call" | "denial") if is_wanted && !shown.contains(&entry) => {
                show(&[entry], flags.json)?
            }
            Some("missed") => remark(format!("({} came too fast to show)", entry["count"])),
            _ => {}
        }
    }
    remark("The host has stopped.");
    Ok(())
}

fn describe(entry: &Value) -> String {
    let text = |key: &str| entry[key].as_str().unwrap_or_default();
    let rest = match entry["duration_us"].as_u64() {
        None => format!("was denied {}", text("denied")),
        Some(micros) => {
            let tools =
                entry["upstream_tools"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let tools: String = tools.map(|tool| format!("  -> {tool}")).collect();
            format!("{} in {:.1?}{tools}", text("outcome"), Duration::from_micros(micros))
        }
    };
    let call = format!("{}.{}", text("binding"), text("method"));
    let line =
        format!("{}  {}  {}  {rest}", text("time"), text("client"), call.trim_start_matches('.'));
    printable(&line).replace('\n', " ")
}
