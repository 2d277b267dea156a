//! The usual ways of laying out a server, and what each lets it reach.
//!
//! These programs are not MCP servers: each says what it found, and `status` quotes it.

use std::os::unix::fs::{MetadataExt, symlink};

use super::*;

const NODE_READER: &str = "for (const path of process.argv.slice(2)) {
    try { console.error(require('fs').readFileSync(path, 'utf8')) } catch (it) { console.error(it.code, path) }
}";

fn running(words: &[&str], more: &str) -> Project {
    Project::new(&bridge("M", "", &(toml::program(words) + more)))
}

fn python(arguments: &[&str], more: &str) -> Project {
    running(&[&[paths::python_tool("python").to_str().unwrap()], arguments].concat(), more)
}

fn last_words(project: &Project) -> String {
    project.status("M")["error"].as_str().unwrap().to_owned()
}

#[test]
fn a_python_script_imports_the_modules_and_packages_beside_it() {
    let script =
        "import sys, helper, pkg; print(helper.A, pkg.B, file=sys.stderr); open('notes.txt')";
    let project = python(&["main.py"], "")
        .with_file("main.py", script)
        .with_file("helper.py", "A = 'module'")
        .with_file("pkg/__init__.py", "B = 'package'")
        .with_file("notes.txt", "");
    assert_has!(last_words(&project), "module package", "PermissionError");
}

#[test]
fn python_runs_a_package_from_its_working_folder() {
    let project = python(&["-m", "pkg"], "cwd = './app'")
        .with_file("app/pkg/__main__.py", "raise SystemExit('it ran')");
    assert_has!(last_words(&project), "it ran");
}

#[test]
fn a_project_is_readable_but_for_its_hidden_files_and_status_lists_it() {
    let project = running(&["node", "app", "app/data/page.txt", "app/.env"], "")
        .with_file("app/package.json", "{}")
        .with_file("app/index.js", NODE_READER)
        .with_file("app/data/page.txt", "a page")
        .with_file("app/.env", "");
    assert_has!(last_words(&project), "a page", "EACCES app/.env");
    assert_has!(project.status("M")["grants"]["mcp"][0]["read"], "app/data");
}

#[test]
fn a_link_in_a_strangers_project_opens_nothing() {
    let project = running(&["node", "app/index.js", "private/key"], "")
        .with_file("app/package.json", "{}")
        .with_file("app/index.js", NODE_READER)
        .with_file("private/key", "");
    for link in ["app/node_modules", "app/assets"] {
        symlink("../private", project.path(link)).unwrap();
    }
    assert_has!(last_words(&project), "EACCES private/key");
}

#[test]
fn a_program_changes_modes_only_in_its_writable_roots_or_status_says_otherwise() {
    let script = "for (const path of ['open/file', 'outside/file']) try { require('fs').chmodSync(path, 0o777) } catch {}";
    let project = furnished(&toml::program(&["node", "-e", script]));
    let is_cautioned =
        project.status("M")["grants"]["mcp"][0]["cautions"].to_string().contains("modes");
    let was_changed = |path| project.path(path).metadata().unwrap().mode() & 0o777 == 0o777;
    assert_eq!([was_changed("open/file"), was_changed("outside/file")], [true, is_cautioned]);
}

#[test]
fn a_program_schedules_itself_and_not_even_its_own_child() {
    let script = "import os, subprocess, sys
os.sched_setaffinity(0, os.sched_getaffinity(0)); print('itself', file=sys.stderr)
os.sched_setaffinity(subprocess.Popen(['sleep', '1']).pid, os.sched_getaffinity(0))";
    assert_has!(last_words(&python(&["-c", script], "")), "itself\n", "PermissionError");
}
