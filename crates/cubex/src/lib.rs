//! Reads and writes .cubex call-path profiles.
