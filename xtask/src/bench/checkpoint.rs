//! What one checkpoint costs, from a second that holds ten of them and nothing else.

use anyhow::Result;

use super::lab::{Lab, Tool, interleave};
use super::report::{Comparison, Figure};

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    let mut programs = lab.build("checkpoint.c")?;
    programs.retain(|program| matches!(program.tool, Tool::Plain | Tool::Ours(_)));
    programs
        .iter_mut()
        .for_each(|it| it.settings.push(("SCOREP_CHECKPOINT_INTERVAL", "100ms".into())));
    let series = interleave(3, &programs, |program| Ok(program.printed_number()? / 10.0))?;
    let title = "the CPU time of a checkpoint of 8,191 call paths, against 0.5% of the shortest default wait";
    Ok(vec![Figure { title, unit: "ms", comparison: Comparison::Difference, target: 94.0, series }])
}
