//! A service whose hand-written methods combine two MCP servers.

use paddock_sdk::Result;
use paddock_sdk::mcp::Upstream;
use paddock_sdk::serde_json::json;

const FILES: Upstream = Upstream::named("files");
const TOOLS: Upstream = Upstream::named("tools");

#[derive(Default)]
struct BriefingService;

#[paddock_sdk::data]
enum City {
    Chicago,
    #[serde(rename = "Los Angeles")]
    LosAngeles,
    #[serde(rename = "New York")]
    NewYork,
}

#[paddock_sdk::data]
struct Weather {
    /// Degrees Celsius.
    temperature: f64,
    conditions: String,
}

#[paddock_sdk::data]
struct Briefing {
    weather: Weather,
    agenda: String,
}

/// Prepares a morning briefing from an agenda file and the weather.
#[paddock_sdk::service(
    stateless,
    needs(
        upstream("files", "@modelcontextprotocol/server-filesystem, for the agenda"),
        upstream("tools", "@modelcontextprotocol/server-everything, for its made-up weather"),
    )
)]
impl BriefingService {
    fn initialize(&self) -> Result<()> {
        FILES.initialize()?;
        TOOLS.initialize()?;
        Ok(())
    }

    /// Returns the day's agenda together with the weather.
    #[method(read_only)]
    pub fn to_get_briefing(
        &self,
        /// The path of the agenda, a text file.
        agenda: &str,
        /// Where the day is spent.
        city: City,
    ) -> Result<Briefing> {
        let agenda = FILES.call_tool("read_text_file", &json!({ "path": agenda }))?;
        let weather = TOOLS.call_tool("get-structured-content", &json!({ "location": city }))?;
        Ok(Briefing { weather: weather.parse()?, agenda: agenda.into_text() })
    }

    /// Writes the briefing to a Markdown file.
    #[method(destructive, idempotent)]
    pub fn to_save_briefing(
        &self,
        /// The path of the agenda, a text file.
        agenda: &str,
        /// Where the day is spent.
        city: City,
        /// The file to create or replace.
        path: &str,
    ) -> Result<String> {
        let Briefing { weather, agenda } = self.to_get_briefing(agenda, city)?;
        let Weather { temperature, conditions } = weather;
        let content = format!("# Briefing\n\n{conditions}, {temperature} °C.\n\n{agenda}");
        FILES.call_tool("write_file", &json!({ "path": path, "content": content }))?;
        Ok(format!("Saved {path}"))
    }
}
