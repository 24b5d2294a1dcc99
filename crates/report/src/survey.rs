//! The one pass over a profile's values. All else is computed from its sums.

use cubex::{Definitions, Profile, ReadError, Region};
use rustc_hash::FxHashMap;

use crate::activity::{self, Activity};
use crate::paths::{PathRows, Paths};
use crate::system::{Role, System};
use crate::{Spread, trust};

/// In a remapped profile, `time` includes idle threads.
pub const TIME: &[&str] = &["execution", "time"];

#[derive(Clone, Default)]
pub struct PathSums {
    /// Indexes [`Survey::functions`].
    pub function: usize,
    pub exclusive: Spread,
    pub inclusive: Spread,
    /// Its own time on the slowest thread of each process.
    pub wall: Spread,
    /// How far those slowest threads lie above their process's mean, summed over processes.
    pub thread_excess: f64,
    /// The time of OpenMP workers that idle while their masters are here.
    pub workers_idle: f64,
    pub visits: f64,
    pub bytes_sent: f64,
    pub bytes_received: f64,
    /// Then the times are those of GPU streams.
    pub is_on_gpu: bool,
}

#[derive(Default)]
pub struct FunctionSums {
    pub region: usize,
    pub is_on_gpu: bool,
    /// Empty for a throttled function.
    pub paths: Vec<usize>,
    /// The one with most time or, for a throttled function, one of its callers.
    pub main_path: usize,
    pub exclusive: Spread,
    pub wall: Spread,
    pub visits: f64,
}

pub struct Survey<'a> {
    pub profile: &'a Profile,
    pub definitions: &'a Definitions,
    pub system: System,
    pub tree: &'a Paths,
    /// By path, as are the next two.
    pub activities: Vec<Activity>,
    /// The outermost OpenMP parallel region, or the root of all tasks, that a path lies in.
    pub teams: Vec<Option<usize>>,
    pub paths: Vec<PathSums>,
    pub functions: Vec<FunctionSums>,
    /// By activity, then location.
    pub spent: Vec<Vec<f64>>,
    /// By location: the estimated seconds that recording its visits took.
    pub overhead: Vec<f64>,
}

/// The readers, and the rows that they fill.
struct Pass<'a> {
    time: PathRows<'a>,
    visits: Option<PathRows<'a>>,
    bytes: [Option<PathRows<'a>>; 2],
    row: Vec<f64>,
    /// By process.
    sums: Vec<f64>,
    walls: Vec<f64>,
    /// The processes that have OpenMP workers.
    threaded: Vec<usize>,
}

impl<'a> Survey<'a> {
    pub fn new(profile: &'a Profile, tree: &'a Paths, is_traced: bool) -> Result<Self, ReadError> {
        let definitions = profile.definitions();
        let open = |names| PathRows::open(profile, tree, names);
        let no_time = || {
            ReadError::Unsupported("its time is a formula, which `cube_remap2 -d` computes".into())
        };
        let system = System::new(definitions);
        if system.processes.is_empty() {
            return Err(ReadError::Unsupported("it has no threads".into()));
        }
        if tree.all.is_empty() {
            return Err(ReadError::Unsupported("it has no call paths".into()));
        }
        let mut pass = Pass {
            time: open(TIME)?.ok_or_else(no_time)?,
            visits: open(&["visits"])?,
            bytes: [open(&["bytes_sent"])?, open(&["bytes_received", "bytes_rcvd"])?],
            row: Vec::new(),
            sums: Vec::new(),
            walls: Vec::new(),
            threaded: (0..system.processes.len())
                .filter(|&at| system.processes[at].workers > 0)
                .collect(),
        };
        let mut this = Self {
            profile,
            definitions,
            system,
            tree,
            activities: activity::activities(definitions, tree),
            teams: Vec::new(),
            paths: vec![PathSums::default(); tree.all.len()],
            functions: Vec::new(),
            spent: vec![vec![0.0; definitions.locations.len()]; Activity::COUNT],
            overhead: vec![0.0; definitions.locations.len()],
        };
        this.find_teams();
        let costs = trust::VisitCosts::new(definitions, is_traced);
        for (region, paths) in this.paths_by_region() {
            this.add_region(region, &paths, &costs, &mut pass)?;
        }
        this.add_throttled(&costs, &mut pass)?;
        if !pass.time.is_inclusive() {
            this.sum_subtrees(&mut pass)?;
        }
        Ok(this)
    }

