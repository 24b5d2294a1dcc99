//! Merges run over threads, and are judged by the file that they leave.

mod failures;
mod job;
mod late;
mod layout;
mod naming;
mod parts;
mod reference;
mod scale;
