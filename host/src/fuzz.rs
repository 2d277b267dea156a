//! A fuzz target for each parser that is Paddock's own. Each must not panic, and checks what its
//! callers rely on.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use futures::executor::block_on;
use rmcp::transport::Transport;
use serde_json::Value;
use tokio::io::AsyncReadExt;
use url::Url;

use crate::capabilities::mcp::surrogates;
use crate::capabilities::secrets::Redactor;
use crate::capabilities::{http, tcp};
use crate::cli::import::translate::{Kind, Machine, translate};
use crate::fronts::mcp::transport::LineTransport;
use crate::services::schema::Schema;
use crate::{Config, text};

pub fn target(name: &str) -> fn(&[u8]) {
    match name {
        "config" => config,
        "grants" => grants,
        "import" => import,
        "messages" => messages,
        "redaction" => redaction,
        "schemas" => schemas,
        "surrogates" => surrogates,
        _ => panic!("there is no fuzz target {name:?}"),
    }
}

/// The first line, and the rest.
fn two_parts(input: &[u8]) -> (&str, &str) {
    str::from_utf8(input).ok().and_then(|text| text.split_once('\n')).unwrap_or_default()
}

fn config(input: &[u8]) {
    let toml = String::from_utf8_lossy(input);
    if let Err(error) = Config::parse(&toml, "/fuzz/paddock.toml") {
        let shown = text::printable(&error.to_string());
        assert!(shown.starts_with("/fuzz/paddock.toml:"));
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
    }
}

fn grants(input: &[u8]) {
    let (grant, url) = two_parts(input);
    if let Ok(grant) = grant.parse::<tcp::Grant>() {
        assert_eq!(grant.to_string().parse(), Ok(grant));
    }
    let Ok(grant) = grant.parse::<http::Grant>() else { return };
    assert_eq!(grant.to_string().parse().as_ref(), Ok(&grant));
    if let Some(url) = Url::parse(url).ok().filter(|url| grant.reach(url).is_some()) {
        let granted = Url::parse(&grant.to_string()).unwrap();
        assert_eq!((url.scheme(), url.port()), (granted.scheme(), granted.port()));
        assert!(url.path().starts_with(granted.path()));
        let [host, pattern] =
            [&url, &granted].map(|it| it.host_str().unwrap().trim_end_matches('.'));
        assert!(
            host.ends_with(pattern.trim_start_matches('*'))
                || [host, pattern].concat().contains('[')
        );
    }
}

/// A machine that has every command and folder, and the input's first line in every file.
struct Anything<'a>(&'a str);

impl Machine for Anything<'_> {
    fn workspace(&self) -> Option<&Path> {
        None
    }

    fn current_folder(&self) -> &Path {
        Path::new("/here")
    }

    fn user_home(&self) -> Option<&Path> {
        Some(Path::new("/home"))
    }

    fn variable(&self, name: &str) -> Option<String> {
        name.starts_with('A').then(|| self.0.into())
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        Some(if path.extension().is_some() { Kind::File } else { Kind::Folder })
    }

    fn which(&self, command: &str, _: Option<&str>, _: &Path) -> Option<PathBuf> {
        Some(Path::new("/bin").join(command))
    }

    fn read(&self, _: &Path) -> Result<String, String> {
        Ok(self.0.into())
    }
}

fn import(input: &[u8]) {
    let (file, json) = two_parts(input);
    let Ok(translation) = translate(json, &Anything(file)) else { return };
    for proposal in translation.servers.into_iter().filter_map(|(_, proposal)| proposal.ok()) {
        // Whatever the client's file says stays text, inside one binding.
        let config: toml::Table = proposal.toml("").parse().expect("it is TOML");
        assert_eq!(
            (config.len(), config["bindings"].as_table().map(toml::Table::len)),
            (1, Some(1))
        );
    }
}

fn messages(input: &[u8]) {
    let (input, output) = (Cursor::new(input.to_vec()), tokio::io::sink());
    let mut transport = LineTransport::new(Box::new(input), Box::new(output));
    block_on(async { while transport.receive().await.is_some() {} });
}

fn redaction(input: &[u8]) {
    let (secret, text) = two_parts(input);
    if secret.is_empty() {
        return;
    }
    let redactor = Redactor::new(&[secret.to_owned()]);
    let mut whole = text.to_owned();
    redactor.text(&mut whole);

    assert!(whole.split("[redacted]").all(|part| !part.contains(secret)));

    let (mut held, mut streamed) = (Vec::new(), Vec::new());
    text.as_bytes()
        .chunks(3)
        .for_each(|piece| streamed.extend(redactor.feed(&mut held, piece, false)));
    streamed.extend(redactor.feed(&mut held, b"", true));
    assert_eq!(streamed, whole.as_bytes());
}

fn schemas(input: &[u8]) {
    let (json, value) = two_parts(input);
    let (Ok(schema), Ok(value)) = (Schema::parse(json), serde_json::from_str::<Value>(value))
    else {
        return;
    };
    let accepts = |schema: &Value| {
        let validator = jsonschema::options().should_validate_formats(false).build(schema);
        validator.expect("a valid schema stays valid").is_valid(&value)
    };
    if accepts(&serde_json::from_str(json).unwrap()) {
        assert!(accepts(&schema.portable().into()));
        let has_alternatives =
            ["anyOf", "oneOf", "allOf"].iter().any(|it| schema.portable().contains_key(*it));
        assert!(
            accepts(&schema.portable_object().into()) || has_alternatives || !value.is_object()
        );
    }
}

fn surrogates(input: &[u8]) {
    let (line, mut mended) = ([input, b"\n"].concat(), Vec::new());
    block_on(Box::pin(surrogates::mending(line.as_slice())).read_to_end(&mut mended)).unwrap();
    assert_eq!(mended.len(), line.len());
    if serde_json::from_slice::<Value>(&line).is_ok() {
        assert_eq!(mended, line);
    }
}
