//! What became of each server, for standard error.

use super::translate::Omission;
use crate::cli::remark;
use crate::text;

#[derive(Default)]
pub struct Report {
    sections: Vec<String>,
    /// How many servers failed or were left out.
    pub shortfall: usize,
}

impl Report {
    pub fn omit(&mut self, server: &str, omission: Omission) {
        match omission {
            Omission::Skipped(reason) => self.add(server, &format!("skipped: {reason}"), &[]),
            Omission::LeftOut(reason) => {
                self.shortfall += 1;
                self.add(server, "left out", &[reason]);
            }
        }
    }

    pub fn tried(
        &mut self,
        server: &str,
        binding: &str,
        tools: Result<usize, String>,
        mut details: Vec<String>,
    ) {
        let verdict = match tools {
            Ok(1) => "works, with 1 tool".into(),
            Ok(count) => format!("works, with {count} tools"),
            Err(cause) => {
                self.shortfall += 1;
                details.push(format!("error: {}", cause.replace('\n', "\n       ")));
                "imported, but failed".into()
            }
        };
        let renamed = if server == binding { String::new() } else { format!(" (as {binding})") };
        self.add(server, &(verdict + &renamed), &details);
    }

    /// Every line but the first is indented, so that no text can pass for a server's verdict.
    fn add(&mut self, server: &str, verdict: &str, details: &[String]) {
        let mut section = format!("{}: {verdict}", text::clip(server, 100).escape_debug());
        for line in details.iter().flat_map(|detail| detail.lines()) {
            section += &format!("\n  {line}");
        }
        self.sections.push(section);
    }

    pub fn show(&self) {
        self.sections.iter().for_each(remark);
    }
}
