//! Numbers and names as a reader wants them.

use cubex::Region;
pub use scorep_analysis::with_commas;

const NAME_WIDTH: usize = 60;
const LISTED_RUNS: usize = 8;

/// Three digits and a unit.
pub fn time(seconds: f64) -> String {
    match seconds {
        ..=0.0 => "0 s".into(),
        ..0.9995e-6 => digits(seconds * 1e9) + " ns",
        ..0.9995e-3 => digits(seconds * 1e6) + " us",
        ..0.9995 => digits(seconds * 1e3) + " ms",
        _ => digits(seconds) + " s",
    }
}

pub fn bytes(bytes: f64) -> String {
    let units = [(1e12, " TB"), (1e9, " GB"), (1e6, " MB"), (1e3, " kB")];
    match units.iter().find(|(size, _)| bytes >= 0.9995 * size) {
        Some((size, unit)) => digits(bytes / size) + unit,
        None => format!("{bytes:.0} B"),
    }
}

fn digits(amount: f64) -> String {
    let decimals = [99.95, 9.995].iter().filter(|&&bound| amount < bound).count();
    format!("{amount:.decimals$}")
}

pub fn percent(share: f64) -> String {
    match 100.0 * share {
        ..=0.0 => "0%".into(),
        ..0.095 => "<0.1%".into(),
        small @ ..9.95 => format!("{small:.1}%"),
        large => format!("{large:.0}%"),
    }
}

/// Such as `1 call` or `1,200 calls`.
pub fn count(number: f64, noun: &str) -> String {
    let number = number.round() as u64;
    format!("{} {noun}{}", with_commas(number), if number == 1 { "" } else { "s" })
}

/// Such as `ranks 0-3, 7`. A long list is cut.
pub fn ranks(runs: &[[u32; 2]]) -> String {
    let show = |&[first, last]: &[u32; 2]| match last - first {
        0 => first.to_string(),
        _ => format!("{first}-{last}"),
    };
    let listed = runs.iter().take(LISTED_RUNS).map(show).collect::<Vec<_>>().join(", ");
    let more: u64 = runs.iter().skip(LISTED_RUNS).map(|run| u64::from(run[1] - run[0]) + 1).sum();
    match (runs, more) {
        ([[first, last]], _) if first == last => format!("rank {first}"),
        (_, 0) => format!("ranks {listed}"),
        _ => format!("ranks {listed} and {more} more"),
    }
}

/// A file and a line.
pub type Source = (Option<String>, Option<u32>);

/// A region's file and first line. Library calls have a label such as `MPI` there, which is none.
pub fn source(region: &Region) -> Source {
    let line = region.first_line.filter(|&line| line > 0);
    let is_file = !region.file.is_empty() && (line.is_some() || region.file.contains(['.', '/']));
    (is_file.then(|| region.file.clone()), line.filter(|_| is_file))
}

/// Such as `halo.c:88`, or nothing.
pub fn place(file: Option<&str>, line: Option<u32>) -> String {
    let name = plain(file.and_then(|it| it.rsplit('/').next()).unwrap_or(""));
    line.map_or(name.clone(), |line| format!("{name}:{line}"))
}

/// A name must not steer the terminal.
pub fn plain(text: &str) -> String {
    scorep_filter::printable(text)
}

/// A C++ name without its return type, template arguments and parameters; and none too long.
pub fn short_name(name: &str) -> String {
    let has_signature = name.match_indices('(').any(|(at, _)| !name[..at].ends_with(' '));
    let is_cxx = (has_signature || name.contains(">::")) && !name.starts_with("!$");
    let name = plain(&is_cxx.then(|| bare(name)).flatten().unwrap_or_else(|| name.into()));
    let excess = name.chars().count().saturating_sub(NAME_WIDTH);
    match name.char_indices().nth(excess + 3) {
        Some((start, _)) if excess > 0 => format!("...{}", &name[start..]),
        _ => name,
    }
}

/// `None` if the brackets do not pair up, or nothing is left.
fn bare(name: &str) -> Option<String> {
    let name = name.replace("(anonymous namespace)::", "");
    let (mut kept, mut depth, mut start) = (String::new(), 0_usize, 0);
    let (mut rest, mut has_parameters) = (name.as_str(), false);
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        if let Some(sign) = rest.strip_prefix("operator") {
            let is_sign = |it: char| "<>=-+*/%!&|^~[] ".contains(it);
            let signs = sign.find(|it| !is_sign(it)).unwrap_or(sign.len());
            let signs = sign[..signs].find(" <").unwrap_or(signs);
            length = "operator".len() + if sign.starts_with("()") { 2 } else { signs };
            kept += if depth == 0 { &rest[..length] } else { "" };
        } else {
            match next {
                '(' | '<' | '[' => depth += 1,
                ')' | '>' | ']' => depth = depth.checked_sub(1)?,
                _ if depth > 0 => {}
                ' ' if rest.starts_with(" <") => {}
                // Before the parameters a return type ends, and after them a qualifier starts.
                ' ' if !has_parameters => start = kept.len(),
                ' ' => length = rest.find("::").unwrap_or(rest.len()),
                _ => kept.push(next),
            }
            has_parameters |= next == ')' && depth == 0;
        }
        rest = &rest[length..];
    }
    let bare = kept[start..].trim_start_matches(['*', '&']);
    (depth == 0 && !bare.is_empty()).then(|| bare.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let times = [0.0, 4.2e-8, 0.99999e-3, 0.0421, 4.2, 99.99, 12345.6].map(time);
        assert_eq!(times, ["0 s", "42.0 ns", "1.00 ms", "42.1 ms", "4.20 s", "100 s", "12346 s"]);
        assert_eq!([8.0, 1234.0, 5e9].map(bytes), ["8 B", "1.23 kB", "5.00 GB"]);
        assert_eq!([0.0, 1e-5, 0.042, 0.314].map(percent), ["0%", "<0.1%", "4.2%", "31%"]);
    }

    #[test]
    fn ranks_are_named_by_their_runs() {
        assert_eq!(ranks(&[[4, 4]]), "rank 4");
        assert_eq!(ranks(&[[0, 3], [7, 7]]), "ranks 0-3, 7");
        let even: Vec<_> = (0..10).map(|at| [2 * at; 2]).collect();
        assert_eq!(ranks(&even), "ranks 0, 2, 4, 6, 8, 10, 12, 14 and 2 more");
    }

    #[test]
    fn cxx_names_lose_what_does_not_name_them() {
        for (name, short) in [
            ("void fem::solve<fem::Csr<double, int> >(fem::Csr<double, int>&, int)", "fem::solve"),
            ("Domain::x(int) const", "Domain::x"),
            ("(anonymous namespace)::step(double)", "step"),
            ("Grid<3>::operator()(int, int) const", "Grid::operator()"),
            ("bool operator< <int>(A<int> const&, A<int> const&)", "operator<"),
            ("it<a<b, c>, int&>::derived", "it::derived"),
            ("operator new(unsigned long)", "operator new"),
            ("run(int)::{lambda(int)#1}::operator()(int) const", "run::{lambda#1}::operator()"),
            ("Real_t* Allocate(size_t) [with T = double]", "Allocate"),
            ("!$omp critical(a) @x.c:3", "!$omp critical(a) @x.c:3"),
            ("time step (coarse)", "time step (coarse)"),
            ("odd :-(", "odd :-("),
        ] {
            assert_eq!(short_name(name), short);
        }
        assert_eq!(short_name(&"é".repeat(100)).chars().count(), NAME_WIDTH);
        assert!(!short_name("a\x1b[2J").contains('\x1b'));
    }
}
