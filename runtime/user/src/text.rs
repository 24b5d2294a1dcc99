//! Strings as the stub passes them.

/// Only the stub makes one, from a string that stays unchanged during the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Text {
    start: *const u8,
    length: usize,
}

impl Text {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self.length {
            0 => &[],
            // SAFETY: the stub has measured the string.
            length => unsafe { std::slice::from_raw_parts(self.start, length) },
        }
    }

    pub fn decoded(&self) -> String {
        String::from_utf8_lossy(self.bytes()).into()
    }
}
