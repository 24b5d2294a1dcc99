//! Machine-specific code, one module per architecture.

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod machine;

pub use machine::*;

impl Registers {
    /// Zero for one that is not followed.
    #[inline]
    pub fn get(&self, number: u8) -> usize {
        self.0.get(usize::from(number)).copied().unwrap_or(0)
    }

    #[inline]
    pub fn set(&mut self, number: u8, value: usize) {
        self.0[usize::from(number)] = value;
    }
}
