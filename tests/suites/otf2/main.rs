//! The `otf2` crate before outside judges, and our `otf2-print`.

mod command;
mod hand_over;
mod judges;
mod sample;
