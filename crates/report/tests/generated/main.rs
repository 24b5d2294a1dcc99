//! Reports on generated profiles, whose right figures are known exactly.

mod figures;
mod files;
mod findings;
mod profile;
