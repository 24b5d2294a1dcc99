//! The commands' clap definitions, where both the commands and their manuals can reach them.

pub mod info;
pub mod otf2_print;
pub mod preload_init;
pub mod recover;
pub mod run;
pub mod score;
pub mod scout;
pub mod tables;
