//! `builtin:jsonws`, on real documents and servers.

mod fastapi;
mod files;
mod paddock;

use crate::prelude::*;

/// A binding named `Api` that may reach `base`, and sends it the token in `API_TOKEN`.
fn api(base: &str, document: &str, more: &str) -> String {
    let lines = format!(
        "http = ['{base}']\n\
         secrets.TOKEN = {{ env = 'API_TOKEN', send-to = ['{base}'] }}\n\
         config.base-url = '{base}'\nconfig.document = '{document}'\n{more}"
    );
    binding("Api", &paths::builtin("jsonws"), &lines)
}

/// A client of a host that has read the document.
fn serve(project: &Project) -> Client {
    let mut client = project.serve();
    eventually("the document has been read", || !client.tool_names().is_empty());
    client
}

fn tool(method: &str) -> String {
    format!("JsonWsService_Api_To{method}")
}
