//! Web modules, as a program with a token reaches them.

use super::*;

/// The talker as `T`, on `paddock:service/web`, and the site as `S`, on `wasi:http`.
pub fn modules(limits: &str) -> Project {
    let bindings = binding("T", "talker", "") + &binding("S", "site", "");
    Project::new(&format!("{limits}\n{bindings}{}", client("ann", &["T.*", "S.*"])))
}

/// The path of a page of the talker that answers with this status and these headers.
pub fn answering(status: u16, headers: Value) -> String {
    let escaped: String = headers.to_string().bytes().map(|it| format!("%{it:02x}")).collect();
    format!("answer?status={status}&headers={escaped}")
}

#[test]
fn pages_share_state_with_methods_and_none_with_another_binding() {
    let project = modules(&binding("Other", "site", ""));
    let host = project.serve_http();
    let page = |binding| host.operator.get(&format!("/web-modules/{binding}/count")).expect(200);
    for binding in ["T", "S", "Other"] {
        assert_eq!(page(binding), "1");
        assert_eq!(host.operator.ask(&format!("{binding}.ToCount")), "2");
        assert_eq!(page(binding), "3");
        assert_eq!(host.operator.status(binding)["pages"], true);
    }
    let logged = host.operator.get("/api/logs?binding=S").json();
    assert_eq!(each(&logged, "method"), ["(web)", "ToCount", "(web)"]);
}

#[test]
fn a_page_is_served_by_its_own_sessions_instance() {
    let project = Project::new(&binding("S", "site", "lifetime = 'session'"));
    let host = project.serve_http();
    let page = |key| host.operator.in_session(key).get("/web-modules/S/count").expect(200);
    assert_eq!(["a", "a", "b"].map(page), ["1", "2", "1"]);
}

#[test]
fn a_module_gets_the_method_the_path_below_its_root_and_the_body() {
    let project = modules("");
    let host = project.serve_http();
    let mut seen = host.operator.send("PUT", "/web-modules/T/a/b%20c?d=e", "é").json();
    seen.as_object_mut().unwrap().remove("headers");
    assert_eq!(seen, json!({ "method": "PUT", "url": "/a/b%20c?d=e", "body": "é" }));
    let body: Vec<u8> = (0..=255).cycle().take(200_000).collect();
    let echo = host.operator.send("POST", "/web-modules/S/echo?a=b", &body);
    assert!(echo.body == [b"Method::Post /echo?a=b\n", &body[..]].concat());
    assert_eq!(host.operator.get("/web-modules/S/absent").expect(404), "no such page");

    // Dots are the module's own to read, and lead to no other route.
    let seen = host.operator.get("/web-modules/T/../S/count").json();
    assert_eq!(seen["url"], "/../S/count");
}

#[test]
fn a_binding_with_no_module_or_that_is_stopped_has_no_pages() {
    let project = modules(&rogue(""));
    let host = project.serve_http();
    for path in ["/web-modules/R/", "/web-modules/Absent/", "/web-modules/s/", "/web-modules/%53/"]
    {
        host.operator.get(path).problem(404, "unknown");
    }
    host.operator.post("/api/services/S/stop").expect(200);
    host.operator.get("/web-modules/S/count").problem(503, "unavailable");
}

#[test]
fn no_credential_reaches_a_module() {
    let project = modules("");
    let host = project.serve_http();
    let mut caller = host.operator.with("accept", "text/plain").with("x-module-mine", "kept");
    for name in ["cookie", "proxy-authorization", "x-forwarded-user", "referer", "paddock-session"]
    {
        caller = caller.with(name, "credential");
    }
    let seen = caller.get("/web-modules/T/").json();
    assert_eq!(seen["headers"], json!({ "accept": "text/plain", "x-module-mine": "kept" }));
}

#[test]
fn a_module_sets_no_header_that_reaches_past_it() {
    let project = modules("");
    let host = project.serve_http();
    let mut headers = json!({ "etag": "kept", "x-module-mine": "kept" });
    for name in [
        "Set-Cookie",
        "content-security-policy",
        "access-control-allow-origin",
        "access-control-allow-credentials",
        "cache-control",
        "clear-site-data",
        "content-length",
        "link",
        "refresh",
        "service-worker-allowed",
        "transfer-encoding",
        "www-authenticate",
        "x-accel-redirect",
    ] {
        headers[name] = json!("smuggled");
    }
    headers["x-module-split"] = json!("a\r\nset-cookie: smuggled");
    let talker = host.operator.get(&format!("/web-modules/T/{}", answering(201, headers)));
    talker.expect(201);
    assert_eq!(["etag", "x-module-mine"].map(|it| talker.header(it)), [Some("kept"); 2]);

    let others = ["S/count", "T/panic"].map(|it| host.operator.get(&format!("/web-modules/{it}")));
    for page in others.into_iter().chain([talker]) {
        assert_lacks!(json!(page.headers), "smuggled", "cookie");
        let policy = page.header("content-security-policy").unwrap();
        assert_has!(policy, "sandbox allow-scripts", host.url("/web-modules/"));
        assert_lacks!(policy, "allow-same-origin");
        assert_eq!(page.header("x-content-type-options"), Some("nosniff"));
    }
}

