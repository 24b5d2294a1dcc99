//! The scorep commands.
