#![forbid(unsafe_code)]
include!("../../../../../wrappers/launcher.rs");
