//! Computes what the tools print from a profile.
