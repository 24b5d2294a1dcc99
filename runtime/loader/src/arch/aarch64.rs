//! The types of the relocations that put a function's address into a word.

pub const ABSOLUTE: u32 = 257;
pub const GLOBAL_DATA: u32 = 1025;
pub const JUMP_SLOT: u32 = 1026;
