//! Follows a path as the kernel would, noting every folder that has a say in where it leads.

use std::path::{Component, Path, PathBuf};

/// Linux's own limit.
const MOST_LINKS: usize = 40;

#[derive(Debug, Default)]
pub struct Trail {
    /// Each folder in which a name was looked up. Whoever can write to one can redirect the path.
    pub folders: Vec<PathBuf>,
    /// Where it leads, with no link left. It need not exist.
    pub end: PathBuf,
    links: usize,
}

impl Trail {
    pub fn of(absolute: &Path) -> Self {
        let mut trail = Self::default();
        trail.follow(absolute);
        trail
    }

    fn follow(&mut self, path: &Path) {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = self.end.pop(),
                Component::Prefix(_) | Component::RootDir => self.end.push(part),
                Component::Normal(name) => {
                    self.folders.push(self.end.clone());
                    match self.end.join(name).read_link() {
                        Ok(target) if self.links < MOST_LINKS => {
                            self.links += 1;
                            self.follow(&target);
                        }
                        _ => self.end.push(name),
                    }
                }
            }
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn it_agrees_with_the_kernel_and_notes_the_folders_that_links_pass_through() {
        let temp = tempfile::tempdir().unwrap();
        let top = temp.path().canonicalize().unwrap();
        ["a/b", "relay"].iter().for_each(|it| std::fs::create_dir_all(top.join(it)).unwrap());
        symlink("../a/b", top.join("relay/hop")).unwrap();
        symlink(top.join("relay/hop"), top.join("link")).unwrap();
        symlink("loop", top.join("loop")).unwrap();

        let trail = Trail::of(&top.join("link/.."));
        assert_eq!(trail.end, top.join("link/..").canonicalize().unwrap());
        assert!(trail.folders.contains(&top.join("relay")));
        assert_eq!(Trail::of(&top.join("loop")).links, MOST_LINKS);
    }
}
