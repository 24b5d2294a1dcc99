//! A trace that a test run wrote, as Debian's `otf2-print` reads it, checked for what must hold of
//! every trace.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::profile::Profile;

pub struct Trace {
    /// The anchor, the definitions and the events, with single blanks between words.
    pub text: String,
    pub definitions: Vec<String>,
    /// In the order of time.
    pub events: Vec<Event>,
}

pub struct Event {
    /// Such as `MPI_SEND`.
    pub kind: String,
    pub location: u64,
    pub time: u64,
    /// The rest of the line, and the line of attributes if there is one.
    pub fields: String,
}

impl Event {
    pub fn number(&self, field: &str) -> u64 {
        number_after(&self.fields, field).unwrap_or_else(|| panic!("no {field} in {}", self.fields))
    }

    pub fn region(&self) -> &str {
        quoted_after(&self.fields, "Region: ")
    }

    /// One, unless the event stands for several failed polls.
    fn visits(&self) -> u64 {
        let polls = self.fields.split_once("(\"Polls\"");
        polls.and_then(|(_, rest)| number_after(rest, "UINT64; ")).unwrap_or(1)
    }

    /// By [`BYTE_METRICS`]. `is_read` tells the direction of a file operation.
    fn bytes(&self, is_read: bool) -> [u64; 6] {
        let both = || [self.number("Sent: "), self.number("Received: ")];
        let (first, bytes) = match self.kind.as_str() {
            "MPI_SEND" | "MPI_ISEND" => (0, [self.number("Length: "), 0]),
            "MPI_RECV" | "MPI_IRECV" => (0, [0, self.number("Length: ")]),
            "MPI_COLLECTIVE_END" | "NON_BLOCKING_COLLECTIVE_COMPLETE" => (0, both()),
            "RMA_PUT" => (2, [self.number("Bytes: "), 0]),
            "RMA_GET" => (2, [0, self.number("Bytes: ")]),
            "RMA_ATOMIC" => (2, both()),
            "IO_OPERATION_COMPLETE" if is_read => (4, [self.number("Result: "), 0]),
            "IO_OPERATION_COMPLETE" => (4, [0, self.number("Result: ")]),
            _ => (0, [0, 0]),
        };
        let mut all = [0; 6];
        all[first..first + 2].copy_from_slice(&bytes);
        all
    }

    /// The id of the operation that the event starts (1) or ends (-1).
    fn operation(&self) -> Option<(u64, i64)> {
        let (field, step) = match self.kind.as_str() {
            "MPI_ISEND" | "MPI_IRECV_REQUEST" | "NON_BLOCKING_COLLECTIVE_REQUEST" => {
                ("Request: ", 1)
            }
            "MPI_ISEND_COMPLETE"
            | "MPI_IRECV"
            | "MPI_REQUEST_CANCELLED"
            | "NON_BLOCKING_COLLECTIVE_COMPLETE" => ("Request: ", -1),
            "RMA_PUT" | "RMA_GET" | "RMA_ATOMIC" => ("Matching: ", 1),
            "RMA_OP_COMPLETE_BLOCKING" | "RMA_OP_COMPLETE_NON_BLOCKING" => ("Matching: ", -1),
            "IO_OPERATION_BEGIN" => ("Matching Id: ", 1),
            "IO_OPERATION_COMPLETE" => ("Matching Id: ", -1),
            "MPI_COLLECTIVE_BEGIN" | "RMA_COLLECTIVE_BEGIN" => return Some((0, 1)),
            "MPI_COLLECTIVE_END" | "RMA_COLLECTIVE_END" => return Some((0, -1)),
            _ => return None,
        };
        Some((self.number(field), step))
    }
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    text.split_once(label)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn quoted_after<'a>(text: &'a str, label: &str) -> &'a str {
    let rest = text.split_once(label).map_or("", |(_, rest)| rest.trim_start_matches('"'));
    rest.split_once("\" <").map_or("", |(quoted, _)| quoted)
}

