//! The supervisor process: starts a program, watches it, and ends everything that it started.

use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use rustix::param::page_size;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, setsid};

use super::kernel::{Spawner, Tree, shed_memory};
use super::launch::{Launch, Spawn, environment_entry, merge_environment};
use super::poll::wait_until_readable;
use super::reap::reap;
use super::scratch;
use super::signals::Sleeper;
use super::wire::{self, Received, Request, Setup};
use crate::process::command::MAX_SANDBOXED_PROCESSES;
use crate::process::finished::{End, Stop};
use crate::process::messages::{Order, Reply};
use crate::process::meter::{MIN_SAMPLE_INTERVAL, Meter, SampleClock};
use crate::units::MIB;

/// The only argument of a supervisor. All else comes through the socket that is its standard input.
pub const ROLE_ARGUMENT: &str = "--internal-supervisor";

/// A descendant that became another user cannot be killed, and is given up after this long.
const KILL_TIMEOUT: Duration = Duration::from_secs(10);
/// How long killed processes get to die before the supervisor looks for survivors.
const KILL_INTERVAL: Duration = Duration::from_micros(200);
/// With this much stack past the memory limit, endless recursion meets the memory limit first.
const STACK_SLACK_BYTES: u64 = 8 * MIB;

/// Serves as a supervisor if a launcher has started this process as one, and says whether it did.
/// From anyone else, [`ROLE_ARGUMENT`] is an unknown option.
pub fn supervise_if_asked() -> bool {
    if !env::args_os().skip(1).eq([ROLE_ARGUMENT]) {
        return false;
    }
    // SAFETY: standard input is open, and `ManuallyDrop` leaves it so.
    let socket = ManuallyDrop::new(unsafe { UnixStream::from_raw_fd(libc::STDIN_FILENO) });
    let Ok(Received::<Setup> { message: setup, .. }) = wire::receive(&socket) else { return false };
    // An error means that the launcher has gone, or will learn of it from the closed socket.
    _ = Supervisor::new(&socket, setup.sandboxed).and_then(Supervisor::serve);
    scratch::remove(Path::new(&setup.scratch_root));
    true
}

/// What a supervisor keeps from one program to the next.
struct Supervisor<'a> {
    socket: &'a UnixStream,
    sleeper: Sleeper,
    spawner: Spawner,
    /// The supervisor's own environment, which programs inherit.
    environment: Vec<CString>,
    max_processes: usize,
    max_stack_bytes: u64,
}

/// The program that is being supervised.
struct Program {
    /// The id of its first process, whose end is the end of the program.
    leader: i32,
    tree: Tree,
    meter: Meter,
}

impl<'a> Supervisor<'a> {
    /// Prepares this process to be a supervisor.
    fn new(socket: &'a UnixStream, sandboxed: bool) -> io::Result<Self> {
        // A session of its own keeps the supervisor and its programs away from the terminal, and
        // from signals to the harness's process group.
        setsid()?;
        setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        let sleeper = Sleeper::block_signals();
        let environment =
            env::vars_os().filter_map(|(name, value)| environment_entry(&name, &value).ok());
        Ok(Self {
            socket,
            sleeper,
            environment: environment.collect(),
            max_processes: if sandboxed { MAX_SANDBOXED_PROCESSES } else { usize::MAX },
            max_stack_bytes: max_stack_bytes(),
            spawner: Spawner::new(sandboxed)?,
        })
    }

    /// Runs programs on request until the socket fails or is closed.
    fn serve(mut self) -> io::Result<()> {
        shed_memory();
        loop {
            // Linux would wake a blocked read for nothing when the launcher takes the last reply.
            wait_until_readable(self.socket)?;
            let Received { message, files } = wire::receive(self.socket)?;
            // An order that arrives here was meant for a program that has ended since.
            if let Request::Start(launch) = message {
                let reply = self.run(&launch, files)?;
                wire::send(self.socket, &reply, &[])?;
                // Taking samples touches much more code than starting a program does.
                if matches!(reply, Reply::Ended(_, usage) if usage.wall >= MIN_SAMPLE_INTERVAL) {
                    shed_memory();
                }
            }
        }
    }

