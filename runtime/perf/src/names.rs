//! From the name of an event to the kernel's numbers.

use crate::Attributes;
use crate::bindings::*;

/// An event, before it is opened.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Event {
    kind: perf_type_id,
    config: u64,
    /// Leaves out what the kernel does on the thread's behalf, even where it may be counted.
    user_only: bool,
}

const HARDWARE: &[(&[&str], perf_hw_id)] = &[
    (&["cycles", "cpu-cycles"], PERF_COUNT_HW_CPU_CYCLES),
    (&["instructions"], PERF_COUNT_HW_INSTRUCTIONS),
    (&["cache-references"], PERF_COUNT_HW_CACHE_REFERENCES),
    (&["cache-misses"], PERF_COUNT_HW_CACHE_MISSES),
    (&["branches", "branch-instructions"], PERF_COUNT_HW_BRANCH_INSTRUCTIONS),
    (&["branch-misses"], PERF_COUNT_HW_BRANCH_MISSES),
    (&["bus-cycles"], PERF_COUNT_HW_BUS_CYCLES),
    (&["stalled-cycles-frontend", "idle-cycles-frontend"], PERF_COUNT_HW_STALLED_CYCLES_FRONTEND),
    (&["stalled-cycles-backend", "idle-cycles-backend"], PERF_COUNT_HW_STALLED_CYCLES_BACKEND),
    (&["ref-cycles"], PERF_COUNT_HW_REF_CPU_CYCLES),
];

const SOFTWARE: &[(&[&str], perf_sw_ids)] = &[
    (&["cpu-clock"], PERF_COUNT_SW_CPU_CLOCK),
    (&["task-clock"], PERF_COUNT_SW_TASK_CLOCK),
    (&["page-faults", "faults"], PERF_COUNT_SW_PAGE_FAULTS),
    (&["minor-faults"], PERF_COUNT_SW_PAGE_FAULTS_MIN),
    (&["major-faults"], PERF_COUNT_SW_PAGE_FAULTS_MAJ),
    (&["context-switches", "cs"], PERF_COUNT_SW_CONTEXT_SWITCHES),
    (&["cpu-migrations", "migrations"], PERF_COUNT_SW_CPU_MIGRATIONS),
    (&["alignment-faults"], PERF_COUNT_SW_ALIGNMENT_FAULTS),
    (&["emulation-faults"], PERF_COUNT_SW_EMULATION_FAULTS),
];

const CACHES: &[(&str, perf_hw_cache_id)] = &[
    ("l1-dcache-", PERF_COUNT_HW_CACHE_L1D),
    ("l1-icache-", PERF_COUNT_HW_CACHE_L1I),
    ("llc-", PERF_COUNT_HW_CACHE_LL),
    ("dtlb-", PERF_COUNT_HW_CACHE_DTLB),
    ("itlb-", PERF_COUNT_HW_CACHE_ITLB),
    ("branch-", PERF_COUNT_HW_CACHE_BPU),
    ("node-", PERF_COUNT_HW_CACHE_NODE),
];

/// The names of all accesses and of the misses.
const CACHE_OPERATIONS: &[([&str; 2], perf_hw_cache_op_id)] = &[
    (["loads", "load-misses"], PERF_COUNT_HW_CACHE_OP_READ),
    (["stores", "store-misses"], PERF_COUNT_HW_CACHE_OP_WRITE),
    (["prefetches", "prefetch-misses"], PERF_COUNT_HW_CACHE_OP_PREFETCH),
];

/// PAPI's presets that have a counterpart among the kernel's generic events.
const PRESETS: &[(&str, &str)] = &[
    ("PAPI_TOT_CYC", "cycles"),
    ("PAPI_TOT_INS", "instructions"),
    ("PAPI_REF_CYC", "ref-cycles"),
    ("PAPI_BR_INS", "branches"),
    ("PAPI_BR_MSP", "branch-misses"),
    ("PAPI_L1_DCR", "L1-dcache-loads"),
    ("PAPI_L1_DCW", "L1-dcache-stores"),
    ("PAPI_L1_DCM", "L1-dcache-load-misses"),
    ("PAPI_L1_LDM", "L1-dcache-load-misses"),
    ("PAPI_L1_STM", "L1-dcache-store-misses"),
    ("PAPI_L1_ICM", "L1-icache-load-misses"),
    ("PAPI_L3_TCA", "cache-references"),
    ("PAPI_L3_TCM", "cache-misses"),
    ("PAPI_L3_LDM", "LLC-load-misses"),
    ("PAPI_TLB_DM", "dTLB-load-misses"),
    ("PAPI_TLB_IM", "iTLB-load-misses"),
];

