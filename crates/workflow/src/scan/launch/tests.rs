use super::*;

/// Words such as `A=b` at the start of `line` are variables.
fn parse(line: &str) -> Result<Launch> {
    let variables: Vec<_> = line.split(' ').map_while(|word| word.split_once('=')).collect();
    let words: Vec<_> = line.split(' ').skip(variables.len()).map(Into::into).collect();
    let variable = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.into());
    let program = |path: &Path| {
        let (is_instrumented, threads) = match path.file_name()?.to_str()? {
            "app" | "sqpatch.v2.exe" => (true, Threads::None),
            "omp" => (true, Threads::OpenMp),
            "posix" => (true, Threads::Posix),
            "plain" => (false, Threads::OpenMp),
            "env" | "taskset" | "job.sh" => (false, Threads::None),
            _ => return None,
        };
        Some(Program { is_instrumented, threads })
    };
    Launch::parse(&words, &Surroundings { variable: &variable, program: &program })
}

#[test]
fn titles_follow_the_launcher_and_the_program() {
    for (line, title) in [
        ("./app", "app_O"),
        ("SLURM_NPROCS=8 ./app -n 3", "app_O"),
        ("mpirun -np 4 ../bin/sqpatch.v2.exe -n 100", "sqpatch_4"),
        ("/usr/bin/mpiexec.hydra -genv A omp -n 2 app", "app_2"),
        ("mpirun.openmpi --mca btl self -npernode 2 --np 8 --new value app", "app_2p8"),
        ("mpirun -N 2 -n 4 app", "app_2p4"),
        ("mpirun app", "app_O"),
        ("mpirun -n 1 app x : -n 3 omp", "app_4xO"),
        ("srun -N 2 -n8 -c4 -J omp app", "app_8"),
        ("srun --ntasks=8 --ntasks-per-node 4 --exclusive app", "app_4p8"),
        ("SLURM_NPROCS=24 OMP_NUM_THREADS=1 srun sqpatch.v2.exe", "sqpatch_24"),
        ("OMP_NUM_THREADS=6 aprun -n 16 -N4 -d 6 -cc depth omp", "omp_4p16x6"),
        ("OMP_NUM_THREADS=4,2 omp", "omp_Ox4"),
        ("OMP_NUM_THREADS=../a omp", "omp_OxO"),
        ("OMP_NUM_THREADS=4 posix", "posix_OxP"),
        ("OMP_NUM_THREADS=4 mpirun -n 2 -x OMP_NUM_THREADS=3 omp", "omp_2x3"),
        ("mpiexec -n 2 -genv OMP_NUM_THREADS 5 omp", "omp_2x5"),
        ("mpirun -n 2 env OMP_NUM_THREADS=7 taskset -c 0 omp", "omp_2x7"),
        ("SCAN_MPI_RANKS=9 mpirun -n 2 app", "app_9"),
        ("SCAN_MPI_LAUNCHER=jsrun jsrun -n 3 app", "app_3"),
        ("SCAN_TARGET=bin/omp srun -n 2 ./job.sh", "omp_2xO"),
        ("mpirun -n 2 scorep-run --with mpi -vf app plain app", "plain_2xO"),
        ("scorep-run mpirun -n 2 taskset 3 plain", "plain_2xO"),
        ("srun -n 2 scorep-run --program=plain ./job.sh", "plain_2xO"),
    ] {
        assert_eq!(parse(line).unwrap().title, title, "{line}");
    }
}

#[test]
fn the_launcher_ends_before_the_first_program() {
    let launch = parse("mpiexec -n 2 --odd -- env app -- a : -n 1 app").unwrap();
    assert_eq!(launch.words.join(" ".as_ref()), "mpiexec -n 2 --odd env app -- a : -n 1 app");
    assert_eq!((launch.launcher, launch.further_parts), (Some(0..4), vec![9]));
}

#[test]
fn what_would_leave_no_experiment_is_refused() {
    for (line, part) in [
        ("mpirun -n 2 plain", "put scorep-run before it"),
        ("mpirun -n", "nothing to measure"),
        ("scorep-run -vo results plain", "give -e to scan"),
        ("scorep-run --trace plain", "give -t to scan"),
    ] {
        let message = parse(line).unwrap_err().to_string();
        assert!(message.contains(part), "{line}: {message}");
    }
}
