//! Merges the parts of all processes into one profile.
