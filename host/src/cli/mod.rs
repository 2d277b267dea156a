//! The command line: runs the chosen command and turns its outcome into an exit status.

mod add;
mod args;
mod author;
mod call;
mod changes;
mod client;
mod data;
mod draft;
mod entry;
pub(crate) mod import;
mod init;
mod inspect;
mod locate;
mod logger;
mod logs;
mod progress;
mod prompt;
mod remote;
mod report;
mod running;
mod secret;
mod serve;
mod undo;
mod update;

use std::fmt::Display;
use std::io::{Read, Write};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser};
use log::LevelFilter;

use self::args::{Args, Command};
use self::inspect::Looker;
use self::running::Hosts;
use crate::sandbox::{self, Compiler};
use crate::text::terminal_safe;
use crate::{Config, Home, Host, Session, Trust, os, printable};

/// A mistake in how the command was typed, which exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

#[derive(Debug, thiserror::Error)]
#[error("stopped by a signal")]
struct Interrupted;

pub fn main() -> ExitCode {
    let args = Args::parse();
    match args.command {
        Command::Serve { .. } => logger::install(LevelFilter::Info, LevelFilter::Info),
        Command::Call { .. } => logger::install(LevelFilter::Off, LevelFilter::Info),
        _ => logger::install(LevelFilter::Off, LevelFilter::Off),
    }
    let outcome = run(args);
    log::logger().flush();
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    remark(format!("error: {error}"));
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

fn run(Args { config: named, standalone, command }: Args) -> Result<()> {
    if let Command::Compile { memory, processor_seconds } = command {
        return compile(memory, processor_seconds);
    }
    let home = &Home::from_env()?;
    let config = || locate::trusted_config(named.as_deref(), home);
    let running = || match locate::find(named.as_deref(), home) {
        Ok(path) if !standalone => block_on(Hosts::find(&path, home)),
        _ => Ok(Hosts::default()),
    };
    let control = |binding: String, order| block_on(remote::control(&running()?, &binding, order));
    match command {
        Command::Serve { http, no_auth } => {
            let trust = if named.is_some() { Trust::AnyEdit } else { Trust::Recorded };
            match http {
                Some(address) => serve::over_http(&config()?, home, trust, &address, no_auth),
                None => serve::over_stdio(&config()?, home, trust),
            }
        }
        Command::Call { tool, arguments, json } => {
            let arguments = call::arguments(arguments.as_deref())?;
            match running()?.first()? {
                Some(host) => block_on(remote::call(host, &tool, arguments, json)),
                None => with_host(&config()?, home, async |it| {
                    call::run(&it, &tool, arguments, json).await
                }),
            }
        }
        Command::Tools { json } => match running()?.first()? {
            Some(host) => block_on(remote::tools(host, json)),
            None => with_host(&config()?, home, async |it| report::tools(&it, json).await),
        },
        Command::Status { json } => match &running()? {
            hosts if let Some(host) = hosts.first()? => {
                block_on(remote::status(host, hosts.answering.len() - 1, json))
            }
            _ => with_host(&config()?, home, async |it| report::status(&it, json).await),
        },
        Command::Logs(flags) => match running()?.first()? {
            Some(host) => block_on(remote::logs(host, &flags)),
            None => logs::from_disk(&config()?, home, &flags),
        },
        Command::Start { binding } => control(binding, "start"),
        Command::Stop { binding } => control(binding, "stop"),
        Command::Restart { binding } => control(binding, "restart"),
        Command::Client(command) => client::run(command, named.as_deref(), home),
        Command::Check => {
            let config = config()?;
            with_host(&config, home, async |it| report::check(it.host(), config.path()).await)
        }
        Command::Secret(command) => {
            let (config, is_set) = (config()?, matches!(command, args::SecretCommand::Set { .. }));
            secret::run(command, &config.secrets(home))?;
            // An edit may have been refused for want of it.
            is_set.then(|| running::nudge(config.path(), home));
            Ok(())
        }
        Command::Compile { .. } => unreachable!("it needs no home, and is handled above"),
        Command::Init => init::run(named.as_deref(), home),
        Command::Import { file, unconfined } => {
            import::run(&file, &unconfined, named.as_deref(), home)
        }
        Command::Add(flags) => add::run(&flags, named.as_deref(), home),
        Command::Update { bindings, yes, undo } => {
            update::run(&config()?, home, &bindings, yes, undo)
        }
        Command::Data(command) => data::run(command, &config()?, home),
        Command::New { name, lang } => author::new::project(&name, lang, home),
        Command::Sdk { lang } => author::new::sdk(lang),
        Command::Wit { path, wasm } => author::wit::run(&path, wasm),
        Command::Build { folder, watch } => {
            let build = async { author::build::run(&Looker::new(home)?, &folder, watch).await };
            match block_on(unless_interrupted(build)) {
                Err(error) if watch && error.is::<Interrupted>() => Ok(()),
                outcome => outcome,
            }
        }
        Command::Inspect { component, json } => {
            block_on(async { inspect::run(&Looker::new(home)?, &component, json).await })
        }
        Command::Publish { reference, component } => block_on(async {
            author::publish::run(&Looker::new(home)?, &reference, &component).await
        }),
        Command::Trust => locate::trust(named.as_deref(), home),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "paddock", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

fn compile(memory: u64, processor_seconds: u64) -> Result<()> {
    os::limit_this_process(memory, processor_seconds);
    let mut wasm = Vec::new();
    std::io::stdin().read_to_end(&mut wasm)?;
    let engine = sandbox::engine().map_err(|error| anyhow!("{error}"))?;
    let compiled = sandbox::compile(&engine, &wasm).map_err(|reason| anyhow!(reason))?;
    let mut output = std::io::stdout();
    Ok(output.write_all(&compiled).and_then(|()| output.flush())?)
}

/// Runs `work` on a new host, and stops the host after it or on a signal.
fn with_host<T>(
    config: &Config,
    home: &Home,
    work: impl AsyncFnOnce(Session) -> Result<T>,
) -> Result<T> {
    block_on(async {
        let host = new_host(config, home)?;
        let outcome = unless_interrupted(work(host.default_session())).await;
        host.stop().await;
        outcome
    })
}

fn new_host(config: &Config, home: &Home) -> Result<Host> {
    os::allow_many_files();
    Ok(Host::builder(config, home).compiler(Compiler::Process(os::this_program()?)).build()?)
}

/// One thread serves everything, so that a short call never waits for another to wake. Long calls
/// and compilations get threads of their own.
fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    run_on(tokio::runtime::Builder::new_current_thread().enable_all().build()?, work)
}

fn run_on<T>(runtime: tokio::runtime::Runtime, work: impl Future<Output = Result<T>>) -> Result<T> {
    let outcome = runtime.block_on(work);
    // A compilation that nobody is waiting for need not finish.
    runtime.shutdown_background();
    outcome
}

/// From here on a signal no longer ends the process by itself, so ask any question before this.
async fn unless_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let interrupted = os::interrupted()?;
    tokio::select! {
        outcome = work => outcome,
        () = interrupted => Err(Interrupted.into()),
    }
}

/// Writes a result to standard output. A reader that has had enough is not an error.
fn print(result: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{result}") {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|error| anyhow!("cannot write the result: {error}")),
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(terminal_safe(&serde_json::to_string_pretty(value)?))
}

/// Writes a remark to standard error.
fn remark(text: impl Display) {
    // In one write, so that no reader sees half a line.
    let _ = std::io::stderr().write_all((printable(&text.to_string()) + "\n").as_bytes());
}

/// As it must be typed in a command that the user is told to run.
fn shell_word(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into_owned()
}
