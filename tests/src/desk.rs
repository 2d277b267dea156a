//! An author's empty folder, with `paddock` and this machine's toolchains, where guides are run.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::{Project, Registry, paths};

/// Enough to fetch and build a toolchain on a busy machine.
const LONGEST_STEP: &str = "20m";

pub struct Desk {
    project: Project,
    folder: PathBuf,
}

struct Block<'a> {
    info: &'a str,
    body: String,
}

impl Desk {
    #[expect(clippy::new_without_default)]
    pub fn new() -> Self {
        let project = Project::cold("").with_folder("desk").with_folder("bin");
        std::os::unix::fs::symlink(paths::binary(), project.path("bin/paddock")).unwrap();
        Self { folder: project.path("desk"), project }
    }

    pub fn log_in(&self, registry: &Registry) {
        self.project.write("docker/config.json", registry.docker_config().to_string());
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.join(path)).expect(path)
    }

    /// Runs a script where the last one ended, asserts success, and returns its standard output.
    #[track_caller]
    pub fn run(&mut self, script: &str) -> String {
        let own = [self.project.path("bin"), paths::checkout().join(".tools/cargo-component/bin")];
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(own.into_iter().chain(std::env::split_paths(&inherited)));

        let mut bash = Command::new("timeout");
        bash.args([LONGEST_STEP, "bash", "-ec", &format!("{script}\npwd > \"$LAST_FOLDER\"")]);
        bash.current_dir(&self.folder).stdin(Stdio::null()).env("PATH", path.unwrap());
        bash.env("LAST_FOLDER", self.project.path("folder")).env_remove("CARGO_TARGET_DIR");
        bash.env("PADDOCK_HOME", self.project.path("home"));
        let output = bash.env("DOCKER_CONFIG", self.project.path("docker")).output().unwrap();

        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        assert!(
            output.status.success(),
            "{script}\nended with {}:\n{stdout}{stderr}",
            output.status
        );
        self.folder = self.project.read("folder").trim_end().into();
        stdout.into_owned()
    }

    /// Runs each `sh` block, writes each block that has a `title="path"`, and asserts that a `text`
    /// block is in the output of an `sh` block just before it. Returns the last output.
    #[track_caller]
    pub fn follow(&mut self, markdown: &str) -> String {
        let (mut printed, mut previous) = (None, "");
        for Block { info, body } in blocks(markdown) {
            if let Some(title) = info.split("title=\"").nth(1) {
                let path = self.folder.join(title.trim_end_matches('"'));
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, body).unwrap();
            } else if info == "sh" {
                printed = Some(self.run(&body));
            } else if (previous, info) == ("sh", "text") {
                crate::assert_has!(printed.as_deref().unwrap_or_default(), body.trim_end());
            }
            previous = info;
        }
        printed.expect("a guide has commands")
    }
}

fn blocks(markdown: &str) -> Vec<Block<'_>> {
    let (mut lines, mut blocks) = (markdown.lines(), Vec::new());
    while let Some(info) = lines.find_map(|line| line.strip_prefix("```")) {
        let body = lines.by_ref().take_while(|line| *line != "```");
        blocks.push(Block { info, body: body.flat_map(|line| [line, "\n"]).collect() });
    }
    blocks
}
