//! What commands and clients cannot reach.

use super::*;

#[test]
fn a_command_reads_and_writes_only_its_roots() {
    let project = shell("").with_variable("HOST_ONLY", "private");
    let mut client = project.serve();
    let result = exec(&mut client, "cat ../shelf/file > copy && echo \"[$HOST_ONLY]\"");
    assert_eq!((&result["stdout"], project.read("open/copy")), (&json!("[]\n"), "shelf".into()));

    let before = [project.files("outside"), project.files("shelf")];
    for command in [
        "cat ../outside/file",
        "ls ../outside",
        "cat ../paddock.toml",
        "ln -s ../outside/file link && cat link",
        "echo x > ../outside/file",
        "echo x > ../outside/new",
        "rm ../outside/file",
        "echo x > ../shelf/file",
    ] {
        let result = exec(&mut client, command);
        let stderr = result["stderr"].as_str().unwrap();
        assert!(result["exit_code"] != 0 && result["stdout"] == "", "{command}: {result}");
        assert!(stderr.contains("Permission denied") || stderr.contains("Read-only"), "{stderr}");
    }
    let id = start(&mut client, "cat ../outside/file");
    assert_eq!(wait(&mut client, &id)["exit_code"], 1);
    assert_has!(read(&mut client, &id, 0)["output"], "Permission denied");
    assert_eq!([project.files("outside"), project.files("shelf")], before);

    let elsewhere = json!({ "command": "cat file", "cwd": project.path("outside") });
    assert_has!(call(&mut client, "ToExec", elsewhere).error(), "root");
}

#[test]
fn a_command_connects_only_with_the_network() {
    let connect = |grant| {
        let server = TcpServer::start();
        let command = format!("bash -c ': > /dev/tcp/127.0.0.1/{}'", server.port);
        let result = exec(&mut shell_with(grant, "").serve(), &command);
        (result["exit_code"].as_i64(), server.connections())
    };
    assert_eq!(connect(""), (Some(1), 0));
    assert_eq!(connect("process.network = true"), (Some(0), 1));
}

#[test]
fn a_session_is_its_clients_alone_and_the_operator_can_only_list_and_close_it() {
    let project =
        shell("[clients.ann]\nmethods = ['Shell.*']\n[clients.bob]\nmethods = ['Shell.*']");
    let host = project.serve_http();
    let [ann, bob] = ["ann", "bob"].map(|name| project.client(&host, name));
    let data = |caller: &Caller, tool: &str, arguments| {
        caller.call(tool, arguments).json()["structuredContent"].take()
    };
    let id = data(&ann, "ShellService_ToStart", json!({ "command": "cat" }))["id"].take();

    for other in [&bob, &host.operator] {
        assert_eq!(data(other, "ShellService_ToList", json!({}))["sessions"], json!([]));
        for method in ["ToGetStatus", "ToRead", "ToWrite", "ToWait", "ToSignal", "ToClose"] {
            let [hers, unknown] = [&id, &json!("none")].map(|id| {
                let mut arguments = json!({ "id": id });
                if method == "ToSignal" {
                    arguments["signal"] = "kill".into();
                }
                other.call(&format!("ShellService_{method}"), arguments).problem(404, "not-found")
            });
            assert_eq!(hers, unknown);
        }
    }
    assert_ne!(bob.call("Shell.ListAll", json!({})).status, 200);
    assert_ne!(bob.call("Shell.CloseAny", json!({ "id": id })).status, 200);
    let later = ann.in_session("later");
    assert_eq!(data(&later, "ShellService_ToGetStatus", json!({ "id": id }))["state"], "running");

    let all = data(&host.operator, "Shell.ListAll", json!({}));
    assert_eq!(each(&all["sessions"], "client"), ["ann"]);
    host.operator.call("Shell.CloseAny", json!({ "id": id })).output();
    assert_eq!(data(&ann, "ShellService_ToList", json!({}))["sessions"], json!([]));
}
