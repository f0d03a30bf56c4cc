//! The supervisor process: starts a program, watches it, and ends everything that it started.

use std::ffi::{CString, OsString, c_int};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit};

use super::meter::Meter;
use super::system::{self, Spawner, Tree};
use super::wire::{self, Launch, Order, Reply};
use super::{End, MAX_SANDBOXED_PROCESSES, scratch};
use crate::units::MIB;

/// The first argument that makes this executable a supervisor. The scratch root follows, and then
/// [`SANDBOXED`] or nothing.
pub const ROLE: &str = "--internal-supervisor";
pub const SANDBOXED: &str = "sandboxed";

const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// A descendant that became another user cannot be killed, and is given up after this long.
const KILL_PATIENCE: Duration = Duration::from_secs(10);
/// With this much stack past the memory limit, endless recursion meets the memory limit first.
const STACK_SLACK_BYTES: u64 = 8 * MIB;

/// Serves as a supervisor if the arguments ask for it, and says whether they did.
pub fn supervise_if_asked() -> bool {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).take(3).collect();
    let [role, scratch_root, mode @ ..] = arguments.as_slice() else { return false };
    if role != ROLE {
        return false;
    }
    // An error means that the launcher has gone, or will learn of it from the closed socket.
    _ = Supervisor::new(!mode.is_empty()).and_then(|mut supervisor| supervisor.serve());
    scratch::remove(Path::new(scratch_root));
    true
}

struct Supervisor {
    socket: UnixStream,
    spawner: Spawner,
    environment: Vec<CString>,
    max_processes: usize,
    max_stack_bytes: u64,
    /// The signal mask to sleep with: only then may the end of a child interrupt.
    sleep_mask: libc::sigset_t,
}

extern "C" fn on_child_end(_: c_int) {}

impl Supervisor {
    fn new(sandboxed: bool) -> io::Result<Self> {
        // A session of its own keeps it, and its programs, away from the terminal and from signals
        // to the harness's process group.
        rustix::process::setsid()?;
        rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        // SAFETY: the sets are plain data that `sigfillset` initialises, and the handler does
        // nothing. The launcher made descriptor 0 a socket, which nothing else here uses.
        let (sleep_mask, socket) = unsafe {
            let mut mask: libc::sigset_t = std::mem::zeroed();
            libc::sigfillset(&mut mask);
            libc::sigprocmask(libc::SIG_SETMASK, &mask, std::ptr::null_mut());
            libc::sigdelset(&mut mask, libc::SIGCHLD);
            // Programs inherit ignored signals; all are blocked here, so none needs ignoring.
            for signal in 1..32 {
                libc::signal(signal, libc::SIG_DFL);
            }
            libc::signal(libc::SIGCHLD, on_child_end as *const () as libc::sighandler_t);
            (mask, UnixStream::from_raw_fd(0))
        };
        let entry = |(name, value): (OsString, OsString)| {
            CString::new([name.into_vec(), value.into_vec()].join(&b'=')).ok()
        };
        // Threads get a stack of the limit's size too, which fails if the machine has no such room.
        // SAFETY: `sysconf` only reads a setting.
        let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as u64;
        let half_of_memory = pages.saturating_mul(rustix::param::page_size() as u64) / 2;
        let hard_limit = rustix::process::getrlimit(Resource::Stack).maximum;
        Ok(Self {
            socket,
            environment: std::env::vars_os().filter_map(entry).collect(),
            max_processes: if sandboxed { MAX_SANDBOXED_PROCESSES } else { usize::MAX },
            max_stack_bytes: hard_limit.unwrap_or(u64::MAX).min(half_of_memory),
            sleep_mask,
            spawner: Spawner::new(sandboxed)?,
        })
    }

    fn serve(&mut self) -> io::Result<()> {
        system::shed_memory();
        loop {
            if let (Order::Start(launch), files) = wire::receive(&self.socket)? {
                let reply = self.run(&launch, files)?;
                wire::send(&self.socket, &reply, &[])?;
                // Taking samples brings in more code than starting a program does.
                if matches!(reply, Reply::Ended(_, usage) if usage.wall >= SAMPLE_INTERVAL) {
                    system::shed_memory();
                }
            }
        }
    }

