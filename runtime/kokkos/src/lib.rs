//! Records Kokkos through its tools interface, whose functions `kokkos.c` in
//! `runtime/stubs/adapters/` exports.

mod events;
mod loading;
mod names;
mod sections;

/// Whether `SCOREP_KOKKOS_ENABLE` has this member.
fn records(member: &str) -> bool {
    scorep_core::settings().is_some_and(|settings| settings.kokkos_enable.contains(member))
}
