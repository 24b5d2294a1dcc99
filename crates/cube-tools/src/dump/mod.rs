//! `cube_dump`: values per call path and thread, or what a profile defines.

mod cells;
mod layout;
mod selection;
mod structure;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use scorep_analysis::node_name;
use scorep_analysis::values::Scope;

use crate::error::quoted;
use crate::{Console, Error, Input, Tool};
use cells::Item;
use layout::{Style, Table};

/// Prints a profile's values per call path and thread, or its structure.
#[derive(clap::Parser)]
#[command(name = "cube_dump")]
pub struct Arguments {
    /// Unique names of metrics, or `all`
    #[arg(short, value_name = "LIST", value_delimiter = ',')]
    #[arg(required_unless_present_any = ["structure", "member"])]
    metrics: Vec<String>,
    /// Ids such as 0,3,5-10, or all (the default), leafs, roots, level<N, level=N, level>N, name=/regex/
    #[arg(short, value_name = "LIST")]
    call_paths: Vec<String>,
    /// Whether a value includes the metrics below its own
    #[arg(short = 'x', value_name = "SCOPE", default_value = "incl", value_parser = ["incl", "excl"])]
    along_metrics: String,
    /// Whether a value includes what its call path calls
    #[arg(short = 'z', value_name = "SCOPE", default_value = "excl", value_parser = ["incl", "excl", "stored"])]
    along_calls: String,
    /// Ids such as 0,3,5-10, or `aggr` for the sum of all
    #[arg(short, value_name = "LIST")]
    threads: Option<String>,
    /// Add up the call paths of each region
    #[arg(short)]
    regions: bool,
    /// The layout
    #[arg(short, default_value = "human")]
    style: Style,
    /// Write to this file instead of standard output
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show attributes, metrics, call tree and system tree
    #[arg(short = 'w')]
    structure: bool,
    /// With -w, also show hidden metrics
    #[arg(short)]
    ghosts: bool,
    /// With -w, also show the coordinates in each topology
    #[arg(short = 'd')]
    coordinates: bool,
    /// Do not expand clustered iterations, which is never done
    #[arg(short = 'y')]
    _keeps_clusters: bool,
    /// Print a member of the archive, such as anchor.xml
    #[arg(short = 'f', value_name = "MEMBER")]
    member: Option<String>,
    /// A .cubex file, or the experiment directory that holds profile.cubex
    profile: PathBuf,
}

impl Tool for Arguments {
    fn run(&self, console: &mut Console) -> Result<(), Error> {
        let input = Input::open_with_notes(&self.profile, console)?;
        // Before the output is created, so that a mistake leaves an earlier one intact.
        let mut table = self.table(&input, console)?;
        let member = self.member.as_ref().map(|name| read_member(&input, name)).transpose()?;
        let mut print = |out: &mut dyn Write| {
            if self.structure {
                structure::print(&input, self.ghosts, self.coordinates, out)?;
            }
            out.write_all(member.as_deref().unwrap_or_default())?;
            if !table.metrics.is_empty() {
                table.print(self.style, out)?;
            }
            Ok(out.flush()?)
        };
        match self.output.as_deref().filter(|path| *path != Path::new("-")) {
            None => print(console.out),
            Some(path) => print(&mut create(path, &input)?).map_err(|error| match error {
                Error::Print(cause) => Error::write(path, cause),
                other => other,
            }),
        }
    }
}

impl Arguments {
    fn table<'a>(&self, input: &'a Input, console: &mut Console) -> Result<Table<'a>, Error> {
        let all = input.definitions();
        let mut chosen = Vec::new();
        for name in &self.metrics {
            if name == "all" {
                let (readable, note) = input.readable_metrics();
                note.iter().for_each(|note| console.note(note));
                chosen.extend(readable.into_iter().filter(|&at| !all.metrics[at].ghost));
            } else {
                chosen.push(input.metric(name)?);
            }
        }
        chosen.sort_unstable();
        chosen.dedup();
        let scope = |word: &str| if word == "excl" { Scope::Exclusive } else { Scope::Inclusive };
        let along_calls = (self.along_calls != "stored").then(|| scope(&self.along_calls));
        let mut metrics = Vec::new();
        for at in chosen {
            let source = cells::source(input, at, along_calls, scope(&self.along_metrics))?;
            metrics.push((all.metrics[at].unique_name.as_str(), source));
        }
        let nodes = selection::nodes(input, &self.call_paths)?;
        let items =
            if self.regions { region_items(input, &nodes) } else { node_items(input, &nodes) };
        let threads = selection::threads(input, self.threads.as_deref())?;
        Ok(Table { input, metrics, items, threads, is_flat: self.regions })
    }
}

fn node_items<'a>(input: &'a Input, nodes: &[usize]) -> Vec<Item<'a>> {
    let item = |&node: &usize| Item {
        id: input.profile.call_node_ids()[node],
        name: node_name(input.definitions(), node),
        nodes: vec![node],
        outermost: None,
    };
    nodes.iter().map(item).collect()
}

/// The regions that the chosen nodes belong to, each with all its nodes.
fn region_items<'a>(input: &'a Input, chosen: &[usize]) -> Vec<Item<'a>> {
    let (all, is_outermost) = (input.definitions(), input.tree.outermost(input.definitions()));
    let mut nodes = vec![Vec::new(); all.regions.len()];
    input.tree.nodes().for_each(|node| nodes[all.call_nodes[node].region].push(node));
    let mut regions: Vec<_> = chosen.iter().map(|&node| all.call_nodes[node].region).collect();
    regions.sort_unstable();
    regions.dedup();
    let item = |id: usize| {
        let nodes = std::mem::take(&mut nodes[id]);
        let outermost = Some(nodes.iter().copied().filter(|&node| is_outermost[node]).collect());
        Item { id, name: &all.regions[id].name, nodes, outermost }
    };
    regions.into_iter().map(item).collect()
}

fn read_member(input: &Input, name: &str) -> Result<Vec<u8>, Error> {
    input.profile.member(name).map_err(|cause| input.unreadable(cause))?.ok_or_else(|| {
        let what = format!("{} has no member '{name}'", quoted(&input.path));
        Error::refused(what, "cube_dump -w lists the members at its end")
    })
}

fn create(path: &Path, input: &Input) -> Result<BufWriter<File>, Error> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    if identity(path).is_some_and(|file| Some(file) == identity(&input.path)) {
        let what = format!("{} is the profile itself", quoted(path));
        return Err(Error::refused(what, "give another name after -o"));
    }
    File::create(path).map(BufWriter::new).map_err(|cause| Error::write(path, cause))
}
