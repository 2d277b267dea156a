//! The links that let a browser into one binding's pages, and into nothing else.

use super::modules::{answering, modules};
use super::*;

/// From the host's root, with a slash at each end.
#[track_caller]
fn link(caller: &Caller, binding: &str) -> String {
    let link = caller.post(&format!("/api/services/{binding}/link")).json();
    format!("/{}", link["path"].as_str().unwrap())
}

/// With the headers that a browser gives a sandboxed page's requests.
fn page_of(host: &HttpHost) -> Caller {
    let page = host.stranger.with("origin", "null").with("sec-fetch-site", "cross-site");
    page.with("sec-fetch-dest", "empty")
}

#[test]
fn a_link_opens_its_own_bindings_pages_and_nothing_else() {
    let project = modules("");
    let host = project.serve_http();
    let (root, page) = (link(&host.operator, "T"), page_of(&host));
    let ticket = root.trim_end_matches('/').rsplit('~').next().unwrap();
    assert_eq!(page.get(&format!("{root}count")).expect(200), "1");
    assert_eq!(page.get(&format!("{root}a?b")).json()["url"], "/a?b");
    let redirect = page.get(&(root.clone() + &answering(303, json!({ "location": "/next" }))));
    assert_eq!(redirect.header("location").unwrap(), format!("{root}next"));

    let guess = root.replace(ticket, &"0".repeat(ticket.len()));
    for elsewhere in [root.replace("/T/", "/S/"), guess] {
        page.get(&format!("{elsewhere}count")).problem(401, "unauthorized");
        page.post(&format!("{elsewhere}_call/ToCount")).problem(401, "unauthorized");
    }
    page.get("/web-modules/S/count").expect(403);
    host.stranger.with_token(ticket).get("/api/services").expect(401);
    assert_eq!(host.operator.ask("S.ToCount"), "1");
    assert_lacks!(host.operator.get("/api/logs").text(), ticket);
    assert_lacks!(host.close(), ticket);
}

#[test]
fn a_page_calls_its_own_bindings_projected_methods_only_even_for_the_operator() {
    let project = modules("");
    let host = project.serve_http();
    let (root, page) = (link(&host.operator, "T"), page_of(&host));
    let call = |method: &str| page.post(&format!("{root}_call/{method}"));
    assert_eq!(call("ToCount").output(), "1");
    for method in ["Reset", "T.Reset", "S.ToCount", "SiteService_S_ToCount", "../../S/count", ""] {
        call(method).problem(404, "unknown");
    }
    host.operator.post("/web-modules/T/_call/Reset").problem(404, "unknown");
    page.get(&format!("{root}_call/ToCount")).expect(405);
    call("ToLog").problem(400, "invalid");
    call("ToListDirectory").problem(403, "denied");
    assert_eq!([call("ToCount").output(), host.operator.ask("S.ToCount")], ["2", "1"]);
}

#[test]
fn a_link_is_in_the_session_of_whoever_made_it() {
    let config = binding("S", "site", "lifetime = 'session'") + &client("ann", &["S.*"]);
    let project = Project::new(&config);
    let host = project.serve_http();
    let ann = project.client(&host, "ann").in_session("key");
    assert_eq!(ann.ask("S.ToCount"), "1");
    let page = page_of(&host).in_session("another");
    assert_eq!(page.get(&(link(&ann, "S") + "count")).expect(200), "2");
    assert_eq!(page.get(&(link(&host.operator, "S") + "count")).expect(200), "1");
    assert_eq!(each(&host.operator.get("/api/logs").json(), "client"), ["ann", "ann", "operator"]);
}

#[test]
fn a_link_ends_with_its_clients_right_to_the_binding_or_its_token() {
    let project = modules("");
    let host = project.serve_http();
    let (ann, page) = (project.client(&host, "ann"), page_of(&host));
    let links = [link(&ann, "T"), link(&ann, "S"), link(&host.operator, "T")];
    let statuses = || links.each_ref().map(|root| page.get(&format!("{root}count")).status);
    assert_eq!(statuses(), [200, 200, 200]);

    let narrowed = project.read("paddock.toml").replace("T.*", "T.ToCount");
    host.operator.reload_after(|| project.replace("paddock.toml", narrowed)).unwrap();
    assert_eq!(statuses(), [404, 200, 200]);
    ann.post("/api/services/T/link").expect(404);

    project.run(&["client", "revoke", "ann"]).success();
    assert_eq!(statuses(), [401, 401, 200]);
    project.client(&host, "ann").get("/api/client").expect(200);
    assert_eq!(statuses(), [401, 401, 200]);
}

#[test]
fn a_person_who_opens_a_page_is_sent_to_the_console_and_the_module_does_not_run() {
    let project = modules("");
    let host = project.serve_http();
    let person = host.stranger.with("sec-fetch-dest", "document");
    for root in ["/web-modules/S/".to_owned(), link(&host.operator, "S")] {
        let redirect = person.get(&format!("{root}count"));
        assert_eq!(redirect.header("location"), Some("/#/pages/S"));
    }
    assert_eq!(host.operator.ask("S.ToCount"), "1");
}

#[test]
fn without_tokens_a_page_still_cannot_reach_another_module_or_the_api() {
    let project = modules("");
    let host = HttpHost::spawn(project.http_command().arg("--no-auth"));
    let image = host.stranger.with("sec-fetch-site", "cross-site").with("sec-fetch-dest", "image");
    image.get("/web-modules/S/count").expect(401);
    for path in ["/web-modules/S/_call/ToCount", "/api/tools/S.ToCount", "/api/services/S/link"] {
        page_of(&host).post(path).expect(403);
    }
    assert_eq!(host.stranger.get("/web-modules/S/count").expect(200), "1");
}
