//! Paraver's two hierarchies, nodes of CPUs and tasks of threads, and the labels of all numbers.

use std::collections::HashMap;
use std::io::{self, Write};

use jiff::Timestamp;

use super::states::LABELS;
use super::{REGION_EVENT, region_value};
use crate::Trace;
use crate::names::one_line;

/// A trace does not say where its threads ran, so each lane gets a CPU of its own on its host.
pub struct Layout<'a> {
    trace: &'a Trace,
    /// Each host, with its lanes.
    nodes: Vec<(&'a str, Vec<usize>)>,
    /// By process: its number of lanes, and its node, counted from 1.
    tasks: Vec<(usize, usize)>,
    /// By lane: `cpu:application:task:thread`.
    pub objects: Vec<String>,
}

impl<'a> Layout<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        let (mut nodes, mut indices) = (Vec::new(), HashMap::new());
        let mut tasks = vec![(0, 0); trace.processes.len()];
        for (index, lane) in trace.lanes.iter().enumerate() {
            let host = trace.processes[lane.process].host.as_str();
            let node = *indices.entry(host).or_insert_with(|| {
                nodes.push((host, Vec::new()));
                nodes.len() - 1
            });
            nodes[node].1.push(index);
            tasks[lane.process] = (lane.index + 1, node + 1);
        }
        let mut objects = vec![String::new(); trace.lanes.len()];
        for (cpu, &index) in (1..).zip(nodes.iter().flat_map(|(_, lanes)| lanes)) {
            let lane = &trace.lanes[index];
            objects[index] = format!("{cpu}:1:{}:{}", lane.process + 1, lane.index + 1);
        }
        Self { trace, nodes, tasks, objects }
    }

    pub fn write_header(&self, end: u64, out: &mut dyn Write) -> io::Result<()> {
        let date = self.trace.definitions.clock().and_then(|it| i64::try_from(it.date).ok());
        let date = Timestamp::from_nanosecond(date.unwrap_or(0).into()).unwrap_or_default();
        let cpus: Vec<_> = self.nodes.iter().map(|(_, lanes)| lanes.len().to_string()).collect();
        let tasks: Vec<_> =
            self.tasks.iter().map(|(lanes, node)| format!("{lanes}:{node}")).collect();
        write!(out, "#Paraver ({}):{end}_ns", date.strftime("%d/%m/%Y at %H:%M"))?;
        writeln!(out, ":{}({}):1:{}({})", cpus.len(), cpus.join(","), tasks.len(), tasks.join(","))
    }

    /// The `.row` file.
    pub fn write_rows(&self, out: &mut dyn Write) -> io::Result<()> {
        let Trace { processes, lanes, .. } = self.trace;
        let lane = |at: usize| format!("{}, {}", processes[lanes[at].process].name, lanes[at].name);
        let levels: [(_, Vec<String>); 4] = [
            ("CPU", self.nodes.iter().flat_map(|it| &it.1).map(|&at| lane(at)).collect()),
            ("NODE", self.nodes.iter().map(|it| it.0.into()).collect()),
            ("TASK", processes.iter().map(|it| it.name.clone()).collect()),
            ("THREAD", (0..lanes.len()).map(lane).collect()),
        ];
        for (level, names) in levels {
            writeln!(out, "LEVEL {level} SIZE {}", names.len())?;
            names.iter().try_for_each(|name| writeln!(out, "{}", one_line(name)))?;
            writeln!(out)?;
        }
        Ok(())
    }

    /// The `.pcf` file.
    pub fn write_labels(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "DEFAULT_OPTIONS\n\nLEVEL THREAD\nUNITS NANOSEC\n")?;
        writeln!(out, "DEFAULT_SEMANTIC\n\nTHREAD_FUNC State As Is\n\nSTATES")?;
        LABELS.iter().try_for_each(|&(state, label)| writeln!(out, "{} {label}", state as u8))?;
        writeln!(out, "\nEVENT_TYPE\n0 {REGION_EVENT} Region\nVALUES\n0 End")?;
        for region in &self.trace.definitions.regions {
            let name = one_line(self.trace.region_name(region.id));
            writeln!(out, "{} {name}", region_value(region.id))?;
        }
        Ok(())
    }
}
