//! Compiling, and the compiled code on disk.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use super::*;

fn cold_echo() -> Project {
    Project::cold(&binding("E", "./e.wasm", "")).with_file("e.wasm", wasm::guest("echo"))
}

fn cached(project: &Project) -> Vec<PathBuf> {
    let entries = fs::read_dir(project.path("home/cache/code")).unwrap();
    let files = entries.map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_none_or(|kind| kind != "sha256")).collect()
}

#[track_caller]
fn assert_echoes(project: &Project, tool: &str) {
    assert_eq!(project.call(tool, json!({ "text": "hi" })).success(), "hi");
}

#[test]
fn equal_components_share_one_private_file_that_is_written_once() {
    let project = cold_echo();
    project.write("paddock.toml", binding("E", "./e.wasm", "") + &binding("Copy", "echo", ""));
    project.run(&["check"]).success();
    let [file] = &cached(&project)[..] else { panic!("{:?}", cached(&project)) };
    let written = fs::metadata(file).unwrap();
    assert_eq!(written.mode() & 0o077, 0);

    assert_echoes(&project, "Copy.ToEcho");
    assert_eq!(fs::metadata(file).unwrap().ino(), written.ino());
}

#[test]
fn a_damaged_file_is_compiled_again() {
    let project = cold_echo();
    assert_echoes(&project, "E.ToEcho");
    let file = &cached(&project)[0];
    let whole = fs::read(file).unwrap();
    for damaged in [&whole[..whole.len() / 2], b""] {
        fs::write(file, damaged).unwrap();
        assert_echoes(&project, "E.ToEcho");
        assert_eq!(fs::read(file).unwrap().len(), whole.len());
    }
}

#[test]
fn damage_inside_the_machine_code_is_noticed() {
    let project = cold_echo();
    assert_echoes(&project, "E.ToEcho");
    let file = &cached(&project)[0];
    let mut code = fs::read(file).unwrap();
    // As a failing disk leaves it: the length, the header and the tables at the end are intact.
    code[8 << 10..88 << 10].fill(0);
    fs::write(file, code).unwrap();
    assert_echoes(&project, "E.ToEcho");
}

#[test]
fn a_compiler_does_not_outlive_its_host() {
    let project = cold_echo().with_file("e.wasm", wasm::slow_to_compile(wasm::guest("echo")));
    let endings: [fn(Client); 2] = [|it| drop(it.close()), |it| it.process.signal("KILL")];
    for end in endings {
        let client = project.connect(Channel::Pipes);
        // It starts its threads once it has read the whole component.
        let compiler = || client.process.children().into_iter().find(|it| it.threads() > 1);
        eventually("the compiler is at work", || compiler().is_some());
        let compiler = compiler().unwrap();
        end(client);
        compiler.await_end();
    }
}

#[test]
fn damage_to_what_was_remembered_is_survived() {
    fn truncate_all(folder: &std::path::Path) -> usize {
        let truncate = |entry: fs::DirEntry| match entry.file_type().unwrap() {
            kind if kind.is_dir() => truncate_all(&entry.path()),
            kind if kind.is_file() => {
                let whole = fs::read(entry.path()).unwrap();
                fs::write(entry.path(), &whole[..whole.len() - 2]).map(|()| 1).unwrap()
            }
            // The link to the code that all tests share.
            _ => 0,
        };
        fs::read_dir(folder).unwrap().flatten().map(truncate).sum()
    }

    let project = Project::new(&binding("E", "echo", ""));
    assert_echoes(&project, "E.ToEcho");
    assert!(truncate_all(&project.path("home/cache")) > 0);
    assert_echoes(&project, "E.ToEcho");
}

#[test]
fn processes_that_compile_at_once_all_work_and_leave_one_file() {
    let project = cold_echo();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_echoes(&project, "E.ToEcho"));
        }
    });
    assert_eq!(cached(&project).len(), 1);
    assert_echoes(&project, "E.ToEcho");
}

#[test]
fn a_component_that_changes_in_place_is_noticed_despite_its_size_and_date() {
    let project = cold_echo();
    // Only a file that has been still for a while is recognized without being read.
    eventually("its digest is noted", || {
        assert_echoes(&project, "EchoService_E_ToEcho");
        project.path("home/cache/digests").exists()
    });
    let date = fs::metadata(project.path("e.wasm")).unwrap().modified().unwrap();
    project.write("e.wasm", wasm::patched(wasm::guest("echo"), "ToEcho", "ToEcco"));
    fs::File::open(project.path("e.wasm")).unwrap().set_modified(date).unwrap();
    assert_eq!(project.status("E")["tools"], json!(["EchoService_E_ToEcco"]));
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_time() {
    assert_echoes(&cold_echo().with_file("home/cache", "a file in the way"), "E.ToEcho");
}
