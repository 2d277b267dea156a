//! Mixed calls with faults among them: each is answered once, and nothing is left behind.

use std::fs;

use serde_json::{Value, json};

use crate::toml::{binding, bridge, mock};
use crate::{Client, Dice, Project, assert_has, eventually, processes_mentioning};

/// How many calls are under way at once.
const BATCH: usize = 25;
const CALLS_PER_FAULT: usize = 100;

/// What the host holds.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub memory_kib: usize,
    pub descriptors: usize,
    pub children: usize,
}

enum Expected {
    Text(String),
    /// The same, unless its upstream was killed meanwhile.
    Bridged(String),
    Failure(&'static str),
    Kill,
}

fn ordinary(dice: &mut Dice, number: usize) -> (&'static str, Value, Expected) {
    let text = format!("{number} {}", "x".repeat(dice.roll(2000)));
    match dice.roll(5) {
        0 => ("EchoService_Echo_ToEcho", json!({ "text": text }), Expected::Text(text)),
        1 => ("EchoService_Fresh_ToEcho", json!({ "text": text }), Expected::Text(text)),
        2 => ("WikiService_ToReadArticle", json!({ "name": "a" }), Expected::Text("A".into())),
        3 => (
            "ProbeService_Crashy_ToMakeList",
            json!({ "count": 2 }),
            Expected::Text("[1,2]".into()),
        ),
        _ => {
            let arguments = json!({ "name": "echo", "arguments": { "text": text } });
            ("McpService_Bridge_ToCallTool", arguments, Expected::Bridged(text))
        }
    }
}

fn fault(dice: &mut Dice) -> (&'static str, Value, Expected) {
    let late = Expected::Failure("`limits.timeout`");
    match dice.roll(6) {
        0 => {
            ("ProbeService_Crashy_ToPanic", json!({ "message": "boom" }), Expected::Failure("boom"))
        }
        1 => (
            "ProbeService_Crashy_ToAllocate",
            json!({ "mib": 300 }),
            Expected::Failure("`limits.memory`"),
        ),
        2 => ("ProbeService_Slow_ToSpin", json!({}), late),
        3 => ("ProbeService_Slow_ToSleep", json!({ "ms": 600_000 }), late),
        _ => {
            let arguments = json!({ "bytes": 0, "lastLine": "dying", "exit": 1 });
            (
                "McpService_Bridge_ToCallTool",
                json!({ "name": "chatter", "arguments": arguments }),
                Expected::Kill,
            )
        }
    }
}

fn batch(client: &mut Client, dice: &mut Dice, first: usize) -> Vec<u64> {
    let begin = |number| {
        let is_fault = number % CALLS_PER_FAULT == BATCH / 2;
        let (tool, arguments, expected) =
            if is_fault { fault(dice) } else { ordinary(dice, number) };
        (client.begin(tool, arguments), expected)
    };
    let calls: Vec<_> = (first..first + BATCH).map(begin).collect();
    let has_kill = calls.iter().any(|(_, expected)| matches!(expected, Expected::Kill));
    for (id, expected) in &calls {
        let reply = client.finish(*id);
        match expected {
            Expected::Failure(words) => assert_has!(reply.error(), words),
            Expected::Kill => assert_has!(reply.error(), "may have run"),
            Expected::Bridged(_) if has_kill && !reply.succeeded() => {
                assert_has!(reply.error(), "McpService#Bridge", "upstream `server`");
            }
            Expected::Text(text) | Expected::Bridged(text) => assert_eq!(&reply.text(), text),
        }
    }
    calls.into_iter().map(|(id, _)| id).collect()
}

fn footprint(client: &Client) -> Footprint {
    let folder = format!("/proc/{}", client.process.id());
    let status = fs::read_to_string(format!("{folder}/status")).expect("it is running");
    let memory = status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.strip_suffix("kB"));
    Footprint {
        memory_kib: memory.and_then(|it| it.trim().parse().ok()).expect("Linux reports it"),
        descriptors: fs::read_dir(format!("{folder}/fd")).expect("it is running").count(),
        children: client.process.children().len(),
    }
}

/// Makes this many calls, one in a hundred of them a fault, and returns the footprint after each
/// tenth. The first three tenths are the warm-up.
pub fn soak(calls: usize) -> Vec<Footprint> {
    let label = format!("soak-{}", std::process::id());
    let config = [
        binding("Echo", "echo", ""),
        binding("Fresh", "echo", r#"lifetime = "call""#),
        binding("Crashy", "probe", ""),
        binding("Slow", "probe", r#"limits = { timeout = "200ms" }"#),
        binding("Notes", "builtin:wiki", r#"fs = [{ host = "./notes", guest = "/wiki" }]"#),
        bridge("Bridge", "", &mock(json!({ "label": label }))),
    ];
    let project = Project::new(&config.concat()).with_file("notes/a.md", "A");
    let (mut client, mut dice) = (project.serve(), Dice::seeded(1));

    let (mut ids, mut footprints) = (Vec::new(), Vec::new());
    for first in (0..calls).step_by(BATCH) {
        ids.extend(batch(&mut client, &mut dice, first));
        if ids.len() % (calls / 10) == 0 {
            footprints.push(footprint(&client));
        }
    }
    client.result("ping", json!({}));
    assert_eq!(ids.iter().find(|id| client.was_answered(**id)), None, "answered twice");
    client.close();
    eventually("no child is left", || processes_mentioning(&label) == 0);

    // The least of a few, since a sample may catch a pool at its fullest or a child on its way out.
    let least =
        |samples: &[Footprint], of: fn(&Footprint) -> usize| samples.iter().map(of).min().unwrap();
    let (early, late) = (&footprints[3..6], &footprints[7..]);
    let is_flat = |of, slack| least(late, of) <= least(early, of) + slack;
    assert!(is_flat(|it| it.memory_kib, 8 << 10), "memory grew: {footprints:#?}");
    assert!(is_flat(|it| it.descriptors, 8), "descriptors grew: {footprints:#?}");
    assert!(is_flat(|it| it.children, 1), "children piled up: {footprints:#?}");
    footprints
}
