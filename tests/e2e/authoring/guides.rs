//! The guides in `docs/`, each run from top to bottom.

use super::*;

fn guide(name: &str) -> String {
    std::fs::read_to_string(paths::checkout().join(format!("docs/{name}.md"))).unwrap()
}

macro_rules! guides {
    ($($name:ident),+) => {$(
        #[test]
        #[ignore = "fetches a toolchain; `make test-full` runs it"]
        fn $name() {
            Desk::new().follow(&guide(&stringify!($name).replace('_', "-")));
        }
    )+};
}

guides!(rust_sdk, python_sdk, typescript_sdk, c, pipelines);

#[test]
#[ignore = "fetches a toolchain; `make test-full` runs it"]
fn publishing() {
    let (registry, mut desk) = (Registry::start(), Desk::new());
    desk.log_in(&registry);
    desk.follow(&guide("publishing").replace("registry.example.com", &registry.address));
}

#[test]
fn the_runner_writes_files_keeps_the_folder_and_checks_the_output() {
    let follow = |guide: String| std::panic::catch_unwind(|| Desk::new().follow(&guide)).is_ok();
    let guide = |command: &str, expected: &str| {
        let file = "```sh\nmkdir a && cd a\n```\n\n```c title=\"b/c\"\nhay\n```";
        format!("{file}\n\n```sh\n{command}\n```\n\n```text\n{expected}\n```\n")
    };
    assert!(follow(guide("cat ../a/b/c", "hay")));
    assert!(!follow(guide("cat b/c", "oats")));
    assert!(!follow(guide("false\ncat b/c", "hay")));
}
