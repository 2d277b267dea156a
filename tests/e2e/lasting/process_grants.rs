//! Which programs a binding may start, and what they reach.

use super::*;

const ROOTS: &str =
    "fs = [{ host = './open', guest = '/work', write = true }, { host = './shelf' }]";

/// `A` has `open` to write and `shelf` to read, and not `outside`.
fn furnished(lines: &str) -> (Project, HttpHost) {
    let project = project(&warden("A", &format!("{ROOTS}\n{lines}")))
        .with_file("open/inner/file", "open")
        .with_file("shelf/file", "shelf")
        .with_file("outside/file", "private")
        .with_variable("HOSTS_OWN", "private");
    let host = project.serve_http();
    (project, host)
}

#[track_caller]
fn run(host: &HttpHost, program: &str, args: &[&str]) -> Value {
    host.answer("A.ToRun", json!({ "command": { "program": program, "args": args } }))
}

#[test]
fn a_program_that_is_not_granted_is_denied_with_the_line_to_add() {
    let project = project(&(warden("A", SHELL) + &warden("B", "")));
    let host = project.serve_http();
    let mut events = host.operator.events();
    for (binding, program) in [("B", "sh"), ("A", "cat"), ("A", "/bin/sh")] {
        let command = json!({ "command": { "program": program } });
        let denial = refusal(&host, &format!("{binding}.ToStart"), command, "denied");
        assert_has!(denial, format!("[bindings.{binding}]"), "programs = [", json!(program));
        assert_has!(events.receive(|it| it["event"] == "denial")["denied"], program);
    }
    let programs = ["A", "B"].map(|it| host.answer(&format!("{it}.ToListPrograms"), json!({})));
    assert_eq!(programs, [json!(["sh"]), json!([])]);
    assert_eq!(host.operator.status("B")["grants"]["process"], json!(null));
    let grant = &host.operator.status("A")["grants"]["process"];
    assert_eq!(json!([grant["programs"], grant["confined"]]), json!([["sh"], true]));
}

#[test]
fn a_program_reaches_its_roots_and_variables_and_nothing_else() {
    let (project, host) = furnished(&format!("{SHELL}process.env.HORSE = 'bay'"));
    let allowed = run(&host, "sh", &["-c", "cat inner/file ../shelf/file; echo $HORSE > new; env"]);
    assert_has!(allowed["stdout"], "openshelf");
    assert_lacks!(allowed, "private", HttpHost::TOKEN);
    assert_eq!(project.read("open/new"), "bay\n");

    host.put("A", "horse", "private");
    let database = format!("cat {}*", database(&project, "a").display());
    let reads = [
        "cat ../outside/file",
        "cat ../paddock.toml",
        "ln -s ../outside l && cat l/file",
        &database,
    ];
    for script in reads.into_iter().chain(["echo > ../shelf/file", "echo > ../outside/new"]) {
        let finished = run(&host, "sh", &["-c", script]);
        assert!(
            finished["ending"] != "exited 0" && finished["stdout"] == "",
            "{script}: {finished}"
        );
    }
    assert_eq!(project.read("shelf/file"), "shelf");
}

#[test]
fn the_operator_can_widen_what_it_reads() {
    for more in ["process.read = ['./outside']", "process.confine = false"] {
        let (_project, host) = furnished(&format!("{SHELL}{more}"));
        assert_eq!(run(&host, "sh", &["-c", "cat ../outside/file"])["stdout"], "private");
    }
}

#[test]
fn a_guests_arguments_never_widen_it() {
    let (project, host) = furnished("process.programs = ['sh', 'cat', 'node']");
    project.write("outside/package.json", "{}");
    project.write("outside/main.sh", "echo private");
    project.write("outside/main.js", "console.log('private')");
    for (program, file) in [("cat", "file"), ("sh", "main.sh"), ("node", "main.js"), ("node", "")] {
        let finished = run(&host, program, &[project.path("outside").join(file).to_str().unwrap()]);
        assert!(finished["ending"] != "exited 0" && finished["stdout"] == "", "{finished}");
    }
    assert_eq!(run(&host, "node", &["-p", "6 * 7"])["stdout"], "42\n");
}

#[test]
fn a_program_connects_only_with_the_network_on() {
    let server = TcpServer::start();
    let script = format!("exec 3<>/dev/tcp/127.0.0.1/{}", server.port);
    for (network, ending) in [(false, "exited 1"), (true, "exited 0")] {
        let (_project, host) =
            furnished(&format!("process = {{ programs = ['bash'], network = {network} }}"));
        assert_eq!(run(&host, "bash", &["-c", &script])["ending"], ending);
    }
}

#[test]
fn it_runs_in_a_folder_of_a_root_by_either_path() {
    let (project, host) = furnished(SHELL);
    std::os::unix::fs::symlink("../outside", project.path("open/link")).unwrap();
    let pwd = |cwd: Value| json!({ "command": { "program": "sh", "args": ["-c", "pwd -P"], "cwd": cwd } });
    for (cwd, folder) in [
        (json!(null), "open"),
        (json!("/work/inner"), "open/inner"),
        (json!(project.path("open/inner")), "open/inner"),
        (json!(project.path("shelf")), "shelf"),
    ] {
        let expected = format!("{}\n", project.path(folder).display());
        assert_eq!(host.answer("A.ToRun", pwd(cwd))["stdout"], expected);
    }
    // Whether something outside exists is not the guest's to learn.
    let outside = [project.path("outside"), project.path("absent"), "/".into()];
    for cwd in outside.into_iter().chain(["/work/../outside", "/work/link"].map(PathBuf::from)) {
        refusal(&host, "A.ToRun", pwd(json!(cwd)), "denied");
    }
    for cwd in ["/work/inner/file", "/work/absent"] {
        refusal(&host, "A.ToRun", pwd(json!(cwd)), "invalid");
    }
}

#[test]
fn with_no_root_it_runs_in_a_private_folder_and_no_other_binding_has_its_process() {
    let project = project(&(warden("A", SHELL) + &warden("B", SHELL)));
    let host = project.serve_http();
    let finished = run(&host, "sh", &["-c", "echo hay > note && ls"]);
    assert_eq!(finished["ending"], "exited 0");
    assert_lacks!(finished, "paddock.toml");

    let id = host.start("A", "cat");
    refusal(&host, "B.ToClose", json!({ "id": id }), "not-found");
    assert_eq!(host.answer("B.ToListProcesses", json!({})), json!([]));
}

#[test]
fn a_program_that_a_root_could_replace_or_that_cannot_be_confined_does_not_start() {
    let replaceable =
        project(&warden("A", &format!("{ROOTS}\nprocess.programs = ['./open/tool']")));
    let replaceable = replaceable.with_folder("open").with_folder("shelf");
    std::fs::copy("/bin/true", replaceable.path("open/tool")).unwrap();
    let start = |program| json!({ "command": { "program": program } });
    assert_has!(replaceable.call("A.ToRun", start("./open/tool")).failure(), "open/tool");

    let project = project(&warden("A", SHELL));
    let outcome = without_landlock(|| project.call("A.ToRun", start("sh")));
    assert_has!(outcome.failure(), "confine = false");
}
