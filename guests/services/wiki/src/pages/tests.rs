//! The pages on a real folder, and what an article's Markdown becomes.

use std::fs;

use paddock_sdk::http;
use paddock_sdk::testing::FakeHost;
use tempfile::TempDir;

use super::*;

struct Wiki(TempDir);

impl Wiki {
    fn with(file: &str, text: &str) -> Self {
        let wiki = Self(tempfile::tempdir().unwrap());
        wiki.write(file, text);
        wiki
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn send(&self, request: http::Request) -> Response {
        Pages::new(&Folder::new(self.0.path())).answer(&request.into())
    }

    fn save(&self, name: &str, version: &str, text: &str) -> Response {
        let form = format!("name={name}&version={version}&text={}", web::encode(text));
        self.send(http::post("/edit").body(form))
    }
}

fn version_in(editor: &Response) -> String {
    let page = editor.text();
    let (_, rest) = page.split_once(r#"name="version" value=""#).unwrap();
    rest.split_once('"').unwrap().0.into()
}

fn rendered(text: &str) -> String {
    markdown::render("ops/a.md", text).into_string()
}

#[test]
fn html_scripts_and_other_sites_stay_text() {
    for text in [
        "<script>alert(1)</script>",
        "a <img src=x onerror=alert(1)> b",
        "[a](javascript:alert(1))",
        "[a](JaVa&#x73;cript&colon;alert(1))",
        "<javascript:alert(1)>",
        "[a](//example.com/\"><img>)",
        "![<img>](http://example.com/<img>)",
        "[a](../../out)",
        "```\"><img>\n```",
        "---\ntitle: <img>\n---",
    ] {
        let html = rendered(text);
        assert!(["<script", "<img", "<a"].iter().all(|tag| !html.contains(tag)), "{html}");
    }
    assert!(rendered("[docs](https://example.com/a)").contains("(https://example.com/a)"));
}

#[test]
fn links_lead_to_articles_and_headings() {
    for (text, href) in [
        ("[b](b.md)", "read?name=ops%2Fb.md"),
        ("[b](../my%20notes)", "read?name=my%20notes"),
        ("[b](/top#Next-Steps)", "read?name=top#at-next-steps"),
        ("[[team/b|them]]", "read?name=team%2Fb"),
        ("[b](#end)", "#at-end"),
    ] {
        assert!(rendered(text).contains(&format!(r#"<a href="{href}">"#)), "{}", rendered(text));
    }
    let headings = rendered("# Next `steps`!\n\nwords\n\n## Next steps");
    assert!(headings.contains(r#"<h1 id="at-next-steps">"#), "{headings}");
    assert!(headings.contains(r#"<h2 id="at-next-steps-1">"#), "{headings}");
}

#[test]
fn a_form_is_saved_with_plain_line_ends_and_announced() {
    let (host, wiki) = (FakeHost::new(), Wiki::with("a.md", "\u{feff}old\r\n"));
    let version = version_in(&wiki.send(http::get("/edit?name=a")));
    let saved = wiki.save("a.md", &version, "one\r\ntwo\r\n");
    assert_eq!((saved.status, saved.header("location")), (303, Some("read?name=a.md")));
    assert_eq!(wiki.read("a.md"), "one\ntwo\n");
    assert_eq!(host.updated_resources(), ["wiki:a.md", "wiki:a"]);
    assert_eq!(fs::read_dir(wiki.0.path()).unwrap().count(), 1);
}

#[test]
fn a_change_made_meanwhile_is_shown_before_it_can_be_replaced() {
    let wiki = Wiki::with("a.md", "old");
    let version = version_in(&wiki.send(http::get("/edit?name=a")));
    wiki.write("a.md", "their text");

    let refused = wiki.save("a.md", &version, "my text");
    assert_eq!((refused.status, wiki.read("a.md").as_str()), (409, "their text"));
    assert!(refused.text().contains("their text") && refused.text().contains("my text"));

    assert_eq!(wiki.save("a.md", &version_in(&refused), "both").status, 303);
    assert_eq!(wiki.read("a.md"), "both");
}

#[test]
fn of_several_saves_at_once_one_wins() {
    let wiki = &Wiki::with("a.md", "old");
    let version = &version_in(&wiki.send(http::get("/edit?name=a")));
    let mut statuses = std::thread::scope(|scope| {
        let save = |text| scope.spawn(move || wiki.save("a.md", version, text).status);
        ["1", "2", "3", "4"].map(save).map(|saving| saving.join().unwrap())
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [303, 409, 409, 409]);
}

#[test]
fn a_new_article_takes_no_name_that_is_in_use_or_outside() {
    let wiki = Wiki::with("a.md", "old");
    for (name, status) in [("A", 409), ("../b", 400), ("", 400)] {
        let refused = wiki.save(name, "", "my text");
        assert_eq!((refused.status, version_in(&refused).as_str()), (status, ""));
        assert!(refused.text().contains("my text"));
    }
    assert_eq!(wiki.read("a.md"), "old");
}

#[test]
fn results_mark_their_matches_and_escape_the_rest() {
    let wiki = Wiki::with("<i>.md", "<b> İİ Straße");
    let page = wiki.send(http::get("/search?q=strasse+%22%3E%3Cu%3E"));
    assert!(page.text().contains("&lt;b&gt; İİ <mark>Straße</mark>"), "{}", page.text());
    assert!(!page.text().contains("<i>") && !page.text().contains("<u>"));
}
