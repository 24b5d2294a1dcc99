//! Numbers and names as the tools print them.

/// `1,234,567`.
pub fn with_commas(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A size that is rounded up, in a form that `SCOREP_TOTAL_MEMORY` takes.
pub fn byte_size(bytes: u64) -> String {
    const UNITS: [&str; 7] = [" bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
    let (mut amount, mut unit) = (bytes, 0);
    while amount > 4096 {
        amount /= 1024;
        unit += 1;
    }
    format!("{}{}", amount + 1, UNITS[unit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_separate_thousands() {
        let texts = [0, 999, 1000, 1_002_003].map(with_commas);
        assert_eq!(texts, ["0", "999", "1,000", "1,002,003"]);
    }

    #[test]
    fn sizes_change_their_unit_above_4096() {
        let texts = [0, 4096, 4097, 4 << 20, 96_000_065, u64::MAX].map(byte_size);
        assert_eq!(texts, ["1 bytes", "4097 bytes", "5kB", "4097kB", "92MB", "16EB"]);
    }
}
