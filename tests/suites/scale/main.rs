//! Real jobs on many ranks and on two hosts. `cargo xtask bench merge` goes on to generated ones.

mod hosts;

use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, assert_has, assert_lacks};
use scorep_tests::run::Run;
use scorep_tests::tree::View;

use hosts::{AHEAD_SECONDS, Hosts};

/// As in `job.c`.
const MESSAGE: usize = 100_000;

fn built(mpi: &str) -> Project {
    let project = Project::new();
    project.write("job.c", include_str!("job.c"));
    project.build(&format!("scorep mpicc.{mpi} -fopenmp job.c -o job"));
    project
}

/// Every rank's values must be in its own columns, and the trace must agree.
fn checked(run: &Run, size: usize) -> Profile {
    assert_eq!(run.stdout, format!("{}\n", (0..size).sum::<usize>()));
    assert_eq!(run.stderr.matches("profile.cubex and traces.otf2").count(), 1, "{}", run.stderr);
    assert_lacks(&run.stderr, "warning");
    let profile = Profile::read(&run.directory.join("profile.cubex")).unwrap();
    assert_eq!(profile.locations().len(), 2 * size);
    for rank in 0..size {
        let (bytes, steps) = (MESSAGE + rank, 2 * (rank + 1));
        let odd = if rank % 2 == 1 { "  on_odd_ranks visits=1\n" } else { "" };
        let tree = format!(
            "main visits=1\n{odd}  !$omp parallel @* visits=2\n    step visits={steps}\n    ...\n  \
             MPI_Isend bytes_sent={bytes}\n  ..."
        );
        View::new(&profile, &format!("MPI Rank {rank}"), &[]).unwrap().check(&tree).unwrap();
    }
    assert_eq!(profile.total("visits", "on_odd_ranks"), (size / 2) as f64);

    let trace = run.trace();
    assert_has(&trace.text, "MPI_COMMUNICATION_COMPLETE\nProperty value true");
    assert_eq!(trace.of_kind("MPI_RECV").count(), size);
    trace.compare(&profile).unwrap();
    assert_eq!(run.directory.join("traces").read_dir().unwrap().count(), 2 * 2 * size);
    assert!(!run.directory.join("unfinished").exists());
    profile
}

/// MPICH's ranks spin while they wait, so that many of them on few cores would take minutes.
#[test]
fn sixty_four_ranks_on_one_host() {
    let project = built("openmpi");
    checked(&Run::of(&project, "OMP_WAIT_POLICY=passive mpirun.openmpi -n 64 ./job"), 64);
}

/// `launcher` starts two ranks on each host, through the script `enter`.
fn on_two_hosts(mpi: &str, launcher: &str) {
    if let Err(cause) = hosts::check_permitted() {
        let cause = format!("{cause:#}").replace('\n', " ");
        return scorep_tests::skip_on_this_machine(&format!("[no network namespaces] {cause}"));
    }
    let project = built(mpi);
    let hosts = Hosts::create(&project, mpi).unwrap();
    // The cycle counter is the same in every namespace.
    let settings = "SCOREP_TIMER=clock_gettime OMP_WAIT_POLICY=passive";
    let run = Run::of(&project, &format!("{settings} ./enter 10.0.0.1 {launcher} ./job"));
    let definitions = checked(&run, 4).definitions;
    assert!(hosts.bytes_to_first() > 2 * MESSAGE, "the ranks have found a way round the network");
    let host_of = |it: &cubex::LocationGroup| &definitions.system_nodes[it.system_node].name;
    let placed: Vec<_> = definitions.location_groups.iter().map(host_of).collect();
    assert_eq!(placed, ["node first", "node first", "node second", "node second"]);

    // Each of a host's four threads has an offset from the start and one from the end.
    let printed = project.run("/usr/bin/otf2-print --show-clock-offsets results/traces.otf2");
    let offsets = printed.split("Offset: ").skip(1).map(|it| it.split(',').next().unwrap());
    let mut seconds: Vec<_> = offsets.map(|it| it.parse::<f64>().unwrap() / 1e9).collect();
    seconds.sort_by(f64::total_cmp);
    assert!(seconds[..8].iter().all(|it| (it + AHEAD_SECONDS).abs() < 0.025), "{printed}");
    assert_eq!(seconds[8..], [0.0; 8], "{printed}");
}

#[test]
fn two_hosts_with_open_mpi() {
    let ways = "--mca plm_rsh_agent ./enter --mca pml ob1 --mca btl self,tcp";
    on_two_hosts("openmpi", &format!("mpirun.openmpi {ways} --host 10.0.0.1:2,10.0.0.2:2 -n 4"));
}

#[test]
fn two_hosts_with_mpich() {
    let ways = "-launcher rsh -launcher-exec ./enter -iface wire -genv UCX_TLS self,tcp";
    on_two_hosts("mpich", &format!("mpirun.mpich {ways} -hosts 10.0.0.1:2,10.0.0.2:2 -n 4"));
}
