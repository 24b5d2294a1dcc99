//! The SCOREP_* settings, from one table.
