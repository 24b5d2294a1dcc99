//! The one table of regions that all views of a page refer to.

use rustc_hash::FxHashMap;
use scorep_report::text::short_name;
use scorep_report::{Category, Report};
use serde::{Serialize, Serializer};

/// What decides a colour. In the order of `KINDS` in `web/paint.js`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Computation,
    Mpi,
    Threads,
    Gpu,
    Io,
    Measurement,
    Idle,
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8)
    }
}

impl From<Category> for Kind {
    fn from(category: Category) -> Self {
        match category {
            Category::Computation => Self::Computation,
            Category::Mpi => Self::Mpi,
            Category::Openmp | Category::Pthread => Self::Threads,
            Category::Gpu | Category::Kernel => Self::Gpu,
            Category::Io => Self::Io,
            Category::Measurement => Self::Measurement,
            Category::GpuIdle => Self::Idle,
        }
    }
}

impl Kind {
    /// For regions that the report does not know.
    pub fn of_paradigm(paradigm: &str) -> Self {
        match paradigm.to_ascii_lowercase().as_str() {
            "mpi" => Self::Mpi,
            "openmp" | "pthread" => Self::Threads,
            "cuda" | "hip" | "opencl" | "openacc" => Self::Gpu,
            "io" => Self::Io,
            _ => Self::Computation,
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Region {
    name: String,
    short: String,
    kind: Kind,
    file: String,
    line: u32,
    throttled: bool,
}

pub(crate) struct Regions<'a> {
    kinds: FxHashMap<&'a str, Kind>,
    list: Vec<Region>,
    indices: FxHashMap<(String, String, u32), usize>,
}

impl<'a> Regions<'a> {
    pub fn new(report: &'a Report) -> Self {
        let kinds = report.functions.iter().map(|it| (it.name.as_str(), it.category.into()));
        Self { kinds: kinds.collect(), list: Vec::new(), indices: FxHashMap::default() }
    }

    pub fn index(&mut self, region: &cubex::Region) -> usize {
        let (name, file, line) = (&region.name, &region.file, region.first_line.unwrap_or(0));
        *self.indices.entry((name.clone(), file.clone(), line)).or_insert_with(|| {
            let kind = self.kinds.get(name.as_str()).copied();
            self.list.push(Region {
                name: name.clone(),
                short: short_name(name),
                kind: kind.unwrap_or_else(|| Kind::of_paradigm(&region.paradigm)),
                file: file.clone(),
                line,
                throttled: region.is_throttled(),
            });
            self.list.len() - 1
        })
    }

    pub fn into_list(self) -> Vec<Region> {
        self.list
    }
}
