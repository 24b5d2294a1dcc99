//! The `scorep` command with real compilers: what it adds to a command, and what it leaves alone.

mod compile;
mod detect;
mod flags;
mod identify;
mod install;
mod link;
