//! The author's commands, and the templates and guides with their real toolchains.

mod build;
mod guides;
mod new;
mod templates;

use crate::prelude::*;
