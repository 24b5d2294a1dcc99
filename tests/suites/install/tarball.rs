//! The tarball of `cargo xtask dist`, as a site installs it.

use scorep_tests::project::assert_has;
use xtask::install::Profile;

use crate::{check_job, run, with_job};

/// Root may write anywhere, so it lets `nobody` do the job.
const AS_A_USER: &str = r#"chmod a+rx . && chmod a+r *.sh && chmod -R a+rwX job
    user=()
    if [ "$UID" = 0 ]; then user=(setpriv --reuid=65534 --regid=65534 --clear-groups); fi
    "${user[@]}" env -u XDG_CACHE_HOME -u XDG_DATA_HOME HOME="$PWD/job" bash -e login.sh"#;

const LOGIN: &str = r#"source /usr/share/modules/init/bash
    PATH=$PWD/cube:$PATH
    module use "$PWD/modules"
    module load scorep
    command -v cube_dump square scorep
    man --where scorep-score
    source job.sh"#;

#[test]
fn it_serves_other_users_when_moved_and_read_only() {
    let project = with_job();
    xtask::dist::create(&project.path("dist"), Profile::Dev).unwrap();
    project.write("login.sh", LOGIN);
    project.script("cube/cube_dump", "exit 1");
    project.script("cube/scorep", "exit 1");
    let install = r#"mkdir -p first modules/scorep
        tar -xpf dist/*.tar.gz -C first
        first/*/bin/scorep gcc app.c
        mv first/* site
        ln -s "$PWD"/site/share/modulefiles/scorep/* modules/scorep/
        chmod -R a+rX cube
        chmod -R a-w site"#;
    run(&project, install);

    let output = run(&project, &format!("trap 'chmod -R u+w site' EXIT\n{AS_A_USER}"));
    check_job(&project, &output, &project.path("site"));
    assert_has(&output, "/site/share/man/man1/scorep-score.1");
    for command in ["/cube/cube_dump\n", "/site/bin/square\n", "/only-scorep/scorep\n"] {
        assert_has(&output, command);
    }
    assert!(!project.path("job/.local/share/scorep").exists(), "the runtime was unpacked again");
}
