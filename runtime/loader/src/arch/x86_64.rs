//! The types of the relocations that put a function's address into a word.

pub const ABSOLUTE: u32 = 1;
pub const GLOBAL_DATA: u32 = 6;
pub const JUMP_SLOT: u32 = 7;
