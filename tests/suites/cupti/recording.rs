//! What the profile and the trace hold.

use scorep_tests::project::assert_has;
use scorep_waits::{Metric, Options, analyse};
use xtask::cupti::RELEASES;

use crate::lab::{Lab, Run};

const SAXPY: &str = "saxpy(int, float, float*)";

const HOST: &str = "\
main
  basic
    upload
      cuMemcpyAsync visits=1 file=CUDRV paradigm=cuda role=wrapper
      cuMemsetD8Async visits=1
    solve
      cuLaunchKernel visits=4
      cuCtxSynchronize visits=1
        DEVICE SYNCHRONIZE visits=1 file=CUDA_SYNC role=implicit_barrier
    download
      cuMemcpyAsync visits=4
    cuLaunchKernel visits=1";

const STREAM: &str = "\
KERNELS
  main
    basic
      upload
        COPY HOST TO DEVICE visits=1 bytes_get=4000
        MEMSET visits=1 bytes_get=512
      solve
        saxpy(int, float, float*) visits=3 mangled=_Z5saxpyifPf file=CUDA_KERNEL role=kernel
      download
        COPY DEVICE TO HOST visits=1 bytes_put=300
        COPY ON DEVICE visits=1 bytes_get=20
        COPY BETWEEN DEVICES visits=1 bytes_get=10
      saxpy(int, float, float*) visits=1";

#[track_caller]
fn assert_basic_work(run: &Run) {
    run.assert_tree("CUDA[0:7]", STREAM);
    run.assert_tree(
        "CUDA[0:13]",
        "KERNELS\n  main\n    basic\n      solve\n        plain visits=1",
    );
    run.assert_seconds(SAXPY, 0.036);
    let launches = run.times("ENTER", &["cuLaunchKernel"]);
    let starts = run.times("ENTER", &[SAXPY, "plain"]);
    assert!(launches.iter().zip(&starts).all(|(launch, start)| launch <= start), "{starts:?}");
}

#[test]
fn records_calls_kernels_and_copies_with_every_release() {
    for release in &RELEASES {
        let run = Lab::with(release, "gcc").clean_run("./scenes basic");
        run.assert_tree("Master thread", HOST);
        assert_basic_work(&run);
        let streams = ["0", "13", "7"].map(|it| format!("CUDA Context 1/CUDA[0:{it}]"));
        assert_eq!(run.locations(), [&streams[..], &["Process/Master thread".into()]].concat());
        assert!(run.times("LEAVE", &[SAXPY])[2] <= run.times("LEAVE", &["cuCtxSynchronize"])[0]);
        let parameters = run.trace().of_kind("PARAMETER_UINT64").take(6);
        let values = parameters.filter_map(|event| event.fields.split("Value: ").nth(1));
        assert_eq!(
            values.map(str::trim).collect::<Vec<_>>(),
            ["30", "256", "1024", "48", "16", "40"]
        );
    }
}

#[test]
fn scout_charges_the_hosts_wait_to_the_kernels() {
    let lab = Lab::new();
    lab.record("./scenes long_wait");
    let analysis = analyse(&lab.0.path("results/traces.otf2"), &Options::default(), &()).unwrap();
    assert_eq!(analysis.warnings(), [""; 0]);
    let values = analysis.values().unwrap();
    let [wait] = values.of(Metric::DeviceWait) else { panic!("{}", analysis.summary()) };
    assert_has(&analysis.path_name(wait.node), "long_wait/cuCtxSynchronize/DEVICE SYNCHRONIZE");
    // A loaded machine may hold the host up between the launch and the wait.
    assert!((0.05..0.505).contains(&wait.value), "{wait:?}");
    assert!(wait.value <= values.get(Metric::Time, wait.node, wait.location));
    let [cause] = &analysis.causes[..] else { panic!("{:?}", analysis.causes) };
    assert!(analysis.path_name(cause.delaying_node).ends_with(SAXPY));
    assert_eq!(cause.seconds, wait.value);
}

