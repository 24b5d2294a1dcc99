//! End-to-end tests with real compilers.
