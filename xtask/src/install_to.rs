//! `cargo xtask install`: checks the prefix before the long build, and says how to go on.

use std::path::Path;
use std::{env, fs};

use anyhow::{Result, anyhow, ensure};
use xtask::install::{Installation, Profile};

pub fn run(prefix: &Path) -> Result<()> {
    check(prefix)?;
    eprintln!("Building a release. The first time, this takes several minutes.");
    let bin = Installation::create(prefix, Profile::Release)?.prefix.join("bin");
    println!("Installed. Next:");
    if !env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|entry| entry == bin) {
        println!("  export PATH={}:$PATH", shell_words::quote(&bin.to_string_lossy()));
    }
    println!("  scorep-info doctor    # tries each compiler and MPI");
    Ok(())
}

fn check(prefix: &Path) -> Result<()> {
    let refusal = |cause: &str, help: &str| {
        anyhow!("cannot install to '{}'\n  cause: {cause}\n  help: {help}", prefix.display())
    };
    ensure!(
        !prefix.starts_with("~"),
        refusal("the shell did not expand the '~'", "write --prefix ~/..., without '=' or quotes")
    );
    ensure!(
        !std::path::absolute(prefix)?.as_os_str().as_encoded_bytes().contains(&b':'),
        refusal("no search path can name a directory with a ':'", "choose another prefix")
    );
    let bin = prefix.join("bin");
    let written = fs::create_dir_all(&bin).and_then(|()| tempfile::tempfile_in(&bin));
    written.map(drop).map_err(|cause| {
        refusal(&cause.to_string(), "choose a prefix that you can write to, such as ~/.local")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_that_cannot_work_is_refused_before_the_build() {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("file"), "").unwrap();
        for (prefix, cause) in [
            ("~/.local".into(), "did not expand"),
            (directory.path().join("a:b"), "with a ':'"),
            (directory.path().join("file/prefix"), "Not a directory"),
        ] {
            let message = check(&prefix).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
        check(&directory.path().join("new/prefix")).unwrap();
    }
}
