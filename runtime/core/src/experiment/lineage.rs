//! A measured program that another one starts inherits the name of its experiment directory.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

const VARIABLE: &str = "SCOREP_EXPERIMENT_DIRECTORY";

/// Gives `named`, or a name beside it if that directory is a running ancestor's.
pub fn spare_ancestors(named: PathBuf) -> PathBuf {
    if !named.exists() || !ancestors().any(|id| has_our_name(id) && is_measured(id)) {
        return named;
    }
    let mut own = named.components().as_path().as_os_str().to_owned();
    own.push(format!("-child-{}", std::process::id()));
    own.into()
}

/// The ids of this process's parent, its parent, and so on.
pub fn ancestors() -> impl Iterator<Item = u32> {
    std::iter::successors(Some(std::os::unix::process::parent_id()), |&id| parent_of(id))
}

fn read(process: u32, file: &str) -> Vec<u8> {
    fs::read(format!("/proc/{process}/{file}")).unwrap_or_default()
}

fn parent_of(process: u32) -> Option<u32> {
    let status = read(process, "status");
    let status = String::from_utf8_lossy(&status);
    status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()
}

fn has_our_name(process: u32) -> bool {
    let name = std::env::var_os(VARIABLE).unwrap_or_default();
    let ours = [VARIABLE.as_bytes(), b"=", name.as_bytes()].concat();
    read(process, "environ").split(|&byte| byte == 0).any(|entry| entry == ours)
}

fn is_measured(process: u32) -> bool {
    String::from_utf8_lossy(&read(process, "maps")).contains("/libscorep_measurement.so")
}
