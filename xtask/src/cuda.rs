//! A real CUDA toolkit for the tests. It needs no GPU and no driver.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::conda;

/// The `cuda-nvcc` metapackage would add a GCC of its own.
const PACKAGES: &[&str] = &[
    "cuda-version=12.9",
    "cuda-nvcc-tools",
    "cuda-nvcc-impl",
    "cuda-cudart-dev",
    "cuda-cudart-static",
    "cuda-cupti-dev",
    "cuda-nvtx-dev",
];

/// Where a toolkit keeps its headers, CUPTI's and NVTX's among them.
pub const INCLUDE: &str = "targets/x86_64-linux/include";
/// Where a toolkit keeps its libraries.
pub const LIB: &str = "targets/x86_64-linux/lib";

/// The prefix of CUDA 12.9, which holds `bin/nvcc`. Installs it under `target/` if need be.
pub fn toolkit() -> Result<PathBuf> {
    conda::environment("cuda-12.9", PACKAGES, "bin/nvcc")?.with_context(|| {
        format!("the CUDA tests need nvcc and CUPTI from conda-forge\n{}", conda::NO_MICROMAMBA)
    })
}
