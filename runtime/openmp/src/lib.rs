//! Measures OpenMP parallel regions.
