//! What only the user can say: consent to an unconfined program, and the values of inputs.

use std::collections::HashMap;
use std::io;

use super::proposal::{Part, quoted};
use super::{Server, shell_word};
use crate::cli::{prompt, remark};
use crate::os::Confinement;
use crate::text;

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
            prompt::agrees("Run it unconfined, with all of your rights?").unwrap_or(false)
        };
        if !(prompt::is_possible() && agrees()) {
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
    if !prompt::is_possible() {
        return Ok(());
    }
    let mut answers = HashMap::new();
    for Server { name, proposal } in servers {
        for part in proposal.secrets_mut().flat_map(|secret| &mut secret.parts) {
            let Part::Asked(input) = part else { continue };
            if !answers.contains_key(&input.id) {
                let wanted = quoted(&text::clip(&input.description, 200));
                let question = format!("{} needs {wanted} (Enter to set it later):", quoted(name));
                answers.insert(input.id.clone(), prompt::secret(&question)?);
            }
            if let Some(answer) = &answers[&input.id] {
                *part = Part::Known(answer.to_owned());
            }
        }
    }
    Ok(())
}
