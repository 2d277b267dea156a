//! Turns a component into machine code, within the limits on time and memory.

use std::path::PathBuf;
use std::process::Stdio;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use wasmtime::{Config, Engine};

use crate::capabilities::{Exceeded, Limits};
use crate::{os, task, text};

/// The hidden command that runs [`compile`] on standard input and output.
pub const COMPILE_COMMAND: &str = "compile-component";

pub enum Compiler {
    /// A thread cannot be stopped or given a memory limit: past the time limit, only the waiting
    /// for it ends.
    Threads,
    /// A `paddock` program, the same as this one.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Process(PathBuf),
}

pub fn engine() -> wasmtime::Result<Engine> {
    Engine::new(&settings())
}

pub(super) fn settings() -> Config {
    let mut config = Config::new();
    config.epoch_interruption(true);
    // What interpreters expect of a native stack. Only the part that is used takes memory.
    config.max_wasm_stack(8 << 20).async_stack_size(10 << 20);
    // Callers are told a panic's text, so nothing reads a backtrace or its address map.
    config.wasm_backtrace_max_frames(None).generate_address_map(false);
    config
}

/// The error continues the sentence "the component …".
pub fn compile(engine: &Engine, wasm: &[u8]) -> Result<Vec<u8>, String> {
    // In rayon's one shared pool, a small component would wait for a large one.
    let pool = rayon::ThreadPoolBuilder::new().start_handler(|_| os::lower_thread_priority());
    let pool = pool.build().map_err(cannot_compile)?;
    pool.install(|| engine.precompile_component(wasm)).map_err(|error| {
        let cause = text::clip(&error.root_cause().to_string(), 300);
        format!("is damaged or not valid ({cause}); build or copy it again")
    })
}

fn cannot_compile(reason: impl std::fmt::Display) -> String {
    format!("cannot be compiled: {reason}")
}

impl Compiler {
    pub async fn run(
        &self,
        engine: &Engine,
        wasm: Vec<u8>,
        limits: &Limits,
    ) -> Result<Vec<u8>, String> {
        let work = async {
            match self {
                Self::Process(program) => in_process(Command::new(program), &wasm, limits).await,
                Self::Threads => {
                    let engine = engine.clone();
                    task::blocking(move || compile(&engine, &wasm)).await
                }
            }
        };
        let late = |_| cannot_compile(Exceeded::time("compile-time", limits.compile_time));
        tokio::time::timeout(limits.compile_time, work).await.map_err(late)?
    }
}

async fn in_process(mut command: Command, wasm: &[u8], limits: &Limits) -> Result<Vec<u8>, String> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from) as u64;
    let processor_seconds = (limits.compile_time.as_secs() + 1) * cores;
    command.args([
        COMPILE_COMMAND,
        &limits.compile_memory.to_string(),
        &processor_seconds.to_string(),
    ]);
    command.env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.kill_on_drop(true).spawn().map_err(cannot_compile)?;
    if let Some(mut input) = child.stdin.take() {
        // If it has died, its status says why.
        let _ = input.write_all(wasm).await;
    }

    let output = child.wait_with_output().await.map_err(cannot_compile)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let is_out_of_memory =
        ["memory", "temporarily unavailable"].iter().any(|it| complaint.contains(it));
    match complaint.trim().strip_prefix("error: ") {
        _ if output.status.success() => Ok(output.stdout),
        Some(reason) if reason.starts_with("is damaged") => Err(reason.to_owned()),
        _ if is_out_of_memory => {
            Err(cannot_compile(Exceeded::size("compile-memory", limits.compile_memory)))
        }
        _ => Err(cannot_compile(format!(
            "the compiler ended ({}): {}",
            output.status,
            text::clip(&complaint, 300)
        ))),
    }
}
