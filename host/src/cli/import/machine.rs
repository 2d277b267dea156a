//! The machine that the import runs on.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::translate::{Kind, Machine};

const LARGEST_FILE: u64 = 16 << 20;

pub struct ThisMachine {
    workspace: Option<PathBuf>,
    current_folder: PathBuf,
    user_home: Option<PathBuf>,
}

impl ThisMachine {
    /// `file` is the client's, and absolute.
    pub fn around(file: &Path) -> io::Result<Self> {
        let user_home = dirs::home_dir();
        let folder = file.parent().and_then(|it| it.canonicalize().ok());
        let workspace = folder.and_then(|folder| match folder.file_name()?.to_str() {
            Some(".vscode" | ".cursor") => folder.parent().map(Path::to_owned),
            _ => file.ends_with(".mcp.json").then_some(folder),
        });
        // `~/.cursor/mcp.json` is for every project.
        let real_home = user_home.as_ref().and_then(|it| it.canonicalize().ok());
        let workspace = workspace.filter(|it| Some(it) != real_home.as_ref());
        Ok(Self { workspace, current_folder: std::env::current_dir()?, user_home })
    }
}

impl Machine for ThisMachine {
    fn workspace(&self) -> Option<&Path> {
        self.workspace.as_deref()
    }

    fn current_folder(&self) -> &Path {
        &self.current_folder
    }

    fn user_home(&self) -> Option<&Path> {
        self.user_home.as_deref()
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        let found = path.metadata().ok()?;
        if found.is_dir() { Some(Kind::Folder) } else { found.is_file().then_some(Kind::File) }
    }

    fn which(&self, command: &str, search_path: Option<&str>, cwd: &Path) -> Option<PathBuf> {
        let search_path = search_path.map(Into::into).or_else(|| std::env::var_os("PATH"));
        let found = which::which_in(command, search_path, cwd).ok()?;
        Some(cwd.join(found).components().collect())
    }

    fn read(&self, path: &Path) -> Result<String, String> {
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|it| it.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
        if read.map_err(|error| error.to_string())? as u64 > LARGEST_FILE {
            return Err(format!("it is larger than {}", bytesize::ByteSize(LARGEST_FILE)));
        }
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        text.ok_or_else(|| "it is not UTF-8 text; save it with that encoding".into())
    }
}