impl Event {
    /// A generic name of `perf list`, in any letter case, or a raw code such as `r01c2`. `:u` at
    /// the end leaves out the kernel.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (name, user_only) = name.strip_suffix(":u").map_or((&*name, false), |n| (n, true));
        let listed = |kind, table: &[(&[&str], u32)]| {
            let (_, config) = table.iter().find(|(names, _)| names.contains(&name))?;
            Some((kind, u64::from(*config)))
        };
        let (kind, config) = listed(PERF_TYPE_HARDWARE, HARDWARE)
            .or_else(|| listed(PERF_TYPE_SOFTWARE, SOFTWARE))
            .or_else(|| Some((PERF_TYPE_HW_CACHE, cache_config(name)?)))
            .or_else(|| Some((PERF_TYPE_RAW, raw_config(name)?)))?;
        Some(Self { kind, config, user_only })
    }

    /// What stands in for a PAPI preset, and its name. Like PAPI, it leaves out the kernel.
    pub fn for_preset(preset: &str) -> Option<(Self, &'static str)> {
        let (_, name) = PRESETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(preset))?;
        Some((Self { user_only: true, ..Self::named(name)? }, name))
    }

    /// Whether the processor counts it, and not the kernel.
    pub fn is_hardware(self) -> bool {
        self.kind != PERF_TYPE_SOFTWARE
    }

    /// Whether it counts nanoseconds.
    pub fn is_clock(self) -> bool {
        self.is_software([PERF_COUNT_SW_CPU_CLOCK, PERF_COUNT_SW_TASK_CLOCK])
    }

    /// Such an event would stay at zero with the kernel left out.
    pub fn happens_only_in_kernel(self) -> bool {
        self.is_software([PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_COUNT_SW_CPU_MIGRATIONS])
    }

    fn is_software(self, ids: [perf_sw_ids; 2]) -> bool {
        !self.is_hardware() && ids.map(u64::from).contains(&self.config)
    }

    /// For counting from the moment it is opened. Callers add a period or a read format.
    pub fn attributes(self) -> Attributes {
        let mut attributes = Attributes {
            type_: self.kind,
            size: size_of::<Attributes>() as u32,
            config: self.config,
            ..Attributes::default()
        };
        attributes.set_exclude_kernel(self.user_only.into());
        attributes.set_exclude_hv(self.user_only.into());
        attributes
    }
}

fn cache_config(name: &str) -> Option<u64> {
    let (cache, rest) =
        CACHES.iter().find_map(|(prefix, cache)| Some((cache, name.strip_prefix(prefix)?)))?;
    CACHE_OPERATIONS.iter().find_map(|(names, operation)| {
        let is_miss = names.iter().position(|known| *known == rest)? as u32;
        Some(u64::from(cache | operation << 8 | is_miss << 16))
    })
}

fn raw_config(name: &str) -> Option<u64> {
    let digits = name.strip_prefix("r0x").or(name.strip_prefix("0x")).or(name.strip_prefix('r'))?;
    u64::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(name: &str) -> Option<(u32, u64)> {
        Event::named(name).map(|event| (event.kind, event.config))
    }

    #[test]
    fn names_give_the_numbers_that_perf_stat_uses() {
        assert_eq!(numbers("cpu-cycles"), Some((0, 0)));
        assert_eq!(numbers("branch-misses"), Some((0, 5)));
        assert_eq!(numbers("Task-Clock"), Some((1, 1)));
        assert_eq!(numbers("L1-dcache-load-misses"), Some((3, 0x10000)));
        assert_eq!(numbers("LLC-stores"), Some((3, 0x102)));
        assert_eq!(numbers("branch-load-misses"), Some((3, 0x10005)));
        assert_eq!(numbers("r01c2:u"), Some((4, 0x1c2)));
        for unknown in ["", "r", "cycles2", "llc-", "refs"] {
            assert_eq!(numbers(unknown), None, "{unknown}");
        }
    }

    #[test]
    fn every_preset_has_an_event_without_the_kernel() {
        for (preset, _) in PRESETS {
            assert_eq!(Event::for_preset(preset).unwrap().0.attributes().exclude_kernel(), 1);
        }
    }
}
