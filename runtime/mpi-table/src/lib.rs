//! What we know of MPI, as data: its functions, and the constants of each ABI. The adapter, the
//! stub library that exports the functions' names, and the tests all follow from these tables.

#![forbid(unsafe_code)]

pub mod abi;
mod functions;
mod shape;

use scorep_model::Role;

pub use shape::*;

/// One MPI function.
#[derive(Clone, Debug)]
pub struct Function {
    /// The C spelling, such as `MPI_Send`.
    pub name: String,
    /// The members of `SCOREP_MPI_ENABLE_GROUPS` that must all be chosen, split by spaces.
    pub groups: &'static str,
    pub role: Role,
    pub shape: Shape,
    /// The form with the suffix `_c`, whose counts have 64 bits.
    pub has_large_counts: bool,
}

/// Stands in [`Function::groups`] for any one of [`GROUPS_WITH_REQUESTS`].
pub const REQUEST_GROUP: &str = "request";
pub const GROUPS_WITH_REQUESTS: [&str; 6] = ["cg", "coll", "io", "p2p", "rma", "topo"];

/// Every measured function. The stub library numbers its symbols in this order.
pub fn functions() -> impl Iterator<Item = Function> {
    functions::ROWS.iter().flat_map(|&(groups, role, shape, names)| {
        names.split_whitespace().flat_map(move |name| {
            let function = |name: &str, suffix| Function {
                name: ["MPI_", name, suffix].concat(),
                groups,
                role,
                shape,
                has_large_counts: suffix == "_c",
            };
            let stem = name.strip_suffix('+');
            [Some(function(stem.unwrap_or(name), "")), stem.map(|stem| function(stem, "_c"))]
                .into_iter()
                .flatten()
        })
    })
}

impl Function {
    /// The names under which the function is intercepted. Fortran bindings call either C name.
    pub fn symbols(&self) -> Vec<String> {
        let mut symbols = vec![self.name.clone(), ["P", &self.name].concat()];
        if self.shape == Shape::OwnFortran {
            symbols.extend(["_", "_f08_"].map(|suffix| self.name.to_lowercase() + suffix));
        }
        symbols
    }
}
