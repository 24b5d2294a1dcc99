//! Turns a compiler command into an instrumenting one.
