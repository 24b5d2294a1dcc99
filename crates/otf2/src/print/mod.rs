//! Records as the lines that `otf2-print` shows. Site checks match these lines.

mod fields;
mod lines;
mod listing;
mod names;

use std::fmt::{self, Display};

pub use listing::Listing;
pub use names::Names;

/// A field that is printed the same way wherever it occurs.
pub(crate) trait Show {
    fn show(&self, names: &Names, out: &mut fmt::Formatter) -> fmt::Result;
}

/// Makes a closure printable.
fn display(write: impl Fn(&mut fmt::Formatter) -> fmt::Result) -> impl Display {
    struct Closure<F>(F);

    impl<F: Fn(&mut fmt::Formatter) -> fmt::Result> Display for Closure<F> {
        fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
            self.0(out)
        }
    }
    Closure(write)
}

fn joined<T: Display>(separator: &str, items: impl Iterator<Item = T> + Clone) -> impl Display {
    display(move |out| {
        items.clone().enumerate().try_for_each(|(index, item)| {
            write!(out, "{}{item}", if index == 0 { "" } else { separator })
        })
    })
}

macro_rules! as_in_rust {
    ($($type:ty)*) => {$(
        impl Show for $type {
            fn show(&self, _: &Names, out: &mut fmt::Formatter) -> fmt::Result {
                self.fmt(out)
            }
        }
    )*};
}
as_in_rust!(u8 u16 u32 u64 i8 i16 i32 i64 String);

impl Show for f32 {
    fn show(&self, names: &Names, out: &mut fmt::Formatter) -> fmt::Result {
        f64::from(*self).show(names, out)
    }
}

/// As C's `%g`: six significant digits, without trailing zeros.
impl Show for f64 {
    fn show(&self, _: &Names, out: &mut fmt::Formatter) -> fmt::Result {
        fn trimmed(digits: &str) -> &str {
            if digits.contains('.') {
                digits.trim_end_matches('0').trim_end_matches('.')
            } else {
                digits
            }
        }
        let scientific = format!("{self:.5e}");
        let parts = scientific.split_once('e');
        match parts.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
            Some((_, exponent @ -4..6)) => {
                out.write_str(trimmed(&format!("{self:.*}", (5 - exponent) as usize)))
            }
            Some((digits, exponent)) => write!(out, "{}e{exponent:+03}", trimmed(digits)),
            None => {
                let sign = if self.is_sign_negative() { "-" } else { "" };
                write!(out, "{sign}{}", if self.is_nan() { "nan" } else { "inf" })
            }
        }
    }
}
