//! The constructs, by the names and roles that viewers and analysers know.

use scorep_core::{Class, Directive, Team, TeamRegions, Thread};
use scorep_model::Role;

macro_rules! directives {
    ($($item:ident = $name:literal, $role:ident, $class:ident;)*) => {
        $(pub static $item: Directive =
            Directive { name: concat!("!$omp ", $name), role: Role::$role, class: Class::$class };)*
    };
}

directives! {
    PARALLEL = "parallel", Parallel, Other;
    TEAMS = "teams", Parallel, Other;
    LOOP = "for/do", Loop, Worksharing;
    DISTRIBUTE = "distribute", Loop, Worksharing;
    SECTIONS = "sections", Sections, Worksharing;
    WORKSHARE = "workshare", Workshare, Worksharing;
    SINGLE = "single", Single, Worksharing;
    SINGLE_BLOCK = "single sblock", SingleBlock, Block;
    MASKED = "masked", Master, Other;
    BARRIER = "barrier", Barrier, Barrier;
    IMPLICIT_BARRIER = "implicit barrier", ImplicitBarrier, Barrier;
    IMPLEMENTATION_BARRIER = "implementation barrier", ImplicitBarrier, Barrier;
    CRITICAL = "critical", Critical, Exclusion;
    CRITICAL_BLOCK = "critical sblock", CriticalBlock, Block;
    ORDERED = "ordered", Ordered, Exclusion;
    ORDERED_BLOCK = "ordered sblock", OrderedBlock, Block;
    ATOMIC = "atomic", Atomic, Exclusion;
    CREATE_TASK = "create task", TaskCreate, Other;
    TASK = "task", Task, Other;
    UNTIED_TASK = "task untied", UntiedTask, Other;
    TASKLOOP = "taskloop", Loop, Other;
    TASKWAIT = "taskwait", TaskWait, Wait;
    TASKWAIT_DEPEND = "taskwait depend", TaskWait, Wait;
    TASKGROUP = "taskgroup", Barrier, Wait;
}

pub fn task(is_untied: bool) -> &'static Directive {
    if is_untied { &UNTIED_TASK } else { &TASK }
}

/// Enters the team of `directive`.
pub fn fork(directive: &'static Directive, address: usize) -> Option<Team> {
    Thread::current()?;
    Team::fork(TeamRegions {
        parallel: directive.at(address)?,
        barrier: IMPLICIT_BARRIER.at(address)?,
    })
}
