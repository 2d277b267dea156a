//! What only the user can say: consent to an unconfined program, and the values of inputs.

use std::collections::HashMap;
use std::io::{self, IsTerminal};

use super::proposal::{Part, quoted};
use super::{Server, shell_word};
use crate::cli::remark;
use crate::os::Confinement;
use crate::{printable, text};

fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Settles whether its program is confined. The error says why it is left out.
pub fn confinement(server: &mut Server, consented: &[String]) -> Result<(), String> {
    let Server { name, proposal } = server;
    let Some(command) = &proposal.command else { return Ok(()) };
    if !consented.contains(name) {
        let here = || Confinement::check().err().map(|it| format!("it cannot be confined: {it}"));
        let Some(reason) = proposal.unconfinable.clone().or_else(here) else { return Ok(()) };
        let agrees = || {
            let arguments =
                proposal.args.iter().map(|it| it.plain().map_or("[secret]".into(), quoted));
            let line: Vec<_> =
                [quoted(&command.to_string_lossy())].into_iter().chain(arguments).collect();
            remark(format!("{}: {reason}. It runs\n  {}", quoted(name), line.join(" ")));
            eprint!("Run it unconfined, with all of your rights? [y/N] ");
            let answer = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
            matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
        };
        if !(can_ask() && agrees()) {
            return Err(format!(
                "{reason}; to run it with all of your rights, import again with --unconfined={}",
                shell_word(name)
            ));
        }
    }
    proposal.unconfined = true;
    proposal.paths.clear();
    Ok(())
}

/// Asks once for each input. One that gets no answer stays to be set later.
pub fn inputs(servers: &mut [Server]) -> io::Result<()> {
    if !can_ask() {
        return Ok(());
    }
    let mut answers = HashMap::new();
    for Server { name, proposal } in servers {
        for part in proposal.secrets_mut().flat_map(|secret| &mut secret.parts) {
            let Part::Asked(input) = part else { continue };
            if !answers.contains_key(&input.id) {
                let wanted = quoted(&text::clip(&input.description, 200));
                let prompt = format!("{} needs {wanted} (Enter to set it later): ", quoted(name));
                answers.insert(input.id.clone(), rpassword::prompt_password(printable(&prompt))?);
            }
            let answer = answers[&input.id].trim();
            if !answer.is_empty() {
                *part = Part::Known(answer.to_owned());
            }
        }
    }
    Ok(())
}
