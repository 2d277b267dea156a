//! The flags of `paddock add`, which answer its questions in advance.

pub type Pair = (String, String);

#[derive(clap::Args)]
pub struct Flags {
    /// A .wasm file, builtin:NAME or oci://registry/name:tag
    #[arg(value_name = "REF")]
    pub component: String,
    /// The binding's name [default: from the service's]
    #[arg(long)]
    pub name: Option<String>,
    /// Grant a folder at the path that the service expects; writable if it asks for that
    #[arg(long, value_name = "PATH=FOLDER", value_parser = pair)]
    pub root: Vec<Pair>,
    /// Grant a URL prefix
    #[arg(long, value_name = "URL")]
    pub http: Vec<String>,
    /// Grant a TCP address
    #[arg(long, value_name = "HOST:PORT")]
    pub tcp: Vec<String>,
    /// Set an environment variable that is not secret
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    pub env: Vec<Pair>,
    /// Grant an MCP server, by its URL or its command line
    #[arg(long, value_name = "NAME=SERVER", value_parser = pair)]
    pub upstream: Vec<Pair>,
    /// Grant a secret: the URL prefix that it is sent to, or `reveal` to let the service read it
    #[arg(long, value_name = "NAME=URL", value_parser = pair)]
    pub secret: Vec<Pair>,
    /// Grant a program, confined to the binding's roots
    #[arg(long, value_name = "NAME")]
    pub program: Vec<String>,
    /// Grant methods of another binding: Notes.ToSearchWiki, 'Notes.*'
    #[arg(long, value_name = "BINDING.METHOD")]
    pub service: Vec<String>,
    /// Open a route of its web module to requests with no token
    #[arg(long, value_name = "ROUTE")]
    pub public: Vec<String>,
    /// Set any key of the binding: config.region=eu, secrets.TOKEN.env=CRM_TOKEN
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    pub set: Vec<Pair>,
    /// Ask nothing, and grant the hosts that the service cannot do without
    #[arg(long, short)]
    pub yes: bool,
}

fn pair(typed: &str) -> Result<Pair, &'static str> {
    let (key, value) = typed.split_once('=').ok_or("write a name, `=` and a value")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}
