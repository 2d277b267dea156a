//! The translation, on a made-up machine.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::Config;
use crate::cli::import::proposal::Access::{Read, WritableRoot};

const TOKEN: &str = "q7Zp2Lx9Vb4Nc8Rt1Ky6Wd3H";
const DOTENV: &str = "\u{feff}# note\r\nDB_PASSWORD=pa$word\r\nMODE=file\r\nGONE=1\r\n";

struct MadeUp;

impl Machine for MadeUp {
    fn workspace(&self) -> Option<&Path> {
        Some(Path::new("/app"))
    }

    fn current_folder(&self) -> &Path {
        Path::new("/")
    }

    fn user_home(&self) -> Option<&Path> {
        Some(Path::new("/home/me"))
    }

    fn variable(&self, name: &str) -> Option<String> {
        let all = [("REGION", "eu"), ("MY_TOKEN", "hunter2")];
        all.iter().find(|it| it.0 == name).map(|it| it.1.into())
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        match path.to_str()? {
            "/app" | "/app/build" | "/data" | "/data/in" | "/home/me/docs" => Some(Kind::Folder),
            "/etc/app.yaml" | "/app/main.py" => Some(Kind::File),
            _ => None,
        }
    }

    fn which(&self, command: &str, _: Option<&str>, _: &Path) -> Option<PathBuf> {
        let is_known = tokens::is_among(command, "srv npx node docker sh");
        is_known.then(|| Path::new("/opt/bin").join(command))
    }

    fn read(&self, path: &Path) -> Result<String, String> {
        Ok(if path == "/app/.env" { DOTENV.into() } else { format!("A=1\nB={TOKEN} x") })
    }
}

fn outcome(entry: Value) -> Result<Proposal, Omission> {
    let inputs = json!([{ "id": "zone", "default": "west" }]);
    let file = json!({ "servers": { "s": entry }, "inputs": inputs });
    translate(&file.to_string(), &MadeUp).unwrap().servers.remove(0).1
}

fn with_args(args: &[&str]) -> Proposal {
    outcome(json!({ "command": "srv", "args": args })).unwrap()
}

/// Each secret as `prefix<value>`, with `?` for one that is still to be asked for.
fn stored(proposal: &Proposal) -> Vec<String> {
    let shown = proposal.secrets().map(|it| (&it.prefix, it.value().unwrap_or("?".into())));
    shown.map(|(prefix, value)| format!("{prefix}<{value}>")).collect()
}