    /// Runs one program until nothing is left of it, and returns the last reply about it.
    fn run(&mut self, launch: &Launch, files: Vec<OwnedFd>) -> io::Result<Reply> {
        let mut program = match self.start(launch, files) {
            Ok(program) => program,
            Err(error) => return Ok(Reply::Failed(error.raw_os_error().unwrap_or(libc::EINVAL))),
        };
        // An error has to wait until the program is dead.
        let end = self.watch(&mut program);
        program.meter.stop_clock();
        program.kill_all();
        Ok(Reply::Ended(end?, program.meter.usage()))
    }

    /// Starts a program and its meter, and closes the supervisor's copies of its files.
    fn start(&mut self, launch: &Launch, files: Vec<OwnedFd>) -> io::Result<Program> {
        let wanted_stack_bytes = launch.limits.memory_bytes + STACK_SLACK_BYTES;
        let spawn = Spawn {
            launch,
            environment: &merge_environment(&self.environment, &launch.env),
            files: &files,
            stack_bytes: wanted_stack_bytes.min(self.max_stack_bytes),
        };
        let meter = Meter::start(launch.limits, self.max_processes);
        let leader = self.spawner.spawn(&spawn)?;
        Ok(Program { leader, tree: Tree::new(leader), meter })
    }

    /// Returns when the program's first process ends, a limit is passed, or the launcher orders a
    /// stop. It fails if the launcher has gone.
    fn watch(&self, program: &mut Program) -> io::Result<End> {
        let mut clock = SampleClock::start();
        loop {
            let timeout = clock.time_to_next_sample();
            let has_order = self.sleeper.sleep(self.socket, timeout);
            if let Some(end) = reap(program.leader, &mut program.meter).leader_end {
                return Ok(end);
            }
            if has_order && let Some(stop) = self.obey_order(program)? {
                return Ok(End::Stopped(stop));
            }
            if let Some(stop) = clock.sample_if_due(|| program.take_sample()) {
                return Ok(End::Stopped(stop));
            }
        }
    }

    /// Reads one order and carries it out. For an order to stop, it returns the reason.
    fn obey_order(&self, program: &mut Program) -> io::Result<Option<Stop>> {
        let Request::Order(order) = wire::receive(self.socket)?.message else {
            return Err(io::ErrorKind::InvalidInput.into());
        };
        match order {
            Order::Stop(reason) => return Ok(Some(reason)),
            Order::Probe => {
                let activity = program.tree.activity();
                let cpu = program.meter.usage().cpu;
                wire::send(self.socket, &Reply::Probed { activity, cpu }, &[])?;
            }
        }
        Ok(None)
    }
}

impl Program {
    /// Measures the program, and names the limit that it has passed, if any.
    fn take_sample(&mut self) -> Option<Stop> {
        let sample = self.tree.sample();
        self.meter.add_sample(&sample, Instant::now())
    }

    /// Kills and collects every process that is left. One that is forking may take several rounds.
    fn kill_all(&mut self) {
        let deadline = Instant::now() + KILL_TIMEOUT;
        self.tree.kill_unadopted();
        while reap(self.leader, &mut self.meter).any_left && Instant::now() < deadline {
            self.tree.kill();
            thread::sleep(KILL_INTERVAL);
        }
    }
}

/// The largest stack limit to give a program. Each of its threads gets a stack of that size too,
/// which fails if the machine has no such room, so the limit is at most half of the memory.
pub fn max_stack_bytes() -> u64 {
    // SAFETY: `sysconf` only reads a setting.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as u64;
    let half_of_memory = pages.saturating_mul(page_size() as u64) / 2;
    let hard_limit = getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX);
    hard_limit.min(half_of_memory)
}
