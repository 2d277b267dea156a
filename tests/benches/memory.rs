//! Times `builtin:memory` on 10,000 notes, in each way that they may be spread over files.

use std::fs::OpenOptions;
use std::io::Write;
use std::time::{Duration, Instant};

use paddock_tests::toml::binding;
use paddock_tests::{Client, Dice, Project, paths, report_times};
use serde_json::{Value, json};

const NOTES: usize = 10_000;
const RUNS: usize = 50;
const ROOT: &str = "fs = [{ host = './memory', guest = '/memory', write = true }]";
const COMMON: [&str; 8] = ["the", "is", "what", "for", "meeting", "Größe", "Москва", "東京の会議"];
const SYLLABLES: [&str; 12] =
    ["ka", "ren", "to", "mi", "sul", "de", "pra", "no", "vi", "len", "ost", "ar"];

/// About 150 bytes, with a word that no other note has.
fn note(number: usize, dice: &mut Dice) -> String {
    let word = |_| match dice.roll(3) {
        0 => COMMON[dice.roll(COMMON.len())].to_owned(),
        _ => [(); 3].map(|()| SYLLABLES[dice.roll(SYLLABLES.len())]).concat(),
    };
    format!("- {} n{number}x\n", (0..18).map(word).collect::<Vec<_>>().join(" "))
}

fn timed(client: &mut Client, method: &str, arguments: Value) -> (Value, Duration) {
    let start = Instant::now();
    let reply = client.call(&format!("MemoryService_{method}"), arguments);
    let elapsed = start.elapsed();
    (reply.data(), elapsed)
}

/// Checks that the note with the query's last word is among the best.
fn search(client: &mut Client, query: &str) -> Duration {
    let (found, elapsed) = timed(client, "ToSearch", json!({ "query": query }));
    let word = query.rsplit(' ').next().unwrap();
    assert!(found["results"].to_string().contains(word), "{query}: {found}");
    elapsed
}

fn measure(files: usize) {
    let project = Project::cold(&binding("Memory", &paths::builtin("memory"), ROOT));
    let name =
        |file| if file == 0 { "memory/MEMORY.md".into() } else { format!("memory/{file}.md") };
    let mut dice = Dice::seeded(1);
    for file in 0..files {
        let notes = (file..NOTES).step_by(files).map(|number| note(number, &mut dice));
        project.write(&name(file), notes.collect::<String>());
    }
    let mut client = project.serve();
    client.tool("MemoryService_ToSearch");

    println!("\n{NOTES} notes in {files} file(s)");
    println!("{:44}{:>10.1?}", "the first search", search(&mut client, "n7x"));
    assert_eq!(timed(&mut client, "ToGetStatus", json!({})).0["notes"], NOTES);
    for (work, words) in
        [("one word", ""), ("a question of eight words", "what is the meeting for Москва Größe ")]
    {
        let run = || search(&mut client, &format!("{words}n{}x", dice.roll(NOTES)));
        report_times(work, RUNS, run);
    }
    let mut numbers = NOTES..;
    report_times("one word, just added by another program", RUNS, || {
        let number = numbers.next().unwrap();
        let file = OpenOptions::new().append(true).open(project.path(&name(dice.roll(files))));
        file.unwrap().write_all(note(number, &mut dice).as_bytes()).unwrap();
        search(&mut client, &format!("n{number}x"))
    });
    report_times("storing a note", RUNS, || {
        let content = format!("Note {}", numbers.next().unwrap());
        let (stored, elapsed) = timed(&mut client, "ToStore", json!({ "content": content }));
        assert_eq!(stored["added"], true);
        elapsed
    });
}

fn main() {
    println!("{:44}{:>10}{:>10}{:>8}", "work", "median", "99th", "runs");
    [1, 365, NOTES].into_iter().for_each(measure);
}
