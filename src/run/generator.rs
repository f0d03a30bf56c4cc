//! Runs a program that prints an input.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};

use super::case_run::copy_data_files;
use crate::compile::Program;
use crate::process::{Cancel, Launcher, Limits};
use crate::units::GIB;
use crate::{files, text};

const TIME: Duration = Duration::from_secs(60);
const LIMITS: Limits = Limits { cpu: TIME, wall: TIME, memory_bytes: 4 * GIB, output_bytes: GIB };
/// If a generator fails, this many lines of its standard error are shown.
const STDERR_LINES: usize = 8;

/// Runs a generator with `args`. What it prints becomes the file at `input`.
pub fn generate(
    launcher: &mut Launcher,
    generator: &Program,
    args: &[String],
    input: &Path,
    cancel: &Cancel,
) -> Result<()> {
    let command = generator.command(args, LIMITS);
    launcher.clean()?;
    copy_data_files(launcher, generator)?;
    let finished = launcher.run_in_place(&command, None, &mut files::create(input)?, cancel)?;
    if finished.succeeded() {
        return Ok(());
    }
    let args = text::command_line(args);
    let stderr = text::head(&finished.stderr, STDERR_LINES);
    let message = format!("given `{args}`, the generator {}\n{stderr}", finished.end);
    bail!("{}", message.trim_end());
}
