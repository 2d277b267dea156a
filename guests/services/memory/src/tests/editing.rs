//! Storing and forgetting, while others write too.

use std::fs;

use paddock_sdk::ErrorKind;

use super::Memory;
use crate::editing::edit;

#[test]
fn an_id_follows_its_note_and_names_no_other() {
    let mut memory = Memory::of(&[("MEMORY.md", "# A\n- done\n- edited\n# B\n- done\n- kept\n")]);
    let notes = memory.notes();
    memory.write("MEMORY.md", "# B\n- done\n- kept\n# A\n- edited!\n- new\n- done\n");

    assert_eq!(memory.service.to_forget(&notes[1].id).err().unwrap().kind, ErrorKind::NotFound);
    assert_eq!(memory.service.to_forget(&notes[0].id).unwrap().lines, [7, 7]);
    assert_eq!(memory.service.to_forget(&notes[0].id).err().unwrap().kind, ErrorKind::NotFound);
    assert_eq!(memory.read("MEMORY.md"), "# B\n- done\n- kept\n# A\n- edited!\n- new\n");
}

#[test]
fn a_forgotten_paragraph_leaves_one_blank_line() {
    let mut memory = Memory::of(&[("MEMORY.md", "One\n\nTwo\n\nThree")]);
    let two = memory.notes().remove(1);
    memory.service.to_forget(&two.id).unwrap();
    assert_eq!(memory.read("MEMORY.md"), "One\n\nThree");
}

#[test]
fn storing_a_note_again_adds_nothing() {
    let mut memory = Memory::of(&[]);
    let first = memory.service.to_store("a\nb", None).unwrap();
    let again = memory.service.to_store(" a\r\nb\r\n", None).unwrap();
    assert_eq!((first.added, again.added, first.note.id), (true, false, again.note.id));
    assert_eq!(memory.read("MEMORY.md"), "- a\n  b\n");
}

/// Appends a note to `a.md`, and lets something happen in the middle of the first try.
fn interrupted(memory: &Memory, interruption: impl FnOnce()) -> usize {
    let (mut interruption, mut tries) = (Some(interruption), 0);
    let edited = edit(&memory.folder.path().join("a.md"), |document| {
        interruption.take().into_iter().for_each(|happen| happen());
        tries += 1;
        Ok((Some(document.with("mine")), tries))
    });
    edited.unwrap()
}

#[test]
fn what_a_person_saves_during_a_write_is_kept() {
    let memory = Memory::of(&[("a.md", "- old\n")]);
    interrupted(&memory, || memory.write("a.md", "- theirs\n"));
    assert_eq!(memory.read("a.md"), "- theirs\n- mine\n");
}

#[test]
fn a_writer_whose_turn_was_ended_starts_again() {
    let memory = Memory::of(&[]);
    let end_turn = || fs::remove_dir_all(memory.folder.path().join(".memory-drafts")).unwrap();
    assert_eq!(interrupted(&memory, end_turn), 2);
    assert_eq!(memory.read("a.md"), "- mine\n");
}

#[test]
fn the_draft_of_a_killed_writer_is_cleared_away() {
    let mut memory = Memory::of(&[(".memory-drafts/.save-01.tmp", "- half a no")]);
    let draft = fs::File::open(memory.folder.path().join(".memory-drafts/.save-01.tmp")).unwrap();
    draft.set_modified(std::time::UNIX_EPOCH).unwrap();
    memory.service.to_store("whole", None).unwrap();
    assert_eq!(memory.read("MEMORY.md"), "- whole\n");
    assert_eq!(fs::read_dir(memory.folder.path()).unwrap().count(), 1);
}
