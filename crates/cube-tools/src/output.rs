//! Writes a profile that appears complete or not at all.

use std::fs::{File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use cubex::{CallNode, Definitions, MetricKind, Region, SystemNode, Writer};
use scorep_analysis::values::{Fold, Number};

use crate::Error;

/// Call nodes are those of the definitions that were given, even if the file has a root above them.
pub struct Output<'a> {
    path: &'a Path,
    writer: Writer<'a, File>,
    definitions: &'a Definitions,
    /// The former roots, if there were several.
    joined_roots: Vec<usize>,
    /// The order of the rows of exclusive and of inclusive metrics.
    orders: [Vec<usize>; 2],
}

pub fn write_profile(
    path: &Path,
    mut definitions: Definitions,
    fill: impl FnOnce(&mut Output) -> Result<(), Error>,
) -> Result<(), Error> {
    let joined_roots = join_call_trees(&mut definitions);
    join_system_trees(&mut definitions);
    // The writer states the version of what it writes.
    definitions.attributes.retain(|it| !it.key.ends_with(" syntax version"));
    let file = tempfile::Builder::new()
        .prefix(".cubex-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(path.parent().unwrap_or(path))
        .map_err(|cause| Error::write(path, cause.kind()))?;
    let handle = file.as_file().try_clone().map_err(|cause| Error::write(path, cause))?;
    let mut output = Output {
        path,
        writer: Writer::new(handle, &definitions).map_err(|it| Error::write(path, it))?,
        definitions: &definitions,
        joined_roots,
        orders: [MetricKind::Exclusive, MetricKind::Inclusive].map(|it| definitions.row_order(it)),
    };
    fill(&mut output)?;
    output.writer.finish().map_err(|cause| Error::write(path, cause))?;
    file.persist(path).map(drop).map_err(|cause| Error::write(path, cause.error))
}

impl Output<'_> {
    /// `has_row` tells by call node which rows may be other than zero. `read` gives these, in the
    /// scope that the metric stores.
    pub fn write_metric<T: Number>(
        &mut self,
        metric: usize,
        has_row: &[bool],
        mut read: impl FnMut(usize, &mut Vec<T>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let is_inclusive = self.definitions.metrics[metric].kind == MetricKind::Inclusive;
        let order = &self.orders[usize::from(is_inclusive)];
        let added_roots = usize::from(!self.joined_roots.is_empty());
        let given_node = |position: usize| order[position].checked_sub(added_roots);
        let is_written = |&at: &usize| given_node(at).map_or(is_inclusive, |node| has_row[node]);
        let positions: Vec<_> = (0..order.len()).filter(is_written).collect();

        let unwritable = |cause| Error::write(self.path, cause);
        self.writer.begin_metric(metric, &positions).map_err(unwritable)?;
        let mut row = Vec::new();
        for position in positions {
            if let Some(node) = given_node(position) {
                read(node, &mut row)?;
            } else {
                let mut sum = vec![T::default(); self.definitions.locations.len()];
                for &root in &self.joined_roots {
                    read(root, &mut row)?;
                    Fold::Sum.rows(&mut sum, &row);
                }
                row = sum;
            }
            self.writer.write_values(&row).map_err(unwritable)?;
        }
        Ok(())
    }
}

/// pycubexr reads only files with one root. Returns the former ones, if there were several.
fn join_call_trees(all: &mut Definitions) -> Vec<usize> {
    let nodes = &mut all.call_nodes;
    let roots: Vec<_> = (0..nodes.len()).filter(|&at| nodes[at].parent.is_none()).collect();
    if roots.len() < 2 {
        return Vec::new();
    }
    nodes.iter_mut().for_each(|node| node.parent = Some(node.parent.map_or(0, |at| at + 1)));
    nodes.insert(0, CallNode::new(None, all.regions.len()));
    let [name, paradigm, role] = ["ALL ROOTS", "measurement", "artificial"].map(String::from);
    all.regions.push(Region { name, paradigm, role, ..Region::default() });
    roots
}

fn join_system_trees(all: &mut Definitions) {
    let nodes = &mut all.system_nodes;
    if nodes.iter().filter(|node| node.parent.is_none()).count() > 1 {
        nodes.iter_mut().for_each(|node| node.parent = Some(node.parent.map_or(0, |at| at + 1)));
        let (name, class) = ("All machines".into(), "machine".into());
        nodes.insert(0, SystemNode { name, class, ..SystemNode::default() });
        all.location_groups.iter_mut().for_each(|group| group.system_node += 1);
    }
}
