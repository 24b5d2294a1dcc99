//! Source files, and the lines in them from which a library is called.

use std::fs;
use std::time::SystemTime;

use cubex::Region;
use rustc_hash::FxHashMap;

use crate::activity::Activity;
use crate::files::modified;
use crate::survey::Survey;
use crate::{Files, text};

const LARGEST_FILE: u64 = 16 << 20;

/// A page gets passed on, so an experiment must not be able to pull just any file into it.
const EXTENSIONS: &str = "c h cc cp cpp cxx c++ hh hpp hxx h++ tcc tpp ipp inl inc cu cuh cuf hip \
                          cl f for ftn fpp f77 f90 f95 f03 f08 f18 py pyx jl rs";

pub struct SourceText {
    pub lines: Vec<String>,
    /// Whether it is younger than the experiment.
    pub changed: bool,
}

impl SourceText {
    pub fn read(name: &str, experiment: &Files) -> Option<Self> {
        let result = experiment.profile.as_deref().or(experiment.trace.as_deref());
        Self::read_as_of(name, result.and_then(modified))
    }

    fn read_as_of(name: &str, measured: Option<SystemTime>) -> Option<Self> {
        let path = fs::canonicalize(name).ok()?;
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        EXTENSIONS.split(' ').find(|&known| known == extension)?;
        path.metadata().ok().filter(|it| it.is_file() && it.len() <= LARGEST_FILE)?;
        let bytes = fs::read(&path).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.trim_start_matches('\u{feff}').lines().map(Into::into).collect();
        Some(Self { lines, changed: measured.is_some() && modified(&path) > measured })
    }

    /// The line of `caller` that calls `callee`, if there is just one.
    fn only_call(&self, caller: &Region, callee: &str) -> Option<u32> {
        let (first, last) = (caller.first_line?, caller.last_line?);
        let body = self.lines.get(first.checked_sub(1)? as usize..)?;
        // Fortran ignores case.
        let callee = callee.to_ascii_lowercase();
        let mut found = (first..=last).zip(body).filter(|(_, line)| calls(line, &callee));
        found.next().filter(|_| found.next().is_none()).map(|(number, _)| number)
    }
}

fn calls(line: &str, callee: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let is_comment = ["!", "* ", "/*", "#"].iter().any(|it| line.trim_start().starts_with(it))
        || line.starts_with("c ");
    let code = line.split("//").next().filter(|_| !is_comment).unwrap_or("");
    code.match_indices(callee).any(|(at, _)| {
        let (before, after) = (&code[..at], &code[at + callee.len()..]);
        let is_in_name = before.ends_with(|it: char| it.is_alphanumeric() || it == '_');
        let is_in_string = before.matches('"').count() % 2 == 1;
        !is_in_name && !is_in_string && after.trim_start().starts_with(['(', '&'])
    })
}

/// By path: the file and line from which a library's function is called.
pub(crate) type CallSites = FxHashMap<usize, (String, u32)>;

/// Few profiles record them. The others are looked up in the caller's text.
pub(crate) fn call_sites(survey: &Survey, experiment: &Files) -> CallSites {
    let (mut texts, mut lines) = (FxHashMap::default(), FxHashMap::default());
    let mut site = |at: usize| {
        let (path, callee) = (&survey.tree.all[at], survey.region(at));
        let node = &survey.definitions.call_nodes[path.node];
        if text::source(callee).0.is_some() {
            return None;
        }
        if let Some(line) = node.line.filter(|&line| line > 0 && !node.file.is_empty()) {
            return Some((node.file.clone(), line));
        }
        let parent = path.parent.filter(|_| survey.activities[at] != Activity::Computation)?;
        let caller = survey.region(parent);
        let line = lines.entry((survey.paths[parent].function, node.region)).or_insert_with(|| {
            let read = || SourceText::read(&caller.file, experiment).filter(|it| !it.changed);
            texts.entry(&caller.file).or_insert_with(read).as_ref()?.only_call(caller, &callee.name)
        });
        line.map(|line| (caller.file.clone(), line))
    };
    (0..survey.paths.len()).filter_map(|at| Some((at, site(at)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_source_files_are_read_and_their_line_ends_do_not_matter() {
        let directory = tempfile::tempdir().unwrap();
        let lines_of = |name: &str| {
            let path = directory.path().join(name);
            fs::write(&path, "\u{feff}one\r\ntwö\r\n").unwrap();
            let file = SourceText::read_as_of(path.to_str()?, Some(SystemTime::UNIX_EPOCH))?;
            assert!(file.changed);
            Some(file.lines)
        };
        assert_eq!(lines_of("solver.F90").unwrap(), ["one", "twö"]);
        assert_eq!(lines_of("notes.txt"), None);
    }

    #[test]
    fn a_call_has_a_line_if_its_caller_makes_it_once() {
        let line_in = |body: &str| {
            let text = format!("MPI_Recv(before);\n{body}\nMPI_Recv(after);");
            let lines: Vec<_> = text.lines().map(Into::into).collect();
            let (first_line, last_line) = (Some(2), Some(lines.len() as u32 - 1));
            let caller = Region { first_line, last_line, ..Region::default() };
            SourceText { lines, changed: false }.only_call(&caller, "MPI_Recv")
        };
        assert_eq!(line_in("if (!done) error = MPI_Recv (é);"), Some(2));
        assert_eq!(line_in("! call mpi_recv(a)\nc call mpi_recv(a)\n\tCALL MPI_RECV &"), Some(4));
        assert_eq!(line_in("f(); // MPI_Recv(a)\nputs(\"MPI_Recv(a)\");\nMPI_Recv(a);"), Some(4));
        assert_eq!(line_in("MPI_Recv_init(a); my_MPI_Recv(a);"), None);
        assert_eq!(line_in("MPI_Recv(left);\nMPI_Recv(right);"), None);
    }
}
