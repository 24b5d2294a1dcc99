//! The functions that nvcc generates, and those that NVTX's headers put into every program.

use crate::linker_name::starts_with_any;

/// By the start of their identifier.
#[rustfmt::skip]
const IDENTIFIERS: &[&str] = &[
    // Launch stubs, and what `<<<...>>>` turns into
    "__device_stub_", "__wrapper__device_stub_", "cudaLaunchKernel",
    // Registration of device code
    "__sti__", "__cuda", "__nv_", "____nv_",
    "nvtxDomain", "nvtxInitialize", "nvtxMark", "nvtxName", "nvtxRange",
];

/// Members of `dim3`, which each launch constructs, and of the namespace `nvtx3`.
const SCOPES: &[&str] = &["_ZN4dim3", "_ZNK4dim3", "_ZN5nvtx3", "_ZNK5nvtx3"];

pub(crate) fn is_glue(name: &str) -> bool {
    let identifier = name.strip_prefix("_Z").map_or(name, |mangled| {
        mangled.trim_start_matches('L').trim_start_matches(|c: char| c.is_ascii_digit())
    });
    starts_with_any(identifier, IDENTIFIERS)
        || starts_with_any(name, SCOPES)
        || (name.starts_with("nvtx") && name.ends_with("_v3"))
}
