//! The service on a real folder, with the fake host.

mod editing;
mod layout;
mod ranking;

use std::fs;

use paddock_sdk::testing::FakeHost;
use tempfile::TempDir;

use crate::index::Index;
use crate::note::Cited;
use crate::{Config, Kind, MemoryService};

struct Memory {
    host: FakeHost,
    folder: TempDir,
    service: MemoryService,
}

impl Memory {
    fn of(files: &[(&str, &str)]) -> Self {
        let (host, folder) = (FakeHost::new(), tempfile::tempdir().unwrap());
        let service = MemoryService { index: Index::new(folder.path()), ..Default::default() };
        let mut memory = Self { host, folder, service };
        files.iter().for_each(|(file, text)| memory.write(file, text));
        memory.service.initialize(Config::default()).unwrap();
        memory
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.path().join(file)).unwrap()
    }

    fn notes(&mut self) -> Vec<Cited> {
        self.service.to_get(None, None, None).unwrap().notes
    }

    fn search(&mut self, query: &str) -> Vec<String> {
        let found = self.service.to_search(query, None).unwrap();
        found.results.into_iter().map(|note| note.text).collect()
    }
}

#[test]
fn the_host_is_told_when_the_pinned_notes_change_and_only_then() {
    let mut memory = Memory::of(&[("pinned.md", "# Never\n\n- Deploy on Friday\n")]);
    assert!(memory.service.instructions().ends_with("\n- (Never) Deploy on Friday\n"));
    memory.service.to_store("Not pinned", None).unwrap();
    assert_eq!(memory.host.method_changes(), 0);

    memory.write("pinned.md", "");
    memory.search("anything");
    assert!(!memory.service.instructions().contains("Pinned"));
    memory.service.to_store("Be brief", Some(Kind::Pinned)).unwrap();
    assert_eq!((memory.host.method_changes(), &*memory.read("pinned.md")), (2, "- Be brief\n"));
}

#[test]
fn a_pinned_note_does_not_take_on_the_meaning_of_the_last_heading() {
    let mut memory = Memory::of(&[("PINNED.md", "# Never\r\n- Deploy")]);
    let mut pin = |text| memory.service.to_store(text, Some(Kind::Pinned)).unwrap();
    let stored = ["Test", "Ask", "Test"].map(&mut pin);
    assert_eq!(stored.each_ref().map(|it| it.added), [true, true, false]);
    let expected = "# Never\r\n- Deploy\r\n\r\n# Pinned\r\n\r\n- Test\r\n- Ask\r\n";
    assert_eq!(memory.read("PINNED.md"), expected);
    assert!(memory.service.instructions().ends_with("\n- (Never) Deploy\n- Test\n- Ask\n"));

    stored[..2].iter().for_each(|it| drop(memory.service.to_forget(&it.note.id).unwrap()));
    assert!(memory.service.instructions().ends_with("\n- (Never) Deploy\n"));
}

#[test]
fn pinned_notes_are_bounded_whoever_wrote_them() {
    let long = |letter: &str| format!("- {}\n", letter.repeat(5000));
    let mut memory = Memory::of(&[("PINNED.md", &long("a"))]);
    let refused = memory.service.to_store(&"b".repeat(5000), Some(Kind::Pinned));
    assert!(refused.err().unwrap().message.contains("8 KiB"));
    assert_eq!(memory.read("PINNED.md"), long("a"));

    memory.write("PINNED.md", long("a") + &long("b") + "- Short\n");
    let status = memory.service.to_get_status().unwrap();
    assert_eq!((status.pinned, status.overflow), (2, 1));
    assert!(memory.service.instructions().contains("- Short\n\n1 more did not fit"));
}

#[test]
fn a_long_file_is_read_in_parts_that_join() {
    let source: String = (0..250).map(|n| format!("- note {n}\n  more\n")).collect();
    let mut memory = Memory::of(&[("Work/Log.MD", &source)]);
    let (mut texts, mut line) = (Vec::new(), Some(1));
    while line.is_some() {
        let part = memory.service.to_get(None, Some("work/log"), line).unwrap();
        assert!(part.notes.len() <= 100);
        texts.extend(part.notes.into_iter().map(|note| note.text));
        line = part.next;
    }
    assert_eq!(texts, (0..250).map(|n| format!("note {n}\nmore")).collect::<Vec<_>>());
}

#[test]
fn a_file_past_a_bound_is_named_and_hides_no_other() {
    let mut memory = Memory::of(&[("a.md", &"\n".repeat(200_001)), ("z.md", "kept")]);
    memory.write("b.md", "x".repeat((8 << 20) + 1));
    let found = memory.service.to_search("kept", None).unwrap();
    assert_eq!((found.total, found.skipped.len()), (1, 2));
    assert!(found.skipped.iter().all(|it| it.reason.contains("8 MiB and 200,000 lines")));
}
