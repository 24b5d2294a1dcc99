//! Upper bounds for the bytes that a run would write to an OTF2 trace.

use cubex::{CallNode, Definitions, ParameterValue, Region};

use super::records::{self, TIME_STAMP};
use crate::RegionType;
use crate::region_type::paradigm;

const ARGUMENT_COUNT_ATTRIBUTE: &str = "Score-P::ProgramArguments::numberOfArguments";
const DEFINITION_COUNT_PREFIX: &str = "Score-P::DefinitionCounters::";
/// The size of a 32-bit and of a 64-bit number whose value is not known.
const ANY_32: u64 = 5;
const ANY_64: u64 = 9;
/// `MPI_Startall` is taken to start all persistent requests of its process, up to this many.
const STARTED_REQUEST_LIMIT: u64 = 64;

/// Our trace also numbers regions that the profile leaves out.
const OWN_HIDDEN_REGIONS: u64 = 1024;
/// For each MiB of our events: a chunk's header and padding, and the record of its flush.
const OWN_CHUNK_BYTES: u64 = 256;
/// For each location of ours: the headers of its file, and a process's attributes.
const OWN_LOCATION_BYTES: u64 = 128;

/// The metric's id and the count; then a type and a value.
pub const PER_USER_METRIC_VALUE: u64 = stamped_record(ANY_32 + 1 + 1 + ANY_64);

pub struct TraceSize {
    /// Whether our runtime wrote the profile.
    is_own: bool,
    has_hits: bool,
    enter_and_leave: u64,
    counters: u64,
    parameter_id: u64,
    persistent_requests: u64,
    pub per_hit: u64,
}

impl TraceSize {
    /// `persistent_requests` is the most that one process created.
    pub fn new(definitions: &Definitions, counters: u32, persistent_requests: u64) -> Self {
        let is_own = definitions.attribute("Creator").is_some_and(|it| it.contains("scorep-rs"));
        let has_hits = definitions.find_metric("hits").is_some();
        let id_of = |kind: &str| {
            let count = definitions.attribute(&format!("{DEFINITION_COUNT_PREFIX}{kind}"));
            count.and_then(|count| count.parse().ok()).map_or(ANY_32, id_size)
        };
        let context = id_of("CallingContext");
        let enter_and_leave = if has_hits {
            stamped_record(context + ANY_32) + stamped_record(context)
        } else {
            let hidden = if is_own { OWN_HIDDEN_REGIONS } else { 0 };
            // These records have no length field.
            2 * (TIME_STAMP + 1 + id_size(definitions.regions.len() as u64 + hidden))
        };
        // The id of the set and the count; then a type and a value for each counter.
        let counter_record = record(2 + 1 + u64::from(counters) * (1 + ANY_64));
        Self {
            is_own,
            has_hits,
            enter_and_leave,
            counters: if counters == 0 { 0 } else { 2 * counter_record + TIME_STAMP },
            parameter_id: id_of("Parameter"),
            persistent_requests: persistent_requests.min(STARTED_REQUEST_LIMIT),
            per_hit: stamped_record(context + ANY_32 + id_of("InterruptGenerator")),
        }
    }

    pub fn per_visit(&self, region: &Region, region_type: RegionType) -> u64 {
        // A sampled frame's visits are inferred from the samples, and are not in the trace.
        if paradigm(region) == "sampling" {
            return 0;
        }
        let (is_entered, own_records) = match region.name.as_str() {
            "MEASUREMENT OFF" => (false, 2 * stamped_record(1)),
            "TRACE BUFFER FLUSH" => (false, stamped_record(8)),
            name => (region_type != RegionType::Scorep, self.named_records(region_type, name)),
        };
        let enter_and_leave = if is_entered || self.has_hits { self.enter_and_leave } else { 0 };
        (enter_and_leave + own_records + self.counters).saturating_add(self.program(region))
    }

    fn named_records(&self, region_type: RegionType, name: &str) -> u64 {
        let unestimated = match name {
            _ if !self.is_own => 0,
            "MPI_Startall" => self.persistent_requests * records::REQUEST,
            _ => records::unestimated_bytes(region_type, name),
        };
        records::estimated_bytes(region_type, name) + unestimated
    }

    /// The beginning and the end of the program, if `region` stands for it.
    fn program(&self, region: &Region) -> u64 {
        let count = region.attribute(ARGUMENT_COUNT_ATTRIBUTE).and_then(|it| it.parse().ok());
        count.map_or(0, |arguments: u32| {
            stamped_record((2 + u64::from(arguments)) * ANY_32) + stamped_record(ANY_64)
        })
    }

    /// What the parameters of a call path add to each of its visits.
    pub fn per_visit_of_parameters(&self, node: &CallNode) -> u64 {
        let value_size = |value: &ParameterValue| match value {
            ParameterValue::Number(_) => ANY_64,
            ParameterValue::Text(_) => ANY_32,
        };
        let values = node.parameters.iter().map(|parameter| value_size(&parameter.value));
        values.map(|value| stamped_record(self.parameter_id + value)).sum()
    }

    /// What the archive holds besides `event_bytes`. Score-P's estimate leaves this out, so it
    /// counts in our profiles only.
    pub fn framing(&self, definitions: &Definitions, event_bytes: u64) -> u64 {
        /// Paradigms, attributes, communicators and the like.
        const FIXED: u64 = 8 << 10;
        /// One definition, or the frame of one string.
        const ITEM: usize = 32;
        if !self.is_own {
            return 0;
        }
        let Definitions { regions, locations, location_groups, .. } = definitions;
        let texts = |it: &Region| it.name.len() + it.mangled_name.len() + it.file.len();
        let global: usize = regions.iter().map(|region| texts(region) + 4 * ITEM).sum();
        // Each location has a table from its own ids to the global ones.
        let per_location = OWN_LOCATION_BYTES + (8 * ITEM + 8 * regions.len()) as u64;
        let groups = location_groups.len() * 4 * ITEM;
        let chunks = (event_bytes >> 20) * OWN_CHUNK_BYTES;
        // A calling context is defined once, and translated for each location.
        let contexts = if self.has_hits { definitions.call_nodes.len() } else { 0 };
        let global = global + contexts * (ITEM + 10 * locations.len());
        // A parameter's text is a string. That of a file operation is also a file, with handles.
        let parameters = definitions.call_nodes.iter().flat_map(|node| &node.parameters);
        let values: usize = parameters
            .map(|parameter| match &parameter.value {
                ParameterValue::Text(text) => text.len() + 4 * ITEM * location_groups.len(),
                ParameterValue::Number(_) => 0,
            })
            .sum();
        FIXED + chunks + (global + groups + values) as u64 + per_location * locations.len() as u64
    }
}

/// A number takes a byte for its length, and then its significant bytes.
fn id_size(definition_count: u64) -> u64 {
    let largest = definition_count.saturating_sub(1);
    1 + u64::from((u64::BITS - largest.leading_zeros()).div_ceil(8))
}

/// A record has a byte for its kind, and a length that takes 1 byte or 9.
const fn record(payload: u64) -> u64 {
    payload + if payload < 255 { 2 } else { 10 }
}

const fn stamped_record(payload: u64) -> u64 {
    TIME_STAMP + record(payload)
}
