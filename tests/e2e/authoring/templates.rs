//! Each template, from nothing to a call, outside the checkout.

use super::*;

/// Follows the README that `new` wrote: its own test, a build and a call.
fn goes_from_new_to_call(language: &str) {
    let mut desk = Desk::new();
    desk.run(&format!("paddock new tide-table --lang {language} && cd tide-table"));
    desk.run("git init --quiet && git add --all");
    let printed = desk.follow(&desk.read("README.md"));
    assert_has!(printed, "Hello, Ada!");
    let strays = desk.run("git ls-files --others --exclude-standard");
    assert!(strays.lines().all(|it| it.contains("lock")), ".gitignore lacks some of:\n{strays}");
}

macro_rules! templates {
    ($($language:ident),+) => {$(
        #[test]
        #[ignore = "fetches a toolchain; `make test-full` runs it"]
        fn $language() {
            goes_from_new_to_call(stringify!($language));
        }
    )+};
}

templates!(rust, python, typescript, c);