#[test]
fn a_redirect_stays_within_its_module() {
    let project = modules("");
    let host = project.serve_http();
    for (target, expected) in [
        ("/a?b=c", Some("/web-modules/T/a?b=c")),
        ("../../api/logs", Some("/web-modules/T/api/logs")),
        ("http://other.test/", None),
        ("//other.test/", None),
        ("/\\other.test/", None),
        ("/read?url=http://other.test/", Some("/web-modules/T/read?url=http://other.test/")),
    ] {
        let path = format!("/web-modules/T/{}", answering(303, json!({ "location": target })));
        assert_eq!(host.operator.get(&path).header("location"), expected, "{target}");
    }
}

#[test]
fn a_modules_root_without_its_slash_redirects_to_it() {
    let project = modules("");
    let host = project.serve_http();
    for query in ["", "?a=b"] {
        let bare = host.operator.get(&format!("/web-modules/T{query}"));
        bare.expect(307);
        assert_eq!(bare.header("location").unwrap(), format!("/web-modules/T/{query}"));
    }
}

#[test]
fn a_page_is_under_its_bindings_limits() {
    let project = modules("limits = { arguments = '64KiB', result = '64KiB' }");
    let host = project.serve_http();
    let get = |path: &str| host.operator.get(&format!("/web-modules/{path}"));
    for path in ["T/answer?bytes=60000", "S/stream?bytes=60000"] {
        assert_eq!(get(path).expect(200).len(), 60_000);
    }
    for path in ["T/answer?bytes=70000", "S/stream?bytes=70000", "S/stream"] {
        assert_has!(get(path).problem(422, "limit"), "`limits.result`");
    }
    let upload = |bytes| host.operator.send("POST", "/web-modules/S/echo", "x".repeat(bytes));
    upload(60_000).expect(200);
    assert_has!(upload(70_000).problem(422, "limit"), "`limits.arguments`");

    let project = Project::new(&binding("T", "talker", "limits.timeout = '1s'"));
    let late = project.serve_http().operator.get(&format!("/web-modules/T/?ms={HOUR_MS}"));
    assert_has!(late.problem(422, "limit"), "`limits.timeout`");
}

#[test]
fn a_page_that_fails_or_panics_gives_an_error_and_the_next_one_works() {
    let project = modules("");
    let host = project.serve_http();
    let get = |path: &str| host.operator.get(&format!("/web-modules/{path}"));
    assert_eq!([get("T/count").text(), get("S/count").text()], ["1", "1"]);
    get("T/fail").problem(404, "not-found");
    for path in ["S/silent", "S/error", "S/unfinished", "T/answer?status=101", "T/answer?status=0"]
    {
        get(path).problem(500, "failed");
    }
    for binding in ["T", "S"] {
        assert_eq!(get(&format!("{binding}/count")).text(), "2");
        assert_has!(get(&format!("{binding}/panic")).problem(500, "crashed"), "the page panicked");
        assert_eq!(get(&format!("{binding}/count")).text(), "1");
    }
}

#[test]
fn the_wikis_pages_show_what_its_root_holds_and_nothing_beside_it() {
    let wiki = binding("Notes", "builtin:wiki", "fs = [{ host = './notes', guest = '/wiki' }]");
    let project = Project::new(&wiki).with_file("notes/plan.md", "Mend the fence");
    project.write("diary.md", "Private thoughts");
    std::os::unix::fs::symlink("../diary.md", project.path("notes/diary.md")).unwrap();
    let host = project.serve_http();
    let call = |method: &str, arguments: Value| {
        let path = format!("/web-modules/Notes/_call/{method}");
        host.operator.send("POST", &path, arguments.to_string())
    };
    assert_has!(host.operator.get("/web-modules/Notes/").expect(200), "<html");
    assert_eq!(call("ToReadArticle", json!({ "name": "plan" })).output(), "Mend the fence");
    assert_lacks!(call("ToReadArticle", json!({ "name": "diary" })).text(), "Private");
    assert_ne!(call("ToSaveArticle", json!({ "name": "plan", "content": "" })).status, 200);
    assert_eq!(project.read("notes/plan.md"), "Mend the fence");
}
