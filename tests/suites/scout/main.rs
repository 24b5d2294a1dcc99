//! The trace analysis. Exact values come from traces that the tests write; real runs show that the
//! runtime's records are understood.

mod causes;
mod flaws;
mod made_up;
mod messages;
mod real;
mod sampled;
mod scale;
mod threads;
mod throttled;
mod windows;
