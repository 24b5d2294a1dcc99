//! Blocks that are not run. Their flags must still be ones that the commands take.

use anyhow::{Context, Result, ensure};
use scorep_tests::manual::Page;
use xtask::{checkout, process};

pub fn check(page: &Page) -> Result<()> {
    for block in page.blocks.iter().filter(|block| block.language == "sh" && block.is_excused) {
        for line in block.code.lines() {
            check_flags(&shell_words::split(line)?)
                .with_context(|| format!("{}:{}", page.path.display(), block.line))?;
        }
    }
    Ok(())
}

fn check_flags(words: &[String]) -> Result<()> {
    let Some((program, arguments)) = words.split_first() else { return Ok(()) };
    if program == "gpu-suite/check" {
        // It judges its arguments first, and then misses the suite around it.
        let output = process::isolated(env!("CARGO_BIN_EXE_gpu-check")).args(arguments).output()?;
        let message = String::from_utf8_lossy(&output.stderr);
        ensure!(!message.contains("usage") && !message.contains("there is no check"), "{message}");
        return Ok(());
    }
    let mut command = match program.as_str() {
        "cargo" => checkout::cargo(),
        ours if scorep_tests::installation().path(ours).exists() => scorep_tests::command(ours),
        _ => return Ok(()),
    };
    // clap refuses what is wrong before it comes to `--help`, and then does no work.
    process::read(command.args(arguments.iter().take_while(|it| *it != "--")).arg("--help"))?;
    Ok(())
}