/// Fails on a warning too.
fn print(options: &[&str], anchor: &Path) -> Result<String> {
    let output = crate::time_limited("/usr/bin/otf2-print").args(options).arg(anchor).output()?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success() && complaints.is_empty(),
        "otf2-print refuses '{}':\n{complaints}",
        anchor.display()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// For a trace that is too long to print.
pub fn validate(anchor: &Path) -> Result<()> {
    print(&["--silent"], anchor).map(drop)
}

/// `scorep-score` must not estimate less than the archive in `experiment` takes.
pub fn check_estimate(experiment: &Path) -> Result<()> {
    let table = xtask::process::read(crate::command("scorep-score").arg(experiment))?;
    let (_, rest) = table.split_once("size of event trace:").context("no estimate")?;
    let shown = rest.lines().next().unwrap_or_default().trim();
    let (amount, unit) = shown.split_at(shown.find(|it: char| !it.is_ascii_digit()).unwrap_or(0));
    let power =
        [" bytes", "kB", "MB", "GB"].iter().position(|it| *it == unit).context("no unit")?;
    let estimate = amount.parse::<u64>()? << (10 * power);

    let mut files = ["traces.otf2", "traces.def"].map(|name| experiment.join(name)).to_vec();
    for entry in experiment.join("traces").read_dir()? {
        files.push(entry?.path());
    }
    let real = files.iter().map(|file| Ok(file.metadata()?.len())).sum::<Result<u64>>()?;
    ensure!(real <= estimate, "the trace takes {real} bytes, more than estimated:{table}");
    Ok(())
}

impl Trace {
    /// Reads `anchor`. Its events must be counted, ordered, nested and matched rightly.
    pub fn read(anchor: &Path) -> Result<Self> {
        Self::parse(&print(&["--show-all"], anchor)?)
    }

    /// The same for the output of `otf2-print --show-all`.
    pub fn parse(printed: &str) -> Result<Self> {
        let mut trace = Self { text: String::new(), definitions: Vec::new(), events: Vec::new() };
        let mut is_in_events = false;
        for line in printed.lines() {
            let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
            trace.text.extend([&line, "\n"]);
            is_in_events |= line.starts_with("=== Events");
            if is_in_events {
                trace.add_event_line(&line);
            } else {
                trace.definitions.push(line);
            }
        }
        ensure!(!trace.text.contains("INVALID"), "an id is not defined:\n{}", trace.text);
        trace.check_locations()?;
        trace.check_messages()?;
        crate::teams::check(&trace)?;
        Ok(trace)
    }

    fn add_event_line(&mut self, line: &str) {
        let mut words = line.splitn(4, ' ');
        let kind = words.next().unwrap_or_default().to_owned();
        let mut number = || words.next().and_then(|word| word.parse().ok());
        if let (Some(location), Some(time)) = (number(), number()) {
            let fields = words.next().unwrap_or_default().to_owned();
            self.events.push(Event { kind, location, time, fields });
        } else if let Some(last) = self.events.last_mut() {
            last.fields.extend([" ", line]);
        }
    }

    pub fn of_kind<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Event> {
        self.events.iter().filter(move |event| event.kind == kind)
    }

    fn on(&self, location: u64) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(move |event| event.location == location)
    }

    /// Each location's id and line.
    pub fn locations(&self) -> impl Iterator<Item = (u64, &str)> {
        let lines = self.definitions.iter().filter(|line| line.starts_with("LOCATION "));
        lines.filter_map(|line| Some((number_after(line, "LOCATION ")?, line.as_str())))
    }

    fn check_locations(&self) -> Result<()> {
        let start = number_after(&self.text, "Global Offset: ").context("no clock")?;
        let end = start + number_after(&self.text, ", Length: ").context("no clock")?;
        for (location, line) in self.locations() {
            let count = self.on(location).count() as u64;
            ensure!(number_after(line, "# Events: ") == Some(count), "{count} events in {line}");
            let times = self.on(location).map(|event| event.time);
            let times = [start].into_iter().chain(times).chain([end]);
            ensure!(times.is_sorted(), "times fall or leave the clock's range in {line}");
            let mut open = Vec::new();
            for event in self.on(location) {
                match event.kind.as_str() {
                    "ENTER" => open.push(event.region()),
                    "LEAVE" => ensure!(
                        open.pop() == Some(event.region()),
                        "'{}' is left out of turn in {line}",
                        event.region()
                    ),
                    _ => {}
                }
            }
            ensure!(open.is_empty(), "{open:?} are never left in {line}");
        }
        Ok(())
    }

    /// Every receive has its send, and does not precede it. Every operation ends once.
    fn check_messages(&self) -> Result<()> {
        let mut channels: BTreeMap<_, [Vec<u64>; 2]> = BTreeMap::new();
        for event in &self.events {
            let is_receive = matches!(event.kind.as_str(), "MPI_RECV" | "MPI_IRECV");
            if is_receive || matches!(event.kind.as_str(), "MPI_SEND" | "MPI_ISEND") {
                let (own, peer) = (event.location & u64::from(u32::MAX), event.number("\" <"));
                let (_, rest) = event.fields.split_once("Communicator: ").context("no field")?;
                let ends = if is_receive { (peer, own) } else { (own, peer) };
                let channel = (ends, number_after(rest, "\" <"), event.number("Tag: "));
                channels.entry(channel).or_default()[usize::from(is_receive)].push(event.time);
            }
        }
        if !self.text.contains("OTF2::MPI_COMMUNICATION_COMPLETE\nProperty value true") {
            return Ok(());
        }
        let mut open: BTreeMap<_, i64> = BTreeMap::new();
        for (event, (id, step)) in self.events.iter().filter_map(|it| Some((it, it.operation()?))) {
            *open.entry((event.location as u32, id)).or_default() += step;
        }
        open.retain(|_, count| *count != 0);
        ensure!(open.is_empty(), "(rank, operation) starts and ends unequally often: {open:?}");
        let may_lack_receives = self.of_kind("MPI_REQUEST_CANCELLED").next().is_some();
        for (channel, [sends, receives]) in channels {
            ensure!(
                sends.len() == receives.len() || may_lack_receives && sends.len() > receives.len(),
                "{} sends and {} receives on (ranks, communicator, tag) {channel:?}",
                sends.len(),
                receives.len()
            );
            let is_causal = sends.iter().zip(&receives).all(|(send, receive)| send <= receive);
            ensure!(is_causal, "a receive precedes its send on {channel:?}");
        }
        Ok(())
    }

    /// On every location, visits by region and bytes must be those of the same run's profile.
    pub fn compare(&self, profile: &Profile) -> Result<()> {
        let is_folded = profile.total("visits", "COLLAPSE") != 0.0;
        let key = |location: &str, what: &str| format!("{location}: {what}");
        let visits_of = |region| if is_folded { "all visits" } else { region };
        let [mut in_trace, mut in_profile] = [(); 2].map(|()| BTreeMap::<String, u64>::new());
        for (id, line) in self.locations() {
            let name = [quoted_after(line, "Group: "), quoted_after(line, "Name: ")].join("/");
            let mut reads = Vec::new();
            for event in self.on(id) {
                let operation = event.operation().map(|(id, _)| id);
                reads.extend(event.fields.contains("Mode: READ,").then_some(operation));
                let mut add = |what, count| *in_trace.entry(key(&name, what)).or_default() += count;
                if event.kind == "ENTER" {
                    add(visits_of(event.region()), event.visits());
                } else if event.fields == "Mode: OFF" {
                    add(visits_of("MEASUREMENT OFF"), 1);
                }
                let bytes = BYTE_METRICS.into_iter().zip(event.bytes(reads.contains(&operation)));
                bytes.filter(|&(_, count)| count != 0).for_each(|(what, count)| add(what, count));
            }
        }
        for location in profile.locations() {
            let name = profile.location_name(location);
            for node in profile.nodes().skip(1) {
                let visits = ("visits", visits_of(&profile.traced_region(node).name));
                for (metric, what) in BYTE_METRICS
                    .map(|it| (it, it))
                    .into_iter()
                    .chain([visits, ("interruptions", visits.1)])
                {
                    let count = profile.value(metric, node, location) as u64;
                    if count != 0 {
                        *in_profile.entry(key(&name, what)).or_default() += count;
                    }
                }
            }
        }
        ensure!(in_trace == in_profile, "the trace has {in_trace:#?}\nthe profile {in_profile:#?}");
        Ok(())
    }
}

const BYTE_METRICS: [&str; 6] =
    ["bytes_sent", "bytes_received", "bytes_put", "bytes_get", "io_bytes_read", "io_bytes_written"];
