//! The commands and flags, and their help.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueHint};

use super::author::{COMPONENT, Language};
use super::{add, client, data, logs};

/// Runs services as sandboxed WebAssembly components, and offers their methods to agents as tools.
#[derive(Parser)]
#[command(name = "paddock", version, max_term_width = 100, after_help = AFTER_HELP)]
pub struct Args {
    /// The config [default: ./paddock.toml, else the one in the user's config folder]
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub config: Option<PathBuf>,

    /// Answer from a new host, even if one is running this config
    #[arg(long, global = true)]
    pub standalone: bool,

    #[command(subcommand)]
    pub command: Command,
}

const AFTER_HELP: &str = "\
Start with `paddock init`, then point an MCP client at `paddock --config FILE serve`.

Environment:
  PADDOCK_HOME   One folder for all of Paddock's own files, in place of the platform's user folders
  PADDOCK_TOKEN  The operator's bearer token for `serve --http`, in place of a generated one
  PADDOCK_LOG    How much to log on standard error: off, error, warn, info or debug

The exit status is 0 on success, 1 for a failed call or check, and 2 for wrong usage.";

const CALL_EXAMPLES: &str = r#"Examples:
  paddock call WikiService_ToSearchWiki '{"query": "deploy"}'
  paddock call 'McpService#GitHub.ToPing'
  paddock call WikiService_ToSaveArticle - < article.json"#;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Serve the bindings' tools as MCP on standard input and output, following edits to the config
    Serve {
        /// Serve MCP, the JSON routes, web modules and the console here instead: 127.0.0.1:8080
        #[arg(long, value_name = "ADDR")]
        http: Option<String>,
        /// Ask for no token; on loopback only
        #[arg(long, requires = "http")]
        no_auth: bool,
    },

    /// Make one call, starting only the binding that it needs
    #[command(after_help = CALL_EXAMPLES)]
    Call {
        /// A tool's name, or any method as Service#Binding.Method
        tool: String,
        /// The arguments as a JSON object, or - to read them from standard input [default: {}]
        #[arg(value_name = "JSON")]
        arguments: Option<String>,
        /// Print the whole result as MCP gives it, rather than its text
        #[arg(long)]
        json: bool,
    },

    /// List the tools that an agent would see
    Tools {
        /// Print them as MCP gives them, with their schemas
        #[arg(long)]
        json: bool,
    },

    /// Start each binding and show its level, state, tools and grants: why a tool is missing
    Status {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },

    /// Check the config and its components, without initializing a service or starting a program
    Check,

    /// Write a first config, with a wiki in ./notes, and trust it
    Init,

    /// Put the MCP servers of a client's file behind Paddock, and try them
    ///
    /// It adds a binding for each to the config, or writes ./paddock.toml if there is none. Tokens
    /// go to the secret store. It runs the file's commands, so read a file that is not your own.
    /// The file is not changed: the entry that replaces its servers is printed.
    Import {
        /// Such as claude_desktop_config.json, .cursor/mcp.json or .vscode/mcp.json
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
        /// Run this server's program with all of your own rights; may be repeated
        #[arg(long, value_name = "NAME")]
        unconfined: Vec<String>,
    },

    /// Bind a component: show what it asks for, ask what to grant, and add it to the config
    Add(Box<add::Flags>),

    /// Move the pins in paddock.lock to what their tags name now, after showing what changed
    Update {
        /// Only the components of these bindings
        bindings: Vec<String>,
        /// Accept each change without asking
        #[arg(long, short)]
        yes: bool,
        /// Go back to the version and the stored data from before their last update
        #[arg(long, requires = "bindings")]
        undo: bool,
    },

    /// Show what a component is, offers and asks for, with nothing granted
    Inspect {
        /// A .wasm file, builtin:NAME or oci://registry/name:tag
        #[arg(value_name = "REF", default_value = COMPONENT)]
        component: String,
        /// Print it as JSON, with every schema
        #[arg(long)]
        json: bool,
    },

    /// Write a project for a new service, with its SDK, a test and a trusted config
    New {
        /// The project's folder, which names the service too
        #[arg(value_hint = ValueHint::DirPath)]
        name: PathBuf,
        /// Its language
        #[arg(long, ignore_case = true)]
        lang: Language,
    },

    /// Build a project into build/service.wasm, fetching the tools that it needs
    Build {
        /// The project's folder
        #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
        /// Build again after each change
        #[arg(long)]
        watch: bool,
    },

    /// Upload a component to a registry, with the login that Docker has for it
    Publish {
        /// oci://registry/name:tag
        #[arg(value_name = "REF")]
        reference: String,
        /// The component
        #[arg(long, value_name = "FILE", default_value = COMPONENT, value_hint = ValueHint::FilePath)]
        component: PathBuf,
    },

    /// Write this version's SDK to ./paddock-sdk, replacing the one that is there
    Sdk {
        /// Its language [default: the project's]
        #[arg(long, ignore_case = true)]
        lang: Option<Language>,
    },

    /// Write out the contract's WIT, for other tools
    Wit {
        /// The folder to write, or with --wasm the file
        #[arg(value_hint = ValueHint::AnyPath)]
        path: PathBuf,
        /// Write it as one wasm package
        #[arg(long)]
        wasm: bool,
    },

    /// Allow the config to be used without --config, as it now reads
    ///
    /// A config can start programs, so one that was found rather than named is used only after
    /// this. Read it first. Any edit ends the trust.
    Trust,

    /// Keep secrets for this config, readable only by you
    #[command(subcommand)]
    Secret(SecretCommand),

    /// Export, import, clear or hand over what bindings have stored
    #[command(subcommand)]
    Data(data::Command),

    /// Show the audit trail: each call and each denial, with no arguments or results
    Logs(logs::Flags),

    /// Start a binding that was stopped, in the hosts that are running this config
    Start {
        /// Its name
        binding: String,
    },

    /// Cancel a binding's calls and withdraw its tools, until it is started or its host restarts
    Stop {
        /// Its name
        binding: String,
    },

    /// Give a binding new instances and connections, in the hosts that are running this config
    Restart {
        /// Its name
        binding: String,
    },

    /// Manage the HTTP clients and their tokens
    #[command(subcommand)]
    Client(client::Command),

    /// What a host runs to compile a component within limits
    #[command(name = crate::sandbox::COMPILE_COMMAND, hide = true)]
    Compile { memory: u64, processor_seconds: u64 },

    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(paddock completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Subcommand)]
pub enum SecretCommand {
    /// Store a secret, or replace one. The value comes from a prompt, or from standard input
    Set {
        /// The name that the config knows it by
        name: String,
        /// Taken only to be refused, since clap's own refusal would repeat it
        #[arg(hide = true, allow_hyphen_values = true)]
        value: Vec<String>,
    },
    /// List the names that are set
    List {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Remove a secret
    Remove {
        /// Its name
        name: String,
    },
}
