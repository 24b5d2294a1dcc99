//! Tests on real files that are not part of the repository, one module per subject. Each starts
//! with `let Some(path) = scorep_tests::shared_data("samples/...") else { return };`.

mod cube_commands;
mod cubex;
mod exports;
mod filters;
mod otf_profiler;
mod page;
mod report;
mod score;
mod traces;
mod waits;
