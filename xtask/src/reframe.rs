//! ReFrame, which runs the site checks.

use std::path::PathBuf;

use anyhow::Result;

use crate::python;

/// ReFrame and all that it imports.
const PACKAGES: &[&str] = &[
    "archspec==0.2.7",
    "argcomplete==3.9.3",
    "attrs==26.1.0",
    "certifi==2026.10.19.post1",
    "charset-normalizer==3.5.3",
    "ClusterShell==1.10.1",
    "fasteners==0.20",
    "idna==3.22",
    "Jinja2==3.1.6",
    "jsonschema==4.26.0",
    "jsonschema-specifications==2025.9.1",
    "lxml==6.2.1",
    "MarkupSafe==3.0.4",
    "polars==1.44.2",
    "polars-runtime-32==1.44.2",
    "PyYAML==6.0.5",
    "referencing==0.37.0",
    "reframe-hpc==4.10.4",
    "requests==2.34.2",
    "rpds-py==2026.9.1",
    "semver==3.2.2",
    "tabulate==0.10.0",
    "typing_extensions==4.16.0",
    "urllib3==2.8.1",
];

/// A folder for `PYTHONPATH`, which also holds `bin/reframe`. Installs it under `target/` if need be.
pub fn install() -> Result<PathBuf> {
    python::folder("reframe", PACKAGES, "", |_| ())
}