#[test]
fn clocks_and_correlation_numbers_may_differ() {
    let lab = Lab::new();
    for setting in [
        "STAND_IN=own-clock",
        "STAND_IN=early",
        "STAND_IN=own-numbers",
        "SCOREP_TIMER=clock_gettime",
        "SCOREP_CUDA_ENABLE=yes,kernel_serial,flushatexit SCOREP_CUDA_BUFFER=200M",
    ] {
        assert_basic_work(&lab.clean_run(&format!("{setting} ./scenes basic")));
    }
}

#[test]
fn members_choose_what_is_recorded() {
    let lab = Lab::new();
    let run = |members| lab.clean_run(&format!("SCOREP_CUDA_ENABLE={members} ./scenes basic"));
    let last_launch = |calls| format!("main\n  basic\n    ...\n    {calls}");

    let both = run("yes,runtime");
    let nested = "cudaLaunchKernel visits=1 file=CUDART\n      cuLaunchKernel visits=1";
    both.assert_tree("Master thread", &last_launch(nested));
    assert_basic_work(&both);

    let runtime = run("runtime");
    runtime.assert_tree("", &last_launch("cudaLaunchKernel visits=1"));
    assert_eq!(runtime.locations().len(), 1);

    let kernels = run("kernel");
    let host = "main\n  basic\n    upload\n    solve\n    download";
    kernels.assert_tree("", &format!("{host}\nKERNELS\n  {SAXPY} visits=4\n  plain visits=1"));
    assert_eq!(kernels.trace().of_kind("PARAMETER_UINT64").count(), 0);
}

#[test]
fn idle_time_is_what_no_stream_fills() {
    let lab = Lab::new();
    let copies = ["COPY HOST TO DEVICE", "COPY DEVICE TO HOST", "COPY ON DEVICE", "MEMSET"];
    let everything = [&copies[..], &["COPY BETWEEN DEVICES", SAXPY, "plain"]].concat();
    for (members, idle, work) in
        [("yes", "COMPUTE IDLE", &[SAXPY, "plain"][..]), ("yes,pure_idle", "GPU IDLE", &everything)]
    {
        let run = lab.clean_run(&format!("SCOREP_CUDA_ENABLE={members} ./scenes basic"));
        // In sorted lists, a start after the previous end means that nothing ran in between.
        let (starts, ends) = (run.times("ENTER", work), run.times("LEAVE", work));
        let gaps = ends.iter().zip(&starts[1..]).filter(|(end, start)| end < start);
        let expected: (Vec<u64>, Vec<u64>) = gaps.unzip();
        assert!(!expected.0.is_empty());
        assert_eq!((run.times("ENTER", &[idle]), run.times("LEAVE", &[idle])), expected);
    }
}

#[test]
fn filters_apply_to_calls_and_kernels() {
    let lab = Lab::new();
    let rules = "EXCLUDE cuLaunch* _Z5saxpy* COPY*";
    lab.0.write("filter", format!("SCOREP_REGION_NAMES_BEGIN {rules} SCOREP_REGION_NAMES_END"));
    let run = lab.run("SCOREP_FILTERING_FILE=filter ./scenes basic");
    assert_has(&run.stderr, "patterns that matched nothing: 'COPY*'\n");
    let visits = ["cuLaunchKernel", SAXPY, "COPY ON DEVICE"].map(|region| run.visits(region));
    assert_eq!(visits, [0.0, 0.0, 1.0]);
    run.assert_tree(
        "CUDA[0:13]",
        "KERNELS\n  main\n    basic\n      solve\n        plain visits=1",
    );
}

#[test]
fn a_graphs_nodes_belong_to_its_launch() {
    let run = Lab::new().clean_run("SCOREP_CUDA_ENABLE=yes,~idle ./scenes graphs");
    let nodes = "node visits=80\n      COPY DEVICE TO HOST visits=40 bytes_put=2560";
    run.assert_tree("CUDA Context 1", &format!("KERNELS\n  main\n    graphs\n      {nodes}"));
}

