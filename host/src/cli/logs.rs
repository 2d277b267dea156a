//! `paddock logs`.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::{print, remark, terminal_safe};
use crate::{Config, Home, printable};

pub fn run(
    config: &Config,
    home: &Home,
    binding: Option<&str>,
    last: usize,
    json: bool,
) -> Result<()> {
    let trail =
        config.audit_trail(home).map_err(|it| anyhow!("cannot read the audit trail: {it}"))?;
    let mut entries = VecDeque::new();
    for entry in trail.filter(|entry| binding.is_none_or(|name| entry["binding"] == name)) {
        entries.push_back(entry);
        if entries.len() > last {
            entries.pop_front();
        }
    }
    if entries.is_empty() {
        remark("Nothing is recorded yet.");
    }
    let show =
        |entry: &Value| if json { terminal_safe(&entry.to_string()) } else { describe(entry) };
    entries.iter().map(show).try_for_each(print)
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
