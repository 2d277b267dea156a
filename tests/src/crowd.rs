//! Many HTTP clients at once: through reloads, and beyond what the host will take.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use serde_json::{Value, json};

use crate::toml::binding;
use crate::{Caller, HttpHost, Latch, MODERN, OLD, Project, Reply, eventually};

const STEADY_COUNT: &str = "RogueService_Steady_ToCount";
/// What an allocator may keep for itself.
const SLACK_KIB: usize = 16 << 10;

/// What a run did, and the host's memory in KiB after each of its steps.
pub struct Tally {
    pub answered: usize,
    pub refused: usize,
    pub memory_kib: Vec<usize>,
}

/// The first third is the warm-up.
#[track_caller]
fn assert_flat(memory_kib: &[usize]) {
    let third = memory_kib.len() / 3;
    let least = |start: usize| memory_kib[start..start + third].iter().min().unwrap();
    assert!(*least(2 * third) <= least(third) + SLACK_KIB, "memory grew: {memory_kib:?}");
}

/// `Steady` is never replaced. A stateless and a stateful binding are, by each edition.
fn config(edition: usize) -> String {
    binding("Steady", "rogue", "")
        + &binding("Echo", "echo", &format!("description = 'Edition {edition}'"))
        + &binding("Probe", "probe", &format!("config.label = '{edition}'"))
}

type Call = Box<dyn FnMut(&str, Value) -> Reply>;

/// By turns: a program that keeps its connection, and an MCP client of each generation.
fn way_to_call(caller: Caller, number: usize) -> Call {
    if let Some(revision) = [None, Some(OLD), Some(MODERN)][number % 3] {
        let client = caller.mcp(revision);
        return Box::new(move |tool, arguments| client.call(tool, arguments));
    }
    let mut connection = caller.connect();
    Box::new(move |tool, arguments| {
        let path = format!("/api/tools/{tool}");
        connection.write(caller.request("POST", &path, arguments.to_string()));
        Reply(json!({ "result": connection.response().json() }))
    })
}

#[derive(Default)]
struct Progress {
    /// The latest that the host is known to run.
    edition: AtomicUsize,
    rounds: AtomicUsize,
    is_over: AtomicBool,
}

/// Lets every other thread go when one ends, as by a panic.
struct Ending<'a>(&'a AtomicBool);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

fn keep_calling(host: &HttpHost, number: usize, progress: &Progress) {
    let _ending = Ending(&progress.is_over);
    let mut call = way_to_call(host.operator.in_session(&number.to_string()), number);
    while !progress.is_over.load(SeqCst) {
        let text = format!("{number} in round {}", progress.rounds.load(SeqCst));
        assert_eq!(call("EchoService_Echo_ToEcho", json!({ "text": text })).text(), text);

        let least = progress.edition.load(SeqCst);
        let probe = call("ProbeService_Probe_ToDescribeBinding", json!({})).data();
        let edition: usize = probe["config"]["label"].as_str().unwrap().parse().unwrap();
        assert!(edition >= least, "edition {edition} took a call after {least} had begun");

        call(STEADY_COUNT, json!({})).success();
        progress.rounds.fetch_add(1, SeqCst);
    }
}

/// Has this many clients call without a pause while the config is edited. No call may fail.
pub fn crowd(clients: usize, reloads: usize) -> Tally {
    let project = Project::new(&config(0));
    let (host, progress, mut memory) = (project.serve_http(), Progress::default(), Vec::new());
    thread::scope(|scope| {
        let (host, progress, _ending) = (&host, &progress, Ending(&progress.is_over));
        for number in 0..clients {
            scope.spawn(move || keep_calling(host, number, progress));
        }
        for edition in 1..=reloads {
            let enough = progress.rounds.load(SeqCst) + clients / 2;
            let has_failed = || progress.is_over.load(SeqCst);
            eventually("calls go on", || progress.rounds.load(SeqCst) >= enough || has_failed());
            assert!(!has_failed(), "a client failed; the host's log:\n{}", host.process.log());

            project.replace("paddock.toml", config(edition));
            let description = format!("Edition {edition}");
            eventually("the edit is running", || {
                host.operator.status("Echo")["description"] == description
            });
            progress.edition.store(edition, SeqCst);
            memory.push(host.memory_kib());
        }
    });

    let rounds = progress.rounds.into_inner();
    assert_eq!(host.operator.ask(STEADY_COUNT), (rounds + 1).to_string(), "each call ran once");
    assert_flat(&memory);
    host.close();
    Tally { answered: 3 * rounds, refused: 0, memory_kib: memory }
}

/// Sends waves of this many clients at a binding whose queue is full, on a host that takes only
/// half as many connections. Each is refused, and the calls that were let in are all answered.
pub fn overload(clients: usize, waves: usize) -> Tally {
    const QUEUE: usize = 8;
    let mut latch = Latch::listen();
    let limits = format!("limits = {{ queue = {QUEUE}, connections = {} }}\n", clients / 2);
    let project = Project::new(&(limits + &binding("Steady", "rogue", &latch.grant())));
    let host = project.serve_http();
    // The socket has connections of its own, so that an operator can always get in.
    let (socket, ballast) = (project.socket(), json!({ "ballast": "x".repeat(32 << 10) }));

    let (mut statuses, mut memory) = (Vec::new(), Vec::new());
    for wave in 0..waves {
        let mut running = socket.begin_call("RogueService_Steady_ToAwaitTcp", latch.arguments());
        latch.await_guest();
        let waiting = [(); QUEUE].map(|()| socket.begin_call(STEADY_COUNT, json!({})));
        socket.await_calls(1 + QUEUE);

        let begin = |_| host.operator.begin_call(STEADY_COUNT, ballast.clone());
        for connection in &mut (0..clients).map(begin).collect::<Vec<_>>() {
            let refusal = connection.response();
            refusal.problem(refusal.status, "busy");
            assert!(refusal.header("retry-after").is_some());
            statuses.push(refusal.status);
        }
        latch.release("released");
        assert_eq!(running.response().output(), "released");
        let counts = waiting.map(|mut it| it.response().output().parse::<usize>().unwrap());
        assert_eq!(counts.iter().max(), Some(&((wave + 1) * QUEUE)), "no refused call ran");
        memory.push(host.memory_kib());
    }

    let refused = statuses.len();
    statuses.sort();
    statuses.dedup();
    assert_eq!(statuses, [429, 503]);
    assert_flat(&memory);
    Tally { answered: waves * (1 + QUEUE), refused, memory_kib: memory }
}