#[test]
fn threads_share_streams_on_several_devices() {
    let lab = Lab::new();
    let run = lab.clean_run("./scenes threads 300");
    for stream in ["CUDA[0:7]", "CUDA[1:7]"] {
        run.assert_tree(stream, "KERNELS\n  THREADS\n    worker\n      tiny visits=600");
    }
    // Five threads, and two locations in each context. A trace fed out of order would squeeze kernels.
    assert_eq!(run.locations().len(), 9, "{:?}", run.locations());
    let sum = |kind| run.times(kind, &["tiny"]).into_iter().map(u128::from).sum::<u128>();
    let resolution = run.trace().text.split("Ticks per Seconds: ").nth(1).unwrap();
    let resolution: f64 = resolution.split(',').next().unwrap().parse().unwrap();
    run.assert_seconds("tiny", (sum("LEAVE") - sum("ENTER")) as f64 / resolution);

    // More than the adapter holds back, or remembers of launches.
    let many = lab.run("SCOREP_ENABLE_TRACING=no ./scenes threads 40000");
    many.assert_tree("CUDA[1:7]", "KERNELS\n  THREADS\n    worker\n      tiny visits=80000");
}

#[test]
fn device_memory_is_noted_where_it_is_allocated() {
    let run = Lab::new().clean_run("SCOREP_CUDA_ENABLE=gpumemusage ./scenes memory");
    let places = ["first", "pitched", "refused", "second", "after_reset"];
    let peaks = places.map(|region| run.profile.total("CUDA_Memory", region));
    assert_eq!(peaks, [1000.0, 6120.0, 0.0, 1024.0, 7.0]);
}

#[test]
fn each_rank_has_its_gpu() {
    for mpi in ["openmpi", "mpich"] {
        let lab = Lab::with(&RELEASES[1], &format!("mpicc.{mpi} -DWITH_MPI"));
        let run = lab.clean_run(&format!("mpirun.{mpi} -n 2 ./scenes ranks"));
        for rank in 0..2 {
            let copy = format!("COPY HOST TO DEVICE bytes_get={}", 100 + rank);
            let work = format!("{copy}\n      {SAXPY} visits={}", rank + 1);
            run.assert_tree(
                &format!("CUDA[{rank}:7]"),
                &format!("KERNELS\n  main\n    ranks\n      {work}"),
            );
        }
    }
}

#[test]
fn saved_buffers_replay_with_another_release() {
    let (lab, other) = (Lab::with(&RELEASES[2], "gcc"), Lab::with(&RELEASES[0], "gcc"));
    assert_has(&lab.run("SCOREP_CUDA_SAVE_BUFFERS=saved ./scenes basic").stderr, "cannot save");
    lab.0.run("mkdir saved");
    lab.clean_run("SCOREP_CUDA_SAVE_BUFFERS=saved ./scenes basic");
    let file = lab.0.path("saved").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::copy(file, other.0.path("saved.bin")).unwrap();
    let run = other.clean_run("./scenes replay saved.bin");
    run.assert_totals(&["plain visits=1", "COPY HOST TO DEVICE bytes_get=4000"]);
    run.assert_seconds(SAXPY, 0.036);
}

#[test]
fn unwinding_gives_calls_and_kernels_their_callers_without_probes() {
    let lab = Lab::new();
    lab.build_scenes("scorep --cuda --nocompiler gcc");
    let unwinding = "SCOREP_ENABLE_UNWINDING=1 SCOREP_TRACING_CONVERT_CALLING_CONTEXT_EVENTS=1";
    let run = lab.clean_run(&format!("{unwinding} SCOREP_SAMPLING_EVENTS= ./scenes basic"));
    run.assert_tree("Master thread", HOST);
    assert_basic_work(&run);
}
