//! Man pages and completions, as `man` and Bash read them.

use scorep_tests::project::{Project, assert_has, succeed};

use crate::{run, shell};

#[test]
fn every_command_has_a_man_page_without_warnings() {
    let prefix = &scorep_tests::installation().prefix;
    let script = r#"cd "$PREFIX/share/man"
        for command in ../../bin/*; do test -s "man1/${command##*/}.1" || echo "none for $command" >&2; done
        for page in man1/*; do grep -q '^\.so ' "$page" || MANWIDTH=200 man --warnings --local-file "$page"; done"#;
    let (pages, warnings) = succeed(shell(&Project::new(), script).env("PREFIX", prefix));
    assert_eq!(warnings, "");
    for part in ["--nocompiler", "SCOREP_FILTERING_FILE", "--ldflags", "scorep-info-doctor"] {
        assert_has(&pages, part);
    }
}

#[test]
fn bash_completes_flags_and_subcommands() {
    let project = Project::new();
    let script = r#"scorep-info install-manuals local
        set +eu
        try() {
            source "local/share/bash-completion/completions/$1"
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            $(complete -p "$1" | grep -o ' _[^ ]*') "$1" "${@: -1}" "${@: -2:1}"
            echo "${COMPREPLY[*]}"
        }
        try scorep --noc
        try scorep-config --ldf
        try scorep-info doc
        try scorep-info config-vars --va"#;
    let offers = run(&project, script);
    for (line, word) in offers.lines().zip(["--nocompiler", "--ldflags", "doctor", "--values"]) {
        assert_has(line, word);
    }
    assert_eq!(offers.lines().count(), 4);
}
