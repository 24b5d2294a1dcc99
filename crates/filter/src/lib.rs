//! Parses and applies filter files.
