//! What the members of `SCOREP_CUDA_ENABLE` ask for, with all that they imply.

use scorep_config::Set;

use crate::abi::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Idle {
    /// No kernel runs.
    Compute,
    /// Nothing runs.
    Pure,
}

pub struct Features {
    pub runtime_calls: bool,
    pub driver_calls: bool,
    pub geometry: bool,
    pub call_sites: bool,
    pub synchronisation: bool,
    pub memory: bool,
    pub idle: Option<Idle>,
    pub flush_at_exit: bool,
    pub activity_kinds: Vec<u32>,
}

impl Features {
    pub fn new(members: &Set) -> Self {
        let any = |names: &str| names.split(' ').any(|name| members.contains(name));
        let mut activity_kinds = Vec::new();
        if any("kernel_serial") {
            activity_kinds.push(CUPTI_ACTIVITY_KIND_KERNEL);
        } else if any("kernel kernel_counter kernel_callsite idle pure_idle") {
            activity_kinds.push(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
        }
        if any("memcpy sync pure_idle") {
            activity_kinds.extend([
                CUPTI_ACTIVITY_KIND_MEMCPY,
                CUPTI_ACTIVITY_KIND_MEMCPY2,
                CUPTI_ACTIVITY_KIND_MEMSET,
            ]);
        }
        Self {
            runtime_calls: any("runtime"),
            driver_calls: any("driver references kernel_callsite"),
            geometry: any("kernel_counter"),
            call_sites: any("kernel_callsite"),
            synchronisation: any("sync"),
            memory: any("gpumemusage"),
            // `yes` holds `idle`, so `yes,pure_idle` must mean the latter.
            idle: any("pure_idle").then_some(Idle::Pure).or(any("idle").then_some(Idle::Compute)),
            flush_at_exit: !any("dontflushatexit"),
            activity_kinds,
        }
    }

    pub fn records_calls_of(&self, domain: u32) -> bool {
        if domain == CUPTI_CB_DOMAIN_DRIVER_API { self.driver_calls } else { self.runtime_calls }
    }
}
