//! Runs a tester, and runs the solution whenever the tester starts it.
//!
//! Each has a launcher of its own, so each is measured and limited alone. The system's `StandIn` is
//! what connects them.

use std::fs::File;
use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{panic, thread};

use anyhow::Result;

use super::command::{Cancel, Command};
use super::finished::{End, Finished, Stop};
use super::launcher::Launcher;
use super::messages::Stdin;
use super::system::{self, Interest, OutputPipe, StandIn, StandInListener};

/// After a solution has failed, the tester gets this long to reject what it had been sent before.
const TIME_TO_REJECT: Duration = Duration::from_millis(100);
/// The tester's own limits end every wait, so any long time will do for one.
const LONG_WAIT: Duration = Duration::from_secs(3600);

/// A tester, before it is started.
pub struct Tester<'a> {
    pub launcher: &'a mut Launcher,
    /// The command line of the solution is added to this.
    pub command: Command,
    pub stdin: &'a File,
    /// Whether a tester that has ended like this, with this standard output, has rejected the solution.
    pub has_rejected: &'a (dyn Fn(&Finished, &[u8]) -> bool + Sync),
}

/// What came of running a tester.
pub struct TestedRun {
    pub tester: Finished,
    pub tester_stdout: Vec<u8>,
    /// There is one of these for each time that the tester started the solution.
    pub solutions: Vec<TestedSolution>,
}

pub struct TestedSolution {
    pub finished: Finished,
    /// Whether it failed only after the tester had given up on it, which may well be the cause.
    pub was_abandoned: bool,
}

/// Runs `tester` to its end. The launchers' folders must be ready.
pub fn run_tested(
    tester: Tester,
    (launcher, solution): (&mut Launcher, &Command),
    cancel: &Cancel,
) -> Result<TestedRun> {
    let Tester { launcher: tester_launcher, mut command, stdin, has_rejected } = tester;
    let listener = StandInListener::new(tester_launcher.empty_folder("stand-in")?)?;
    command.argv.extend(listener.command_line()?);
    // The tester's thread holds one end of this pipe, so the other is ready once the tester has ended.
    let (tester_end, while_tester_runs) = system::output_pipe()?;
    let is_over = AtomicBool::new(false);
    let cancel = &|| cancel() || is_over.load(Relaxed);

    thread::scope(|scope| {
        let tester_thread = scope.spawn(|| -> Result<_> {
            let _held = while_tester_runs;
            let mut stdout = Vec::new();
            let finished =
                tester_launcher.run_in_place(&command, Some(stdin), &mut stdout, cancel)?;
            is_over.store(has_rejected(&finished, &stdout), Relaxed);
            Ok((finished, stdout))
        });
        let solutions = serve_stand_ins(listener, &tester_end, (launcher, solution), cancel);
        is_over.store(true, Relaxed);
        let (tester, tester_stdout) =
            tester_thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
        Ok(TestedRun { tester, tester_stdout, solutions: solutions? })
    })
}

/// Runs the solution for each stand-in, one at a time, until the tester has ended.
fn serve_stand_ins(
    mut listener: StandInListener,
    tester_end: &OutputPipe,
    (launcher, solution): (&mut Launcher, &Command),
    cancel: &Cancel,
) -> Result<Vec<TestedSolution>> {
    let mut runs = Vec::new();
    loop {
        let [has_stand_in, has_ended] =
            system::wait([listener.interest(), Interest::readable(tester_end)], LONG_WAIT)?;
        if has_stand_in && let Some(stand_in) = listener.accept()? {
            runs.push(run_for(stand_in, launcher, solution, cancel)?);
        } else if has_ended {
            return Ok(runs);
        }
    }
}

fn run_for(
    stand_in: StandIn,
    launcher: &mut Launcher,
    solution: &Command,
    cancel: &Cancel,
) -> Result<TestedSolution> {
    let mut command = solution.clone();
    command.argv.extend_from_slice(&stand_in.args);
    let running = launcher.start(&command, Stdin::File(&stand_in.stdin), Some(&stand_in.stdout))?;
    let finished = running.run_to_end(&mut io::sink(), cancel)?;
    let was_abandoned = match finished.end {
        End::Exited(0) => false,
        End::Stopped(Stop::Cancelled) => true,
        _ => stand_in.is_abandoned_within(TIME_TO_REJECT)?,
    };
    stand_in.release(finished.end);
    Ok(TestedSolution { finished, was_abandoned })
}
