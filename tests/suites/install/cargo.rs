//! `cargo install`. It builds everything anew, so only `cargo xtask test` asks for it.

use std::env;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use scorep_tests::project::succeed;
use xtask::checkout;

use crate::{check_job, run, with_job};

#[test]
fn it_needs_neither_the_checkout_nor_cargos_files_afterwards() {
    let project = with_job();
    let mut pack = project.command("tar -cf sources.tar --exclude=./target --exclude=./.git -C");
    succeed(pack.arg(checkout::root()).arg("."));
    let commit = "mkdir checkout home && cd checkout && tar -xf ../sources.tar --no-same-owner
        git init --quiet && git add --all
        git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm Test";
    run(&project, commit);

    // Cargo keeps its own clone in its home. Only the downloaded crates and the settings are shared.
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.unwrap_or_else(|| env::home_dir().unwrap().join(".cargo"));
    for name in ["registry", "config.toml"].into_iter().filter(|it| home.join(it).exists()) {
        symlink(home.join(name), project.path("home").join(name)).unwrap();
    }
    let mut install = project.command("cargo install --debug --locked --root root scorep --git");
    install.arg(format!("file://{}", project.path("checkout").display()));
    install.env("CARGO_HOME", project.path("home"));
    // Optimising would double the time, and all other suites run the optimised runtime.
    install.env("CARGO_PROFILE_RUNTIME_OPT_LEVEL", "0");
    succeed(install.env_remove("RUNTIME_BUILD_DIR").env_remove("CARGO_TARGET_DIR"));

    let output = run(&project, "rm -rf checkout home; PATH=$PWD/root/bin:$PATH; source job.sh");
    check_job(&project, &output, &project.path("root"));
}
