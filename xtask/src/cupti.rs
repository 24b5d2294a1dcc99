//! CUPTI's headers and library, in the oldest and newest releases that we support and one between.

use std::path::PathBuf;

use anyhow::Result;

use crate::python;

pub struct Release {
    pub name: &'static str,
    wheels: &'static [&'static str],
}

/// The headers in `crt/`, which the older wheels need but only ship with a compiler.
const CRT: &str = "nvidia-cuda-crt==13.5.79";

pub const RELEASES: [Release; 3] = [
    Release {
        name: "11.8",
        wheels: &["nvidia-cuda-cupti-cu11==11.8.87", "nvidia-cuda-runtime-cu11==11.8.89", CRT],
    },
    Release {
        name: "12",
        wheels: &["nvidia-cuda-cupti-cu12==12.9.79", "nvidia-cuda-runtime-cu12==12.9.79", CRT],
    },
    Release {
        name: "13",
        wheels: &["nvidia-cuda-cupti==13.5.76", "nvidia-cuda-runtime==13.5.76", CRT],
    },
];

impl Release {
    /// The folders that hold an `include`, CUPTI's first, which also holds its `lib`. Installs them
    /// under `target/` if need be.
    pub fn install(&self) -> Result<Vec<PathBuf>> {
        let folder = python::folder(&format!("cupti-{}", self.name), self.wheels, "", |_| ())?;
        let parts = ["cuda_cupti", "cuda_runtime", "cu13"].map(|it| folder.join("nvidia").join(it));
        Ok(parts.into_iter().filter(|part| part.is_dir()).collect())
    }
}
