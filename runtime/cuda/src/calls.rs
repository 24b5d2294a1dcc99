//! What each function of the runtime and driver APIs means to us. Only its name tells, since
//! every release adds functions.

use std::sync::OnceLock;

use scorep_core::functions::excludes_region;
use scorep_core::{contain, regions};
use scorep_model::{Paradigm, RegionId, Role};

use crate::abi::*;
use crate::features::Features;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    /// Gives the GPU work.
    Launch,
    /// Waits for the GPU.
    Wait,
    Allocate,
    AllocatePitched,
    Release,
    /// Destroys the thread's current context.
    Reset,
    /// Destroys the context that is its parameter.
    Destroy,
    /// May destroy some context.
    MayDestroy,
}

impl Effect {
    /// The runtime's functions wait and allocate through the driver's, so only those count.
    pub fn of(name: &str, features: &Features) -> Self {
        let is_driver = !name.trim_start_matches('_').starts_with("cuda");
        // Without prefix and suffixes, as in `__cudaLaunchKernel_ptsz_v13000`.
        let stem = name.trim_start_matches(|it: char| !it.is_ascii_uppercase());
        let stem = stem.split('_').next().unwrap_or(stem);
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| stem.starts_with(prefix));
        match (stem, name) {
            _ if features.memory && ALLOCATORS.iter().any(|it| it.0 == name) => Self::Allocate,
            _ if features.memory && RELEASERS.iter().any(|it| it.0 == name) => Self::Release,
            (_, "cuMemAllocPitch_v2") if features.memory => Self::AllocatePitched,
            _ if features.activity_kinds.is_empty() => Self::None,
            ("LaunchHostFunc", _) => Self::None,
            _ if starts(&["Launch", "GraphLaunch", "Memcpy", "Memset"]) => Self::Launch,
            _ if features.synchronisation && is_driver && stem.ends_with("Synchronize") => {
                Self::Wait
            }
            ("DeviceReset" | "ThreadExit", _) => Self::Reset,
            (_, "cuCtxDestroy_v2") => Self::Destroy,
            _ if starts(&["DevicePrimaryCtxRe"]) && !starts(&["DevicePrimaryCtxRetain"]) => {
                Self::MayDestroy
            }
            _ if stem.ends_with("CtxDestroy") => Self::MayDestroy,
            _ => Self::None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Call {
    /// `None` if the settings or the filter leave the call out.
    pub region: Option<RegionId>,
    pub effect: Effect,
}

impl Call {
    /// Asks for the name only the first time.
    #[inline]
    pub fn get(
        domain: u32,
        id: u32,
        features: &Features,
        name: impl Fn() -> String,
    ) -> Option<Self> {
        const LIMIT: usize = CALLBACK_LIMIT as usize;
        static KNOWN: [[OnceLock<Call>; LIMIT]; 2] =
            [const { [const { OnceLock::new() }; LIMIT] }; 2];
        let known = KNOWN[usize::from(domain == CUPTI_CB_DOMAIN_DRIVER_API)].get(id as usize)?;
        known.get().copied().or_else(|| {
            contain(|| *known.get_or_init(|| Self::describe(domain, &name(), features)))
        })
    }

    fn describe(domain: u32, name: &str, features: &Features) -> Self {
        let is_recorded = features.records_calls_of(domain) && !excludes_region(name, None);
        let file = if domain == CUPTI_CB_DOMAIN_DRIVER_API { "CUDRV" } else { "CUDART" };
        let describe = || regions::labelled(name, file, Paradigm::Cuda, Role::Wrapper);
        let region = is_recorded.then(|| regions::define(describe()));
        Self { region, effect: Effect::of(name, features) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tell_the_effect() {
        let features = Features::new(&scorep_config::Settings::default().cuda_enable);
        let table = [
            (Effect::Launch, "cuLaunchKernelEx_ptsz __cudaLaunchKernel_v13000 cudaGraphLaunch"),
            (Effect::Launch, "cuMemcpyHtoDAsync_v2 cudaMemcpy2D_v3020 cuMemsetD8_v2"),
            (Effect::Wait, "cuCtxSynchronize_v2 cuStreamSynchronize_ptsz cuEventSynchronize"),
            (Effect::Allocate, "cuMemAlloc_v2 cuMemAllocAsync_ptsz cuMemCreate"),
            (Effect::Reset, "cudaDeviceReset cudaThreadExit_v3020"),
            (
                Effect::MayDestroy,
                "cuDevicePrimaryCtxRelease_v2 cuDevicePrimaryCtxReset cuGreenCtxDestroy",
            ),
            (Effect::None, "cudaGraphAddMemcpyNode cuLaunchHostFunc_v2 cudaDeviceSynchronize"),
            (Effect::None, "cuMemAlloc cuMemAllocHost_v2 cuMemFreeHost cuDevicePrimaryCtxRetain"),
        ];
        for (effect, names) in table {
            for name in names.split(' ') {
                assert_eq!(Effect::of(name, &features), effect, "{name}");
            }
        }
    }
}
