//! How far each thread's computation in one call path is from the average.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Any,
    Above,
    /// The excess of a thread that was the only one to come.
    OnlyVisitor,
    Below,
    /// The shortfall of a thread that never came.
    NoVisit,
    /// The same, where just one other did.
    BesideOnlyVisitor,
}

impl Part {
    pub fn needs_visits(self) -> bool {
        !matches!(self, Self::Any | Self::Above | Self::Below)
    }

    /// Sets the values of `participants` in a row of zeros.
    pub fn fill(self, participants: &[usize], work: &[f64], visits: &[f64], row: &mut [f64]) {
        let sum: f64 = participants.iter().map(|&at| work[at]).sum();
        let average = sum / participants.len() as f64;
        let has_visited = |at: usize| self.needs_visits() && visits[at] > 0.0;
        let is_single = participants.iter().filter(|&&at| has_visited(at)).count() == 1;
        for &at in participants {
            let excess = work[at] - average;
            row[at] = match self {
                Self::Any => excess.abs(),
                Self::Above => excess.max(0.0),
                Self::OnlyVisitor if is_single && has_visited(at) => excess.max(0.0),
                Self::Below => (-excess).max(0.0),
                Self::NoVisit if !has_visited(at) => (-excess).max(0.0),
                Self::BesideOnlyVisitor if is_single && !has_visited(at) => (-excess).max(0.0),
                _ => 0.0,
            };
        }
    }
}