    pub fn region(&self, path: usize) -> &'a Region {
        &self.definitions.regions[self.definitions.call_nodes[self.tree.all[path].node].region]
    }

    fn find_teams(&mut self) {
        for (at, path) in self.tree.all.iter().enumerate() {
            let name = &self.region(at).name;
            let is_fork = activity::construct(name).is_some_and(|it| it.starts_with("parallel"));
            let own = (is_fork || name == "TASKS").then_some(at);
            self.teams.push(path.parent.and_then(|parent| self.teams[parent]).or(own));
        }
    }

    fn paths_by_region(&self) -> Vec<(usize, Vec<usize>)> {
        let mut groups = vec![Vec::new(); self.definitions.regions.len()];
        for (at, path) in self.tree.all.iter().enumerate() {
            groups[self.definitions.call_nodes[path.node].region].push(at);
        }
        groups.into_iter().enumerate().filter(|(_, paths)| !paths.is_empty()).collect()
    }

    /// A region that shows both on CPUs and on GPUs makes two functions.
    fn add_region(
        &mut self,
        region: usize,
        paths: &[usize],
        costs: &trust::VisitCosts,
        pass: &mut Pass,
    ) -> Result<(), ReadError> {
        let mut sides = [(); 2].map(|()| (Vec::new(), Vec::new(), Vec::new()));
        let has_one_path = paths.len() == 1;
        for &path in paths {
            self.add_time(path, pass)?;
            let (members, sums, walls) = &mut sides[usize::from(self.paths[path].is_on_gpu)];
            members.push(path);
            if !has_one_path {
                for (total, part) in [(sums, &pass.sums), (walls, &pass.walls)] {
                    total.resize(part.len(), 0.0);
                    add(total, part, 1.0);
                }
            }
            self.add_counts(path, costs, pass)?;
        }
        for (paths, sums, walls) in sides.into_iter().filter(|side| !side.0.is_empty()) {
            paths.iter().for_each(|&path| self.paths[path].function = self.functions.len());
            let own = |&path: &usize| self.paths[path].exclusive.sum;
            let main_path = paths.iter().copied().max_by(|a, b| own(a).total_cmp(&own(b)));
            let first = &self.paths[paths[0]];
            self.functions.push(FunctionSums {
                region,
                main_path: main_path.unwrap_or(0),
                is_on_gpu: first.is_on_gpu,
                exclusive: if has_one_path { first.exclusive } else { self.spread(&sums) },
                wall: if has_one_path { first.wall } else { self.spread(&walls) },
                visits: paths.iter().map(|&path| self.paths[path].visits).sum(),
                paths,
            });
        }
        Ok(())
    }

    /// Leaves the path's own time by process in `pass`.
    fn add_time(&mut self, path: usize, pass: &mut Pass) -> Result<(), ReadError> {
        let Pass { time, row, sums, walls, threaded, .. } = pass;
        time.stored(path, row)?;
        let is_used = |wanted: fn(Role) -> bool| {
            row.iter().zip(&self.system.roles).any(|(&value, &role)| value != 0.0 && wanted(role))
        };
        let is_on_gpu = !is_used(Role::is_thread) && is_used(|role| role == Role::Stream);
        self.by_process(row, is_on_gpu, sums, walls);
        let inclusive = self.spread(sums);
        time.make_exclusive(path, row)?;
        self.by_process(row, is_on_gpu, sums, walls);
        add(&mut self.spent[self.activities[path] as usize], row, 1.0);

        let (mut thread_excess, mut workers_idle) = (0.0, 0.0);
        for &at in &*threaded {
            let process = &self.system.processes[at];
            match self.teams[path] {
                Some(_) => thread_excess += walls[at] - sums[at] / (process.workers + 1) as f64,
                None => workers_idle += row[process.threads[0]] * process.workers as f64,
            }
        }
        let (exclusive, wall) = (self.spread(sums), self.spread(walls));
        self.paths[path] = PathSums {
            exclusive,
            inclusive,
            wall,
            thread_excess,
            workers_idle,
            is_on_gpu,
            ..PathSums::default()
        };
        Ok(())
    }

    fn add_counts(
        &mut self,
        path: usize,
        costs: &trust::VisitCosts,
        pass: &mut Pass,
    ) -> Result<(), ReadError> {
        let (row, activity) = (&mut pass.row, self.activities[path]);
        if let Some(visits) = &mut pass.visits {
            if visits.is_inclusive() {
                visits.exclusive(path, row)?;
            } else {
                visits.stored(path, row)?;
            }
            let cost = costs.of(self.region(path));
            add(&mut self.overhead, row, cost);
            self.paths[path].visits = row.iter().sum();
        }
        let mut totals = [0.0; 2];
        for (bytes, total) in pass.bytes.iter_mut().zip(&mut totals) {
            if let Some(bytes) = bytes.as_mut().filter(|_| Activity::MPI.contains(&activity)) {
                bytes.exclusive(path, row)?;
                *total = row.iter().sum();
            }
        }
        [self.paths[path].bytes_sent, self.paths[path].bytes_received] = totals;
        Ok(())
    }

    fn add_throttled(
        &mut self,
        costs: &trust::VisitCosts,
        pass: &mut Pass,
    ) -> Result<(), ReadError> {
        let mut functions = FxHashMap::default();
        // The analysis of a trace names them, but leaves out their calls.
        for (region, _) in
            self.definitions.regions.iter().enumerate().filter(|it| it.1.is_throttled())
        {
            functions.insert(region, self.functions.len());
            self.functions.push(FunctionSums { region, ..FunctionSums::default() });
        }
        for (node, call) in self.definitions.call_nodes.iter().enumerate() {
            let Some(&at) = functions.get(&call.region).filter(|_| call.parent.is_some()) else {
                continue;
            };
            let region = &self.definitions.regions[call.region];
            self.functions[at].main_path = self.tree.of_node[node];
            if let Some(visits) = &mut pass.visits {
                visits.node(node, &mut pass.row)?;
                add(&mut self.overhead, &pass.row, costs.of(region));
                self.functions[at].visits += pass.row.iter().sum::<f64>();
            }
        }
        Ok(())
    }

    /// For a file that stores time without callees. Only the sums of open callers are held.
    fn sum_subtrees(&mut self, pass: &mut Pass) -> Result<(), ReadError> {
        let mut open = FxHashMap::<usize, Vec<f64>>::default();
        for path in self.tree.preorder(self.tree.roots()).into_iter().rev() {
            pass.time.exclusive(path, &mut pass.row)?;
            open.remove(&path).into_iter().for_each(|below| add(&mut pass.row, &below, 1.0));
            self.by_process(&pass.row, self.paths[path].is_on_gpu, &mut pass.sums, &mut pass.walls);
            self.paths[path].inclusive = self.spread(&pass.sums);
            if let Some(parent) = self.tree.all[path].parent {
                let sum = open.entry(parent).or_insert_with(|| vec![0.0; pass.row.len()]);
                add(sum, &pass.row, 1.0);
            }
        }
        Ok(())
    }

    /// The sum and the largest of each process's threads, or of its streams.
    fn by_process(&self, row: &[f64], of_streams: bool, sums: &mut Vec<f64>, most: &mut Vec<f64>) {
        let System { processes, roles, owners } = &self.system;
        sums.clear();
        most.clear();
        // Then each location is a master thread.
        if processes.len() == row.len() && !of_streams {
            sums.extend(row);
            return most.extend(row.iter().map(|value| value.max(0.0)));
        }
        sums.resize(processes.len(), 0.0);
        most.resize(processes.len(), 0.0);
        for ((&value, &role), owner) in row.iter().zip(roles).zip(owners) {
            if if of_streams { role == Role::Stream } else { role.is_thread() } {
                let at = owner.unwrap_or(0);
                sums[at] += value;
                most[at] = most[at].max(value);
            }
        }
    }

    pub fn spread(&self, by_process: &[f64]) -> Spread {
        let (mut sum, mut min, mut max) = (0.0, f64::MAX, by_process[0]);
        // Plain comparisons take a fraction of the time of `f64::min`, which looks for NaN.
        for &value in by_process {
            sum += value;
            min = if value < min { value } else { min };
            max = if value > max { value } else { max };
        }
        let top = by_process.iter().position(|&value| value == max).unwrap_or(0);
        let max_rank = self.system.processes[top].rank;
        Spread { sum, min, mean: sum / by_process.len() as f64, max, max_rank }
    }

    /// Reads again what [`PathSums::wall`] sums up, for these paths together.
    pub fn walls(&self, paths: &[usize]) -> Result<Vec<f64>, ReadError> {
        let mut total = vec![0.0; self.system.processes.len()];
        let Some(mut time) = PathRows::open(self.profile, self.tree, TIME)? else {
            return Ok(total);
        };
        let (mut row, mut sums, mut walls) = (Vec::new(), Vec::new(), Vec::new());
        for &path in paths {
            time.exclusive(path, &mut row)?;
            self.by_process(&row, self.paths[path].is_on_gpu, &mut sums, &mut walls);
            add(&mut total, &walls, 1.0);
        }
        Ok(total)
    }

    /// The time of one location in these activities.
    pub fn spent_in(&self, activities: &[Activity], location: usize) -> f64 {
        activities.iter().map(|&it| self.spent[it as usize][location]).sum()
    }

    pub fn lifetime(&self, location: usize) -> f64 {
        self.spent.iter().map(|row| row[location]).sum()
    }
}

fn add(sums: &mut [f64], values: &[f64], factor: f64) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}
