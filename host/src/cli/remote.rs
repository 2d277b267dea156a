//! The commands that a running host answers.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use http::Method;
use serde_json::{Map, Value};

use super::running::{Hosts, Running, segment};
use super::{call, logs, print, remark, report};
use crate::{BindingStatus, Initialization, Status, printable};

/// For a binding that is starting, whose outcome is what the user wants to know.
const PATIENCE: Duration = Duration::from_secs(2);

async fn settled(host: &Running) -> Result<Status> {
    let asked = Instant::now();
    loop {
        let status: Status = host.ask(Method::GET, "/api/services").await?;
        let is_starting =
            status.bindings.iter().any(|it| it.initialization == Initialization::Pending);
        if !is_starting || asked.elapsed() > PATIENCE {
            return Ok(status);
        }
        tokio::time::sleep(PATIENCE / 40).await;
    }
}

pub async fn status(host: &Running, others: usize, json: bool) -> Result<()> {
    let status = settled(host).await?;
    if !json {
        remark(match others {
            0 => "From the host that is running this config:".into(),
            _ => format!("From one of the {} hosts that are running this config:", others + 1),
        });
    }
    report::show_status(&status, json)
}

pub async fn tools(host: &Running, json: bool) -> Result<()> {
    let status = settled(host).await?;
    report::show_tools(status, &host.ask::<Vec<_>>(Method::GET, "/api/tools").await?, json)
}

pub async fn call(
    host: &Running,
    name: &str,
    arguments: Map<String, Value>,
    json: bool,
) -> Result<()> {
    // So that a call just after a build or an edit is to the new version.
    if let Err(error) = host.catch_up().await {
        remark(format!("warning: the running host has not taken up the last edit: {error}"));
    }
    let path = format!("/api/tools/{}", segment(name));
    let mut answer = host.exchange(Method::POST, &path, serde_json::to_vec(&arguments)?).await?;
    let failure = answer["error"]["message"].as_str().map(|it| anyhow!("{it}"));
    if answer.as_object_mut().is_some_and(|it| it.shift_remove("error").is_some() && it.is_empty())
    {
        return failure.map_or(Ok(()), Err);
    }
    call::show(&serde_json::from_value(answer)?, failure, json)
}

pub async fn logs(host: &Running, wanted: &logs::Flags) -> Result<()> {
    // Opened first, so that nothing falls between the two.
    let events = match wanted.follow {
        true => Some(host.send(Method::GET, "/api/events", Vec::new()).await?),
        false => None,
    };
    let binding = wanted.binding.iter().map(|it| format!("&binding={}", segment(it)));
    let path = format!("/api/logs?last={}{}", wanted.last, binding.collect::<String>());
    let entries: Vec<_> = host.ask(Method::GET, &path).await?;
    logs::show(&entries, wanted.json)?;
    match events {
        Some(events) => logs::follow(events.into_body(), &entries, wanted).await,
        None => Ok(()),
    }
}

/// Every host, since each editor has its own and all are meant.
pub async fn control(
    Hosts { answering: hosts, silent }: &Hosts,
    binding: &str,
    order: &str,
) -> Result<()> {
    if hosts.len() + silent == 0 {
        bail!(
            "no host is running this config, so there is nothing to {order}; see `paddock serve`"
        );
    }
    let path = format!("/api/services/{}/{order}", segment(binding));
    let answers = hosts.iter().map(|host| host.ask::<Option<BindingStatus>>(Method::POST, &path));
    for status in futures::future::join_all(answers).await {
        let Some(status) = status? else {
            print(printable(&format!("{binding} was removed, and its last calls are cancelled.")))?;
            continue;
        };
        match &status.error {
            Some(error) if !status.stopped => bail!("{binding} is not working: {error}"),
            _ => print(printable(&format!("{binding} is {}.", report::state(&status))))?,
        }
    }
    if *silent > 0 {
        bail!("{silent} of the hosts that run this config did not answer; resume or end them");
    }
    Ok(())
}
