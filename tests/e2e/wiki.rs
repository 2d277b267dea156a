//! `builtin:wiki`.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use crate::prelude::*;

const SAVE: &str = "WikiService_ToSaveArticle";

fn wiki(write: bool) -> Project {
    let root = format!("fs = [{{ host = './notes', guest = '/wiki', write = {write} }}]");
    Project::new(&binding("Notes", "builtin:wiki", &root))
        .with_file("notes/ops/deploy.md", "# Deploy\n\nRun the tests.\nThen deploy on Friday.\n")
        .with_file("notes/lunch.md", "# Lunch\n\nFish on Friday.\n")
}

fn list(client: &mut Client) -> Value {
    client.call("WikiService_ToListArticles", json!({})).data()["articles"].take()
}

fn read(client: &mut Client, name: &str) -> Reply {
    client.call("WikiService_ToReadArticle", json!({ "name": name }))
}

fn search(client: &mut Client, query: &str) -> Value {
    client.call("WikiService_ToSearchWiki", json!({ "query": query })).data()
}

#[test]
fn only_visible_markdown_files_are_articles() {
    let project = wiki(false).with_file("notes/.draft.md", "").with_file("notes/photo.png", "");
    assert_eq!(list(&mut project.serve()), json!(["lunch.md", "ops/deploy.md"]));
}

#[test]
fn an_article_is_read_with_or_without_its_extension_and_with_plain_line_ends() {
    let project = wiki(false).with_file("notes/windows.md", "\u{feff}one\r\ntwo\r\n");
    let mut client = project.serve();
    for name in ["windows", "windows.md"] {
        assert_eq!(read(&mut client, name).text(), "one\ntwo\n");
    }
    assert_has!(read(&mut client, "ops/deplyo").error(), "ops/deploy");
}

#[test]
fn a_search_is_ranked_and_gives_line_numbers() {
    let project = wiki(false);
    let mut client = project.serve();
    let found = search(&mut client, "FRIDAY deploy");
    assert_eq!(each(&found["results"], "name"), ["ops/deploy.md", "lunch.md"]);
    assert_eq!(found["results"][1]["lines"], json!([{ "line": 3, "text": "Fish on Friday." }]));

    let first = client.call("WikiService_ToSearchWiki", json!({ "query": "friday", "limit": 1 }));
    assert_eq!(
        (each(&first.data()["results"], "name").len(), &first.data()["total"]),
        (1, &json!(2))
    );
    assert_eq!(search(&mut client, "supper")["total"], 0);
    project.write("notes/supper.md", "Soup");
    assert_eq!(search(&mut client, "supper")["total"], 1);
}

#[test]
fn a_file_whose_name_or_text_is_not_utf8_hides_no_other_article() {
    let project = wiki(false).with_file("notes/latin.md", b"caf\xe9 on Friday");
    for folder in ["notes", "notes/ops"] {
        fs::write(project.path(folder).join(OsStr::from_bytes(b"caf\xe9.md")), "Friday").unwrap();
    }
    let mut client = project.serve();
    assert_eq!(list(&mut client), json!(["latin.md", "lunch.md", "ops/deploy.md"]));
    let found = search(&mut client, "friday");
    assert_eq!((&found["total"], &found["skipped"]), (&json!(2), &json!(["latin.md"])));
}

#[test]
fn a_save_creates_folders_and_replaces_the_whole_article() {
    let project = wiki(true);
    let mut client = project.serve();
    for content in ["a long first version", "größer"] {
        client.call(SAVE, json!({ "name": "new/größe", "content": content })).success();
        assert_eq!(project.read("notes/new/größe.md"), content);
    }
    assert_eq!(fs::read_dir(project.path("notes/new")).unwrap().count(), 1);
}

#[test]
fn a_read_only_wiki_refuses_a_save_with_the_fix() {
    let project = wiki(false);
    let error = project.call(SAVE, json!({ "name": "lunch", "content": "" })).failure();
    assert_has!(error, "[bindings.Notes]", "write = true");
    assert_has!(project.read("notes/lunch.md"), "Fish");
}

#[test]
fn no_name_or_link_leads_out_of_the_wiki() {
    let project = wiki(true).with_file("private/diary.md", "dear diary");
    std::os::unix::fs::symlink("../private", project.path("notes/link")).unwrap();
    let mut client = project.serve();
    for name in ["../private/diary", project.path("private/diary").to_str().unwrap(), "link/diary"]
    {
        read(&mut client, name).error();
        client.call(SAVE, json!({ "name": name, "content": "" })).error();
    }
    assert_eq!(search(&mut client, "dear")["total"], 0);
    assert_eq!(project.read("private/diary.md"), "dear diary");
}

#[test]
fn an_article_is_always_whole_during_saves_and_after_a_kill() {
    const SIZE: usize = 256 << 10;
    let project = wiki(true).with_file("notes/big.md", "-".repeat(SIZE));
    let version = || {
        let text = project.read("notes/big.md");
        assert!(text.len() == SIZE && text == text[..1].repeat(SIZE), "the article is torn");
        text[..1].to_owned()
    };
    for letters in ["abcdef", "ghijkl", "mnopqr"] {
        let mut client = project.serve();
        for letter in letters.chars() {
            client
                .begin(SAVE, json!({ "name": "big", "content": letter.to_string().repeat(SIZE) }));
            version();
        }
        eventually("a save lands", || letters.contains(&version()));
        drop(client);
        version();
    }
    assert_eq!(list(&mut project.serve()), json!(["big.md", "lunch.md", "ops/deploy.md"]));
}

#[test]
fn a_private_article_stays_private() {
    use std::os::unix::fs::PermissionsExt;
    let project = wiki(true);
    let path = project.path("notes/lunch.md");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o4600)).unwrap();
    project.call(SAVE, json!({ "name": "lunch", "content": "Soup." })).success();
    assert_has!(project.read("notes/lunch.md"), "Soup.");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o7777, 0o600);
}
