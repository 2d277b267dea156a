//! Times `paddock serve` as a client sees it: an echo's round trip, and start to first result.
//!
//! It has a client of its own, so that building requests and parsing replies are not timed.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
enum Wire {
    Pipes,
    SocketPairs,
}

struct Server {
    child: Child,
    input: Box<dyn Write>,
    output: BufReader<Box<dyn Read>>,
    line: String,
}

impl Server {
    fn start(folder: &Path, wire: Wire) -> Result<Self> {
        let channel = || -> Result<(OwnedFd, OwnedFd)> {
            Ok(match wire {
                Wire::Pipes => std::io::pipe().map(|(read, write)| (read.into(), write.into()))?,
                Wire::SocketPairs => UnixStream::pair().map(|(a, b)| (a.into(), b.into()))?,
            })
        };
        let ((stdin, input), (output, stdout)) = (channel()?, channel()?);
        let child = Command::new(std::env::var("PADDOCK_BIN").context("run `make bench`")?)
            .args(["--config", "paddock.toml", "serve"])
            .current_dir(folder)
            .env("PADDOCK_HOME", folder.join("home"))
            .stdin(Stdio::from(stdin))
            .stdout(Stdio::from(stdout))
            .spawn()?;
        let output: Box<dyn Read> = Box::new(std::fs::File::from(output));
        let mut server = Self {
            child,
            input: Box::new(std::fs::File::from(input)),
            output: BufReader::with_capacity(1 << 20, output),
            line: String::new(),
        };
        let client = json!({ "name": "bench", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
        server.ask("initialize", hello)?;
        server
            .input
            .write_all(b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n")?;
        Ok(server)
    }

    /// Only the writing and the reading are timed.
    fn ask(&mut self, method: &str, params: Value) -> Result<(Value, Duration)> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let request = format!("{request}\n");
        self.line.clear();
        let start = Instant::now();
        self.input.write_all(request.as_bytes())?;
        self.output.read_line(&mut self.line)?;
        let elapsed = start.elapsed();
        Ok((serde_json::from_str(&self.line)?, elapsed))
    }

    fn echo(&mut self, text: &str) -> Result<Duration> {
        let params = json!({ "name": "EchoService_Echo_ToEcho", "arguments": { "text": text } });
        let (reply, elapsed) = self.ask("tools/call", params)?;
        ensure!(reply["result"]["content"][0]["text"] == text, "wrong reply: {:.300}", self.line);
        Ok(elapsed)
    }

    fn stop(mut self) -> Result<()> {
        drop(self.input);
        ensure!(self.child.wait()?.success(), "the server failed");
        Ok(())
    }
}

fn report(work: &str, runs: usize, mut run: impl FnMut() -> Result<Duration>) {
    paddock_tests::report_times(work, runs, || run().expect(work));
}

fn main() -> Result<()> {
    // Unpinned, the time to wake another core hides everything else. Children inherit this.
    let pinned =
        Command::new("taskset").args(["-pc", "0", &std::process::id().to_string()]).output();
    ensure!(
        pinned.context("taskset, from util-linux, is needed")?.status.success(),
        "taskset failed"
    );

    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let guests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../guests/target");
    let echo = json!(guests.join("wasm32-wasip2/release/echo.wasm"));
    let configure = |lifetime: &str| {
        let config = format!("[bindings.Echo]\ncomponent = {echo}\nlifetime = \"{lifetime}\"\n");
        std::fs::write(folder.join("paddock.toml"), config)
    };
    let round_trips = |work: &str, wire, runs, text: &str| {
        let mut server = Server::start(folder, wire)?;
        report(work, runs, || server.echo(text));
        server.stop()
    };
    let first_result = || {
        let start = Instant::now();
        let mut server = Server::start(folder, Wire::Pipes)?;
        server.echo("hello")?;
        let elapsed = start.elapsed();
        server.stop().map(|()| elapsed)
    };

    println!("{:44}{:>10}{:>10}{:>8}", "on one core", "median", "99th", "runs");
    configure("shared")?;
    round_trips("echo round trip, pipes", Wire::Pipes, 20_000, "hello")?;
    round_trips("echo round trip, socket pairs", Wire::SocketPairs, 20_000, "hello")?;
    let megabyte = "Some words, a \"quote\" and a line's end.\n".repeat(25_000);
    round_trips("echo of 1 MB, pipes", Wire::Pipes, 200, &megabyte)?;
    report("start to first result, warm cache", 100, first_result);
    report("start to first result, empty cache", 10, || {
        std::fs::remove_dir_all(folder.join("home"))?;
        first_result()
    });
    configure("call")?;
    round_trips("echo round trip, lifetime = \"call\"", Wire::Pipes, 5_000, "hello")
}
