//! `paddock` on a pseudo-terminal, which `script` provides.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{ChildStdin, Stdio};

use tempfile::TempDir;

use crate::wait::poll;
use crate::{Outcome, Process, Project, eventually, paths};

pub struct Terminal {
    process: Process,
    keyboard: ChildStdin,
    /// How much of the screen earlier waits have used up.
    seen: usize,
    folder: TempDir,
}

impl Terminal {
    /// Runs `paddock --config paddock.toml` with these arguments.
    pub fn run(project: &Project, arguments: &[&str]) -> Self {
        let folder = TempDir::with_prefix("paddock-terminal-").expect("it is writable");
        let words = arguments.iter().map(|it| format!(" '{}'", it.replace('\'', r"'\''")));
        let line = format!(
            r#"stty cols 200 rows 50; tty > "$DEVICE"; exec "$PADDOCK" --config paddock.toml{}"#,
            words.collect::<String>()
        );
        let mut script = project.program("script");
        script.env("TERM", "xterm").env("PADDOCK", paths::binary());
        script.env("DEVICE", folder.path().join("device")).args(["-qefc", &line, "/dev/null"]);
        let screen = fs::File::create(folder.path().join("screen")).unwrap();
        let process = Process::spawn(script.stdin(Stdio::piped()).stdout(screen));
        Self { keyboard: process.take_stdin(), process, seen: 0, folder }
    }

    fn read(&self, file: impl AsRef<Path>) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join(file)).unwrap()).into_owned()
    }

    /// Waits for a text that comes after the last one, and returns the screen up to it.
    #[track_caller]
    pub fn await_text(&mut self, text: &str) -> String {
        let found = poll(|| self.read("screen").get(self.seen..)?.find(text));
        let screen = self.read("screen");
        let Some(start) = found else { panic!("`{text}` did not come; the screen:\n{screen}") };
        self.seen += start + text.len();
        screen[..self.seen].to_owned()
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).expect("it is running");
    }

    #[track_caller]
    pub fn answer(&mut self, question: &str, answer: &str) {
        self.await_text(question);
        self.press(&format!("{answer}\n"));
    }

    /// The same, once typing is no longer shown.
    #[track_caller]
    pub fn answer_unseen(&mut self, question: &str, answer: &str) {
        self.await_text(question);
        eventually("echo is off", || {
            let mut stty = std::process::Command::new("stty");
            stty.args(["-a", "-F", self.read("device").trim()]);
            Process::run(&mut stty, b"").success().contains("-echo ")
        });
        self.press(&format!("{answer}\n"));
    }

    /// Waits for its end. The outcome's `stdout` is the whole screen.
    #[track_caller]
    pub fn wait(self) -> Outcome {
        let outcome = self.process.wait();
        Outcome { stdout: self.read("screen"), ..outcome }
    }
}
