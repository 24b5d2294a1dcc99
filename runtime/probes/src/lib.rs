//! The hooks that instrumented functions call.
