//! The service model, from loading a component to the life of its instances.

mod code_cache;
mod components;
mod initialization;
mod instances;
mod projection;

use crate::prelude::*;

const COUNT: &str = "ProbeService_A_ToCount";

/// A binding's level and initialization state.
fn standing(project: &Project, binding: &str) -> [Value; 2] {
    let status = project.status(binding);
    [status["level"].clone(), status["initialization"].clone()]
}
