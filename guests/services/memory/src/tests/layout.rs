//! Which lines are a note.

use super::Memory;
use crate::document::Document;
use crate::note::text_of;

const BY_HAND: &str = "\
# Work
Intro, which is
wrapped:
- One
  - under one

  and more
2. Two
lazily wrapped

---
## Code
```sh
# not a heading

- not an item
```
## Bare

Home
====
 * Set in
 * by one
";

#[test]
fn items_paragraphs_and_bare_headings_are_notes_however_lines_end() {
    for (mark, ending) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r"), ("", "  \n")] {
        let source = format!("{mark}{}", BY_HAND.replace('\n', ending));
        let notes = Memory::of(&[("MEMORY.md", &source)]).notes();
        let notes: Vec<_> = notes.iter().map(|it| (it.lines, &*it.heading, &*it.text)).collect();
        let expected = [
            ([2, 3], "Work", "Intro, which is\nwrapped:"),
            ([4, 7], "Work", "One\n- under one\n\nand more"),
            ([8, 9], "Work", "2. Two\nlazily wrapped"),
            ([13, 17], "Work > Code", "```sh\n# not a heading\n\n- not an item\n```"),
            ([18, 18], "Work", "## Bare"),
            ([22, 22], "Home", "Set in"),
            ([23, 23], "Home", "by one"),
        ];
        assert_eq!(notes, expected, "{ending:?}");
    }
}

#[test]
fn any_markdown_is_stored_as_one_note_after_any_other_and_forgotten_alone() {
    let pieces =
        ["a", "- b", "# c", "```", "  d", "\te", "", "1. f", "===", "---", "-", "***", "* *"];
    let contents: Vec<_> = pieces
        .iter()
        .flat_map(|a| pieces.map(|b| format!("{a}\n{b}")))
        .filter(|it| !it.trim().is_empty())
        .collect();
    for before in &contents {
        let old = Document::parse(before).unwrap();
        let texts = |source: &str| -> Vec<_> {
            let document = Document::parse(source).unwrap();
            document.notes().map(|note| note.text).filter(|it| !it.starts_with("# ")).collect()
        };
        for text in contents.iter().map(|it| text_of(it).unwrap()) {
            let source = old.with(&text);
            let new = Document::parse(&source).unwrap();
            let note = new.notes().next_back().unwrap();
            assert_eq!(note.text, text, "{source:?}");
            assert_eq!(texts(&new.without(&note.lines)), texts(before), "{source:?}");
        }
    }
}
