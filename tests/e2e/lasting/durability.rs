//! The database on a disk that is full, and in files of other versions.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use std::process::Stdio;

use super::*;

/// Where SQLite's header has `user_version`.
const VERSION: std::ops::Range<usize> = 60..64;

#[test]
fn a_disk_that_takes_no_more_fails_the_write_and_leaves_the_data_whole() {
    let project = project(&keeper("A", ""));
    project.put("A", "horse", "bay");
    // A limit on the size of files stands in for a full disk, which takes privileges to make.
    let mut command = project.program("sh");
    command.args(["-c", r#"trap '' XFSZ; ulimit -f 2048; exec "$@""#, "sh"]).arg(paths::binary());
    command.args(project.http_command().get_args()).env("PADDOCK_TOKEN", HttpHost::TOKEN);
    let host = HttpHost::spawn(&mut command).ready();

    let fill = json!({ "prefix": "a", "count": 40, "bytes": 100_000 });
    assert_has!(refusal(&host, "A.ToFill", fill.clone(), "unavailable"), "disk");
    assert_eq!(host.entries("A"), json!({ "horse": "bay" }));
    host.put("A", "pony", "dun");
    drop(host);
    assert_eq!(project.entries("A"), json!({ "horse": "bay", "pony": "dun" }));
    project.answer("A.ToFill", fill);
}

#[test]
fn a_database_of_the_first_version_opens_whole() {
    const FROZEN: &[u8] = include_bytes!("../../frozen/store-1.db");
    let original = "sha256:ad6ddfcbb4cf74137e20e68e00e63c0d2b68580596afe3a1986ee2035696d2cf";
    assert_eq!(digest(FROZEN), original);
    let project = project(&format!("id = 'frozen'\n{}", binding("A", "./keeper.wasm", "")))
        .with_file("keeper.wasm", fs::read(paths::guest("keeper")).unwrap())
        .with_file("home/data/configs/frozen/bindings/a/store.db", FROZEN);
    assert_eq!(project.answer("A.ToWeigh", json!({ "key": "bytes00000" })), 5000);
    project.answer("A.ToCommit", json!({ "changes": [["bytes00000", null]] }));
    let texts = json!({ "empty": "", "horse": "bay", "馬/\0": "line\r\nbreak" });
    assert_eq!(project.entries("A"), texts);
    let timers = project.timers("A");
    assert_eq!(each(&timers, "name"), ["past", "leap", "far"]);
    assert_eq!(
        column(&timers, "due"),
        json!([1_799_074_094_693_u64, 1_835_391_600_000_u64, 32_503_680_000_000_u64])
    );
    assert_eq!(column(&timers, "cron"), json!([null, ["0 0 29 2 *", "Europe/Berlin"], null]));
    assert_eq!(timers[0]["payload"], r#"{"horse":"bay"}"#);
}

#[test]
fn a_database_of_a_later_version_is_refused_and_left_as_it_is() {
    let project = project(&keeper("A", ""));
    project.put("A", "horse", "bay");
    let path = database(&project, "a");
    let mut bytes = fs::read(&path).unwrap();
    assert_eq!(bytes[VERSION], 1u32.to_be_bytes());
    bytes[VERSION].copy_from_slice(&2u32.to_be_bytes());
    fs::write(&path, &bytes).unwrap();

    let changes = json!({ "changes": [["horse", "grey"]] });
    assert_has!(project.call("A.ToCommit", changes).failure(), "later Paddock");
    assert_has!(project.run(&["data", "export", "A"]).failure(), "later Paddock");
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn a_damaged_database_is_left_as_it_is_and_fails_only_its_own_binding() {
    let project = project(&(keeper("A", "") + &keeper("B", "")));
    project.put("A", "horse", "bay");
    let (path, damage) = (database(&project, "a"), "not a database\n".repeat(1000));
    fs::write(&path, &damage).unwrap();

    let host = project.serve_http();
    refusal(&host, "A.ToGet", json!({ "key": "horse" }), "unavailable");
    host.put("B", "horse", "grey");
    host.close();
    assert_eq!(fs::read_to_string(&path).unwrap(), damage);

    project.run(&["data", "clear", "A", "--yes"]).success();
    project.put("A", "horse", "dun");
}

#[test]
fn clearing_a_damaged_database_that_a_host_has_open_loses_no_later_write() {
    let project = project(&keeper("A", ""));
    project.answer("A.ToFill", json!({ "prefix": "a", "count": 100, "bytes": 1000 }));
    let path = database(&project, "a");
    let mut bytes = fs::read(&path).unwrap();
    bytes.rchunks_mut(40_000).next().unwrap().fill(0xAA);
    fs::write(&path, bytes).unwrap();

    let host = project.serve_http();
    assert_has!(refusal(&host, "A.ToList", json!({ "prefix": "" }), "unavailable"), "damaged");
    project.run(&["data", "clear", "A", "--yes"]).success();
    host.put("A", "horse", "bay");
    drop(host);
    assert_eq!(project.entries("A"), json!({ "horse": "bay" }));
}

#[test]
fn an_import_replaces_a_damaged_database_and_keeps_that() {
    let project = project(&keeper("A", ""));
    project.put("A", "horse", "bay");
    project.run(&["data", "export", "A", "a.jsonl"]).success();
    let (path, damage) = (database(&project, "a"), "not a database\n".repeat(1000));
    fs::write(&path, &damage).unwrap();

    assert_has!(project.run(&["data", "import", "A", "a.jsonl"]).failure(), "--replace");
    project.run(&["data", "import", "A", "a.jsonl", "--replace"]).success();
    assert_eq!(project.entries("A"), json!({ "horse": "bay" }));
    assert_eq!(fs::read_to_string(path.with_file_name("copies/damaged.db")).unwrap(), damage);
}

#[test]
fn reads_go_on_while_a_write_waits_for_another_process() {
    const HOLD: &str = "import sqlite3, sys; it = sqlite3.connect(sys.argv[1]); \
        it.execute('BEGIN IMMEDIATE'); print(flush=True); sys.stdin.read()";
    let project = project(&warden("A", ""));
    let host = project.serve_http();
    host.put("A", "horse", "bay");
    let mut python = std::process::Command::new(paths::python_tool("python"));
    python.args(["-c", HOLD]).arg(database(&project, "a"));
    let mut holder = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(holder.stdout.as_mut().unwrap(), &mut [0]).unwrap();

    let mut write =
        host.operator.begin_call("A.ToCommit", json!({ "changes": [["horse", "grey"]] }));
    (0..20).for_each(|_| assert_eq!(host.entries("A"), json!({ "horse": "bay" })));
    holder.wait().unwrap();
    write.response().expect(200);
}

#[test]
fn only_its_owner_reaches_the_database() {
    let project = project(&keeper("A", ""));
    project.put("A", "horse", "bay");
    let folder = database(&project, "a").parent().unwrap().metadata().unwrap();
    assert_eq!(folder.permissions().mode() & 0o077, 0);
}