#[test]
fn each_shape_is_read_with_comments_and_trailing_commas() {
    for (text, shape) in [
        (r#"{"mcpServers": @,}"#, Shape::McpServers),
        ("\u{feff}// mine\r\n{\"servers\": /* all */ @}\r\n", Shape::Servers),
        (r#"{"mcp": {"servers": @}}"#, Shape::Settings),
        (r#"{"mcp.servers": @}"#, Shape::Settings),
    ] {
        let read =
            translate(&text.replace('@', r#"{"a": {"command": "srv",},}"#), &MadeUp).unwrap();
        assert_eq!((read.shape, read.servers.len()), (shape, 1));
    }
    let error = |text| translate(text, &MadeUp).err().unwrap();
    assert!(error("{\n\"servers\": {\n\"a\" 1}}").starts_with("line 3 "));
    assert!(["", "[]", r#"{"servers": {}}"#].iter().all(|it| error(it).contains("no servers")));
}

#[test]
fn tokens_in_arguments_are_stored() {
    let cases: [(&[&str], &str); 16] = [
        (&["--api-key", "abc"], "<abc>"),
        (&["--password", "$ABC1"], "<$ABC1>"),
        (&["me:pw@tcp(db)/app"], "<me:pw@tcp(db)/app>"),
        (&["--token=abc"], "--token=<abc>"),
        (&["-e", "DB_PASSWORD=1234"], "DB_PASSWORD=<1234>"),
        (&["--header", "Authorization: Bearer abcdefgh"], "Authorization: Bearer <abcdefgh>"),
        (&["--header=X-Api-Key:abc"], "--header=X-Api-Key:<abc>"),
        (&["postgres://me:p/w@db/app"], "<postgres://me:p/w@db/app>"),
        (&["--url=https://h.test/?apiKey=abc"], "--url=<https://h.test/?apiKey=abc>"),
        (&["https://h.test/s/@/mcp"], "<https://h.test/s/@/mcp>"),
        (&["@"], "<@>"),
        (&["123456:@"], "<123456:@>"),
        (&["xoxb-1234-5678-abcdef"], "<xoxb-1234-5678-abcdef>"),
        (&["--config", r#"{"apiKey": "abc"}"#], r#"<{"apiKey": "abc"}>"#),
        (&["Server=db;Password=abc"], "Server=<db;Password=abc>"),
        (&["-c", "srv --token abc"], "<srv --token abc>"),
    ];
    for (args, expected) in cases {
        let fill = |it: &str| if it.contains("w@") { it.into() } else { it.replace('@', TOKEN) };
        let args: Vec<String> = args.iter().map(|it| fill(it)).collect();
        let proposal = outcome(json!({ "command": "srv", "args": args })).unwrap();
        assert_eq!(stored(&proposal), [fill(expected)]);
        assert!(proposal.network);
    }
}

#[test]
fn harmless_values_are_not_stored() {
    let env = json!({
        "AWS_REGION": "us-east-1", "MAX_TOKENS": 4096, "PROJECT_KEY": "OPS", "USE_TOKEN": true,
        "GOOGLE_CREDENTIALS": "/home/me/key.json", "TOKEN_FILE": "token", "API_KEY": "",
        "AUTH_TYPE": "client_credentials", "TENANT_ID": "3f2b8c1e-7a4d-4e9b-b6a1-0c5d9e8f7a21",
        "MODEL": "text-embedding-3-small", "AUTHOR": "Ada Lovelace", "AUTH_HEADER": "X-Key",
    });
    let args = json!([
        "@scope/server-token-counter@1.2.3",
        "--auth",
        "oauth",
        "--token",
        "--verbose",
        "-e",
        "GITHUB_PERSONAL_ACCESS_TOKEN",
        "Authorization:${AUTH_HEADER}",
        "http://auth:8080/mcp",
        "git+https://h.test/a/b@9fceb02d0ae598e95dc970b74767f19372d61af8",
        "ListAllOpenPullRequests",
        "image@sha256:9fceb02d0ae598e95dc970b74767f19372d61af8",
        "http://h.test:80/@scope/x",
    ]);
    let proposal = outcome(json!({ "command": "srv", "args": args, "env": env })).unwrap();
    assert_eq!(stored(&proposal), [""; 0]);
}

#[test]
fn a_remote_server_keeps_its_credentials_out_of_the_toml() {
    let headers = json!({ "authorization": "Bearer abc", "X-Api-Key": "def", "X-Team": "ops" });
    let toml = outcome(json!({ "serverUrl": "https://h.test/?key=abcdefgh", "headers": headers }));
    assert!(toml.unwrap().toml("").ends_with(
        "url = { secret = \"S_URL\" }\nbearer-token-secret = \"S_TOKEN\"\n\
         headers = { X-Api-Key = { secret = \"S_X_API_KEY\" }, X-Team = \"ops\" }\n"
    ));
    let basic = json!({ "url": "https://me@h.test", "headers": { "Authorization": "Basic YQ==" } });
    assert_eq!(stored(&outcome(basic).unwrap()), ["<https://me@h.test>", "Basic <YQ==>"]);
}

#[test]
fn variables_are_filled_in() {
    let plain = "${workspaceFolder}${/}${workspaceFolderBasename} ${userHome} ${env:REGION} \
                 ${REGION} ${NONE:-x} ${input:zone} ${other} ${";
    let filled = "/app/app /home/me eu eu x west ${other} ${";
    assert_eq!(with_args(&[plain]).args[0].plain(), Some(filled));
    let secret = ["${env:MY_TOKEN}", "--a=${input:a}", "x://${input:a}@db", "${env:UNSET_TOKEN}"];
    assert_eq!(stored(&with_args(&secret)), ["<hunter2>", "--a=<?>", "<?>", "<?>"]);
}

#[test]
fn env_overrides_the_env_file_where_a_dollar_is_a_character() {
    let env = json!({ "MODE": "own", "GONE": null });
    let proposal = outcome(json!({ "command": "srv", "envFile": ".env", "env": env })).unwrap();
    assert_eq!(stored(&proposal), ["<pa$word>"]);
    assert!(proposal.toml("").contains(r#"{ secret = "S_DB_PASSWORD" }, MODE = "own" }"#));
}

#[test]
fn paths_become_grants() {
    let paths = |args: &[&str]| with_args(args).paths;
    let one = |path: &str, access| [(PathBuf::from(path), access)];
    assert_eq!(paths(&["/data/in", "/data/", "/missing"]), one("/data", WritableRoot));
    assert_eq!(paths(&["--db=/data/new.sqlite"]), one("/data", WritableRoot));
    assert_eq!(paths(&["--config", "/etc/app.yaml"]), one("/etc/app.yaml", Read));
    assert_eq!(paths(&["run", "build", "main.py"]), one("/app/main.py", Read));
    assert_eq!(paths(&["--dir", "build"]), one("/app/build", WritableRoot));
    assert_eq!(paths(&["~/docs"]), one("/home/me/docs", WritableRoot));
    assert_eq!(with_args(&["--in=~/docs"]).args[0].plain(), Some("--in=/home/me/docs"));
    let env = json!({ "PYTHONPATH": "/data", "HOME": "/app" });
    assert_eq!(outcome(json!({ "command": "srv", "env": env })).unwrap().paths, one("/data", Read));
}

#[test]
fn the_command_decides_network_and_confinement() {
    assert!(!with_args(&["file:///data"]).network && with_args(&["http://h.test"]).network);
    let launched = outcome(json!({ "command": "npx -y pkg" })).unwrap().toml("");
    assert!(launched.contains("command = \"/opt/bin/npx\"\nargs = [\"-y\", \"pkg\"]\n"));
    assert!(
        launched.contains("PATH = \"/opt/bin:") && launched.contains("network = true\ntimeout")
    );
    let wrapped = outcome(json!({ "command": "sh", "args": ["-c", "exec docker run x"] })).unwrap();
    assert!(wrapped.unconfinable.is_some() && !wrapped.unconfined);
}

#[test]
fn an_omission_gives_its_reason_and_no_token() {
    for (entry, expected) in [
        (json!({ "command": "srv", "disabled": true }), "Skipped(\"it is disabled"),
        (json!({ "command": "/bin/paddock" }), "Skipped(\"it is Paddock"),
        (json!({ "type": "sse", "url": "https://h.test" }), "`sse` transport"),
        (json!({ "url": "unix:///run/s" }), "not http"),
        (json!({ "command": "gone --key x" }), "`gone` was not found"),
        (json!({ "command": format!("KEY={TOKEN} srv") }), "variables go in `env`"),
        (json!({ "command": "srv", "args": TOKEN }), "`args` is not a list"),
        (json!({ "command": "srv", "args": ["${env:NONE}"] }), "NONE is not set"),
        (json!({ "command": "srv", "envFile": "broken" }), "the one after A is not"),
        (json!({}), "it needs a `command`"),
    ] {
        let reason = format!("{:?}", outcome(entry).err().unwrap());
        assert!(reason.contains(expected) && !reason.contains(TOKEN), "{reason}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_stays_text_in_a_valid_config(name in "(?s).{0,80}", text in "[^\0$~]{0,40}") {
        let env = json!({ "A": text, "X_TOKEN": TOKEN });
        let file = json!({ "servers": { name: { "command": "srv", "args": [text], "env": env } } });
        let proposal = translate(&file.to_string(), &MadeUp).unwrap().servers.remove(0).1.unwrap();
        let toml = proposal.toml("");
        prop_assert!(Config::parse(&toml, "/paddock.toml").is_ok() && !toml.contains(TOKEN), "{}", toml);
        let read = &toml.parse::<toml::Table>().unwrap()["bindings"][&proposal.name];
        prop_assert_eq!(read["mcp"]["server"]["args"][0].as_str(), proposal.args[0].plain());
    }
}
