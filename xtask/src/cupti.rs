//! CUPTI's headers and library, in the oldest and newest releases that we support and one between.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{checkout, process, python};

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
        let python = python::interpreter()?;
        let _lock = checkout::lock("cupti")?;
        let folder = checkout::target().join(format!("cupti-{}", self.name));
        let (stamp, wanted) = (folder.join("installed.txt"), self.wheels.join(" "));
        if !fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
            eprintln!("installing into {}: {wanted}", folder.display());
            process::run(
                Command::new(python)
                    .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"])
                    .args(["--no-compile", "--no-deps", "--upgrade", "--target"])
                    .arg(&folder)
                    .args(self.wheels),
            )?;
            fs::write(stamp, wanted)?;
        }
        let parts = ["cuda_cupti", "cuda_runtime", "cu13"].map(|it| folder.join("nvidia").join(it));
        Ok(parts.into_iter().filter(|part| part.is_dir()).collect())
    }
}
