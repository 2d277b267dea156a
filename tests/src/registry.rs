//! A real OCI registry on loopback, which wants a password.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Outcome, Process, Project, Server, paths};

/// Stops when dropped.
pub struct Registry {
    /// Its host and port.
    pub address: String,
    gateway: Option<Server>,
    _process: Process,
    _folder: TempDir,
}

impl Registry {
    pub const USER: &str = "ada";
    pub const PASSWORD: &str = "open sesame: 42";
    /// Both, as Docker stores them.
    pub const AUTH: &str = "YWRhOm9wZW4gc2VzYW1lOiA0Mg==";
    const BCRYPT: &str = "$2b$04$5TnHJzIy9UWWUOvctowRiOs2UxZMjlNU8w4kWvwRVda5.0YC2c6IC";

    pub fn start() -> Self {
        let folder = TempDir::with_prefix("paddock-registry-").expect("it is writable");
        let path = |name: &str| folder.path().join(name);
        let config = json!({
            "version": "0.1",
            "log": { "accesslog": { "disabled": true } },
            "storage": { "filesystem": { "rootdirectory": path("storage") } },
            "auth": { "htpasswd": { "realm": "test", "path": path("users") } },
            "http": { "addr": "127.0.0.1:0" },
        });
        fs::write(path("config.yml"), config.to_string()).unwrap();
        fs::write(path("users"), format!("{}:{}\n", Self::USER, Self::BCRYPT)).unwrap();

        let mut command = Command::new(paths::registry_tool("docker-registry"));
        command.arg("serve").arg(path("config.yml")).stdin(Stdio::null()).stdout(Stdio::null());
        let process = Process::spawn(&mut command);
        let log = process.await_log("listening on ");
        let address = log.split("listening on ").nth(1).and_then(|it| it.split_once('"'));
        let address = address.expect("the line is written whole").0.to_owned();
        Self { address, gateway: None, _process: process, _folder: folder }
    }

    /// One that is reached through `node/gateway.mjs`, and so can be made to misbehave.
    pub fn behind_gateway() -> Self {
        let registry = Self::start();
        let gateway = Server::gateway(&registry.address);
        Self { address: format!("127.0.0.1:{}", gateway.port), gateway: Some(gateway), ..registry }
    }

    pub fn gateway(&self) -> &Server {
        self.gateway.as_ref().expect("it was started behind one")
    }

    /// Chooses among the gateway's ways.
    pub fn behave(&self, way: &str) {
        self.gateway().tell(way);
    }

    /// `name` may have a tag.
    pub fn reference(&self, name: &str) -> String {
        format!("oci://{}/{name}", self.address)
    }

    /// What `docker login` writes.
    pub fn docker_config(&self) -> Value {
        json!({ "auths": { &self.address: { "auth": Self::AUTH } } })
    }

    /// A project whose home is empty, and whose user has logged in.
    pub fn project(&self, config: &str) -> Project {
        Project::cold(config)
            .with_file("user/.docker/config.json", self.docker_config().to_string())
    }

    /// `paddock publish`, from a project of its own. Returns the reference.
    #[track_caller]
    pub fn publish(&self, name: &str, component: &[u8]) -> String {
        let reference = self.reference(name);
        let author = self.project("").with_file("build/service.wasm", component);
        author.run_bare(&["publish", &reference]).success();
        reference
    }

    /// Runs skopeo as a project's user, with no signatures or TLS.
    pub fn skopeo(project: &Project, arguments: &[&str]) -> Outcome {
        let mut skopeo = project.program(paths::registry_tool("skopeo"));
        skopeo.env("REGISTRY_AUTH_FILE", project.path("user/.docker/config.json"));
        skopeo.args(["--insecure-policy", "--tls-verify=false"]).args(arguments);
        Process::run(&mut skopeo, b"")
    }
}
