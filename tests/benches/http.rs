//! Times `paddock serve --http` as its clients see it, and a call in each language.

use std::time::{Duration, Instant};

use paddock_tests::toml::binding;
use paddock_tests::{Caller, MODERN, OLD, Project, paths, report_times};
use serde_json::json;

const ECHO: &str = "EchoService_Echo_ToEcho";
const CONNECTIONS: usize = 32;
const CALLS_EACH: usize = 2000;

/// One request, sent again and again on one connection, whose answer must hold `expected`.
struct Exchange {
    caller: Caller,
    request: Vec<u8>,
    expected: String,
}

impl Exchange {
    fn json(caller: &Caller, tool: &str, text: &str) -> Self {
        let body = json!({ "text": text }).to_string();
        let request = caller.request("POST", &format!("/api/tools/{tool}"), body);
        Self { caller: caller.clone(), request, expected: json!(text).to_string() }
    }

    fn mcp(caller: &Caller, revision: &str, text: &str) -> Self {
        let params = json!({ "name": ECHO, "arguments": { "text": text } });
        let request = caller.mcp(revision).request("tools/call", params);
        Self { caller: caller.clone(), request, expected: json!(text).to_string() }
    }

    /// Only the writing and the reading are timed.
    fn repeater(&self) -> impl FnMut() -> Duration {
        let mut connection = self.caller.connect();
        move || {
            let start = Instant::now();
            connection.write(&self.request);
            let response = connection.response();
            let elapsed = start.elapsed();
            assert!(response.expect(200).contains(&self.expected), "wrong reply");
            elapsed
        }
    }

    fn report_rate(&self, work: &str) {
        let start = Instant::now();
        std::thread::scope(|scope| {
            for _ in 0..CONNECTIONS {
                scope.spawn(|| std::iter::repeat_with(self.repeater()).take(CALLS_EACH).count());
            }
        });
        let rate = (CONNECTIONS * CALLS_EACH) as f64 / start.elapsed().as_secs_f64();
        println!("{work:44}{rate:>10.0} calls a second on {CONNECTIONS} connections");
    }
}

fn transports() {
    let project = Project::new(&binding("Echo", "echo", ""));
    let host = project.serve_http();
    let megabyte = "Some words, a \"quote\" and a line's end.\n".repeat(25_000);
    for (size, text, runs) in [("echo", "hello", 10_000), ("echo of 1 MB", &megabyte, 100)] {
        report_times(
            &format!("{size}, JSON"),
            runs,
            Exchange::json(&host.operator, ECHO, text).repeater(),
        );
        for revision in [MODERN, OLD] {
            let exchange = Exchange::mcp(&host.operator, revision, text);
            report_times(&format!("{size}, MCP {revision}"), runs, exchange.repeater());
        }
    }
    Exchange::json(&host.operator, ECHO, "hello").report_rate("echo, JSON");
    Exchange::mcp(&host.operator, MODERN, "hello").report_rate(&format!("echo, MCP {MODERN}"));
}

fn reloads(count: usize) {
    let others: String = (1..count).map(|it| binding(&format!("B{it}"), "echo", "")).collect();
    let config = |edition| binding("Echo", "echo", &format!("description = '{edition}'")) + &others;
    let (project, mut edition) = (Project::new(&config(0)), 0);
    let host = project.serve_http();
    report_times(&format!("reload of one binding among {count}"), 20, || {
        edition += 1;
        project.replace("paddock.toml", config(edition));
        let start = Instant::now();
        host.operator.post("/api/reload").expect(200);
        start.elapsed()
    });
}

fn language(name: &str) {
    let project = Project::new(&binding("S", paths::sampler(name).to_str().unwrap(), ""));
    project.run(&["check"]).success();
    let host = project.serve_http();
    for (size, text, runs) in
        [("a word", "hello".into(), 2000), ("1 MB", "word ".repeat(200_000), 10)]
    {
        let exchange = Exchange::json(&host.operator, "SamplerService_S_ToMeasure", &text);
        report_times(
            &format!("{name}, {size} as structured data, JSON"),
            runs,
            exchange.repeater(),
        );
    }
}

fn main() {
    println!("{:44}{:>10}{:>10}{:>8}", "over HTTP, not pinned", "median", "99th", "runs");
    transports();
    [10, 1000].into_iter().for_each(reloads);
    ["rust", "c", "python", "typescript"].into_iter().for_each(language);
}