    fn run(&mut self, launch: &Launch, files: Vec<OwnedFd>) -> io::Result<Reply> {
        let name = |entry: &'_ CString| entry.as_bytes().iter().position(|&byte| byte == b'=');
        let is_replaced = |entry: &CString| {
            let prefix = |new: &CString| {
                entry.as_bytes().starts_with(&new.as_bytes()[..=name(new).unwrap_or(0)])
            };
            launch.env.iter().any(prefix)
        };
        let inherited = self.environment.iter().filter(|entry| !is_replaced(entry));
        let environment: Vec<&CString> = inherited.chain(&launch.env).collect();
        let stack_bytes =
            (launch.limits.memory_bytes + STACK_SLACK_BYTES).min(self.max_stack_bytes);

        let mut meter = Meter::start(launch.limits, self.max_processes);
        let leader = match self.spawner.spawn(launch, &environment, &files, stack_bytes) {
            Ok(leader) => leader,
            Err(fault) => return Ok(Reply::Failed(fault.raw_os_error().unwrap_or(libc::EINVAL))),
        };
        drop(files);
        let mut tree = Tree::new(leader);
        let end = self.watch(leader, &mut tree, &mut meter);
        meter.stop_clock();
        let patience = Instant::now() + KILL_PATIENCE;
        tree.kill_strays();
        while reap(leader, &mut meter).any_left && Instant::now() < patience {
            tree.kill();
            std::thread::sleep(Duration::from_micros(200));
        }
        Ok(Reply::Ended(end?, meter.usage()))
    }

    /// Returns when the first process ends, a limit is passed, or the launcher says so or is gone.
    fn watch(&self, leader: i32, tree: &mut Tree, meter: &mut Meter) -> io::Result<End> {
        let mut next_sample = Instant::now() + SAMPLE_INTERVAL;
        loop {
            let has_order = self.sleep(next_sample.saturating_duration_since(Instant::now()));
            if let Some(end) = reap(leader, meter).leader_end {
                return Ok(end);
            }
            if has_order {
                match wire::receive(&self.socket)?.0 {
                    Order::Stop(stop) => return Ok(End::Stopped(stop)),
                    Order::Allow(more) => meter.limits.wall += more,
                    Order::Probe => {
                        wire::send(&self.socket, &Reply::Asleep(!tree.sample().runnable), &[])?;
                    }
                    Order::Start(_) => return Err(io::ErrorKind::InvalidInput.into()),
                }
            }
            let now = Instant::now();
            if now >= next_sample {
                if let Some(stop) = meter.add_sample(&tree.sample()) {
                    return Ok(End::Stopped(stop));
                }
                // Sampling a large tree is slow; it may take a tenth of the time, within reason.
                let pause = (now.elapsed() * 10).clamp(SAMPLE_INTERVAL, SAMPLE_INTERVAL * 5);
                next_sample = Instant::now() + pause;
            }
        }
    }

    /// Sleeps until an order comes, a child ends or the time is up. Says whether an order came.
    fn sleep(&self, time: Duration) -> bool {
        let timeout =
            libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos() as _ };
        let socket = self.socket.as_raw_fd();
        let none = std::ptr::null_mut();
        // SAFETY: all zeros is an empty set, the socket's descriptor is 0 and so fits in it, and
        // every pointer is null or to a live local.
        unsafe {
            let mut readable: libc::fd_set = std::mem::zeroed();
            libc::FD_SET(socket, &mut readable);
            libc::pselect(socket + 1, &mut readable, none, none, &timeout, &self.sleep_mask) > 0
        }
    }
}

struct Reaped {
    leader_end: Option<End>,
    any_left: bool,
}

/// Collects the children that have ended, adopted ones included, without waiting.
fn reap(leader: i32, meter: &mut Meter) -> Reaped {
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let mut leader_end = None;
    // A program that forks and exits without end must not keep the supervisor from its samples.
    for _ in 0..256 {
        let mut status = 0;
        // SAFETY: `rusage` is plain data, and both pointers are to live locals.
        let (pid, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(-1, &mut status, system::WAIT_FLAGS, &mut usage), usage)
        };
        if pid <= 0 {
            return Reaped { leader_end, any_left: pid == 0 };
        }
        let peak_bytes = usage.ru_maxrss as u64 * system::MAXRSS_UNIT_BYTES;
        meter.add_reaped(time(usage.ru_utime) + time(usage.ru_stime), peak_bytes);
        if pid == leader && libc::WIFEXITED(status) {
            leader_end = Some(End::Exited(libc::WEXITSTATUS(status)));
        } else if pid == leader && libc::WIFSIGNALED(status) {
            leader_end = Some(End::Signalled(libc::WTERMSIG(status)));
        }
    }
    Reaped { leader_end, any_left: true }
}

/// Kills a process, and the process group that it may lead.
pub fn kill_with_group(pid: i32) {
    // 1 would turn into "every process".
    if pid > 1 {
        // SAFETY: `kill` touches no memory.
        unsafe {
            libc::kill(-pid, libc::SIGKILL);
            libc::kill(pid, libc::SIGKILL);
        }
    }
}
