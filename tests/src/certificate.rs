//! A throwaway certificate authority, and a certificate from it for 127.0.0.1.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Process;

pub struct Certificate {
    folder: TempDir,
}

impl Certificate {
    pub fn issue() -> Self {
        let folder = TempDir::new().unwrap();
        let request = "req -x509 -config /dev/null -nodes -days 2 \
            -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
        let authority =
            "-subj /CN=authority -keyout ca.key -out ca.pem -addext basicConstraints=CA:TRUE";
        let server = "-subj /CN=server -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key \
            -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
        for subject in [authority, server] {
            let mut openssl = Command::new("openssl");
            openssl.current_dir(&folder).args(request.split(' ')).args(subject.split(' '));
            Process::run(&mut openssl, b"").success();
        }
        Self { folder }
    }

    /// The value of `SSL_CERT_FILE` that makes the host trust it.
    pub fn authority(&self) -> PathBuf {
        self.folder.path().join("ca.pem")
    }

    /// The `tls` option of a [`Server`](crate::Server).
    pub fn tls(&self) -> Value {
        let read = |name| fs::read_to_string(self.folder.path().join(name)).unwrap();
        json!({ "key": read("key.pem"), "cert": read("cert.pem") })
    }
}
