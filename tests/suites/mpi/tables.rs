//! Our tables against each real `mpi.h`.

use std::collections::BTreeMap;
use std::fmt::Write;

use regex::Regex;
use scorep_mpi_table::abi::{self, Abi, Handle};
use scorep_mpi_table::{Shape, functions};
use scorep_tests::project::succeed;

use crate::job::{Job, Mpi};

/// C expressions, and the values that `abi` claims for them.
fn claims(abi: &Abi) -> Vec<(String, String)> {
    macro_rules! named {
        ($owner:expr; $($field:ident)*) => {
            [$((concat!("MPI_", stringify!($field)).to_uppercase(), $owner.$field)),*]
        };
    }
    let numbers = named!(abi; any_source any_tag proc_null root err_in_status err_pending cart graph
        dist_graph lock_exclusive mode_rdonly mode_wronly mode_create mode_excl mode_append
        mode_delete_on_close);
    let handles = named!(abi.handles; comm_world comm_self comm_null byte datatype_null
        request_null info_null errors_return no_op);
    let words = [
        ("sizeof(MPI_Comm)", abi.handle_size),
        ("sizeof(MPI_Datatype)", abi.handle_size),
        ("sizeof(MPI_Request)", abi.handle_size),
        ("sizeof(MPI_Message)", abi.handle_size),
        ("sizeof(MPI_Win)", abi.handle_size),
        ("sizeof(MPI_File)", 8),
        ("sizeof(MPI_Count)", 8),
        ("sizeof(MPI_Offset)", 8),
        ("sizeof(MPI_Status)", abi.status_size),
        ("offsetof(MPI_Status, MPI_SOURCE)", abi.status_source),
        ("offsetof(MPI_Status, MPI_TAG)", abi.status_tag),
        ("offsetof(MPI_Status, MPI_ERROR)", abi.status_error),
        ("MPI_STATUS_IGNORE", abi.status_ignore),
        ("MPI_STATUSES_IGNORE", abi.status_ignore),
        ("MPI_IN_PLACE", abi.in_place),
        ("MPI_SUCCESS", 0),
        ("MPI_UNDEFINED < 0", 1),
    ];
    let handles = handles.map(|(name, handle)| match handle {
        Handle::Value(value) => (name, value.to_string()),
        Handle::Address(symbol) => (name, format!("&{symbol}")),
    });
    (numbers.into_iter().map(|(name, value)| (name, value.to_string())))
        .chain(words.map(|(expression, value)| (expression.to_owned(), format!("{value}UL"))))
        .chain(handles)
        .collect()
}

fn check_constants(job: &Job, abi: &Abi) {
    let mut program =
        "#include <mpi.h>\n#include <stddef.h>\n#include <stdio.h>\nint main() {\n".to_owned();
    for (expression, value) in claims(abi) {
        writeln!(program, "if ((long)({expression}) != (long){value}) puts(\"{expression}\");")
            .unwrap();
    }
    job.project.write("claims.c", program + "}\n");
    succeed(job.compiler("env").args(["claims.c", "-o", "claims"]));
    assert_eq!(job.project.run("./claims"), "", "these differ from the table");
}

fn check_functions(job: &Job) {
    job.project.write("header.c", "#include <mpi.h>\n");
    let header = succeed(job.compiler("env").args(["-E", "-P", "header.c"])).0;
    let prototype = Regex::new(r"(\w+)\s+P(MPI_\w+)\s*\(([^)]*)\)").unwrap();
    let left_out =
        Regex::new(r"^MPI_(T_|Abi_|Aint_|Wti|Get_version)|_((c|f|f08)2(c|f|f08)|toint|fromint)$")
            .unwrap();
    let table: BTreeMap<_, _> = functions().map(|it| (it.name, it.shape)).collect();
    assert_eq!(table.len(), functions().count(), "a function is listed twice");

    let mut checked = 0;
    for found in prototype.captures_iter(&header).filter(|found| !left_out.is_match(&found[2])) {
        let (name, parameters) = (&found[2], found[3].split(',').collect::<Vec<_>>());
        let shape = table.get(name).unwrap_or_else(|| panic!("the table lacks {name}"));
        assert!(
            &found[1] == "int" && parameters.len() <= 13 && !found[3].contains("double"),
            "{name}"
        );
        // An unnoticed request could be taken for another that had the same handle.
        let request = parameters.iter().position(|it| it.replace(' ', "").contains("MPI_Request*"));
        match shape {
            Shape::OtherRequest(position) => assert_eq!(request, Some(*position), "{name}"),
            Shape::NewCommunicator(_, at) | Shape::FutureCommunicator(at) => {
                assert!(parameters[*at].replace(' ', "").contains("MPI_Comm*"), "{name}")
            }
            Shape::Timed | Shape::BindingHelper => assert_eq!(request, None, "{name}"),
            _ => {}
        }
        checked += 1;
    }
    assert!(checked > 300, "only {checked} prototypes were found");
}

fn check(mpi: Mpi, abi: &Abi) {
    let job = Job::new(mpi);
    check_constants(&job, abi);
    check_functions(&job);
}

#[test]
fn the_tables_match_open_mpi() {
    check(Mpi::open_mpi(), &abi::OPEN_MPI);
}

#[test]
fn the_tables_match_mpich() {
    check(Mpi::mpich(), &abi::MPICH);
}

#[test]
fn the_tables_match_both_abis_of_mpich_5() {
    let Some((classic, standard)) = Mpi::mpich_5() else { return };
    check(classic, &abi::MPICH);
    check(standard, &abi::STANDARD);
}
