//! The subcommands.

pub mod info;
