//! Numbers as C++ streams print them, and names that stay text.

use std::borrow::Cow;

use scorep_filter::printable;

/// C's `%.*g`.
pub fn general(value: f64, digits: usize) -> String {
    let (mantissa, exponent) = general_parts(value, digits);
    match mantissa.contains('.') {
        true => mantissa.trim_end_matches('0').trim_end_matches('.').to_owned() + &exponent,
        false => mantissa + &exponent,
    }
}

/// C's `%#.6g`, which keeps the point and the zeros after it.
pub fn general_with_zeros(value: f64) -> String {
    let (mantissa, exponent) = general_parts(value, 6);
    let point = if mantissa.contains('.') || !value.is_finite() { "" } else { "." };
    mantissa + point + &exponent
}

fn general_parts(value: f64, digits: usize) -> (String, String) {
    let scientific = format!("{value:.*e}", digits - 1);
    let Some((mantissa, Ok(exponent))) = scientific.split_once('e').map(|(a, b)| (a, b.parse()))
    else {
        return (scientific.to_lowercase(), String::new());
    };
    match (-4..digits as i32).contains(&exponent) {
        true => (format!("{value:.*}", (digits as i32 - 1 - exponent) as usize), String::new()),
        false => (mantissa.into(), format!("e{exponent:+03}")),
    }
}

pub fn csv_quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// Quoted only where it has to be.
pub fn csv_field(text: &str) -> Cow<'_, str> {
    if text.contains([',', '"', '\n', '\r']) { csv_quoted(text).into() } else { text.into() }
}

/// Formatting takes no wider columns. Longer names stand out of theirs.
pub fn column_width(characters: usize) -> usize {
    characters.min(u16::MAX as usize / 2)
}

/// `a, b, c and 2 more`.
pub fn some_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(5).map(|name| printable(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_look_as_in_c() {
        let values = [0.0, 100.0, 0.000126567, 4.42646e-5, 999999.5, -74.05001, f64::NAN];
        let expected = ["0", "100", "0.000126567", "4.42646e-05", "1e+06", "-74.05", "nan"];
        assert_eq!(values.map(|value| general(value, 6)), expected);
        let values = [0.0, 5.0556, 7.1708e-11, 153122.0];
        assert_eq!(
            values.map(general_with_zeros),
            ["0.00000", "5.05560", "7.17080e-11", "153122."]
        );
    }

    #[test]
    fn names_stay_one_field() {
        assert_eq!(["f", "f(a, b)", "\"\""].map(csv_field), ["f", "\"f(a, b)\"", "\"\"\"\"\"\""]);
    }
}
