//! The command line, and the config that it reads.

mod commands;
mod config;
mod trust;
