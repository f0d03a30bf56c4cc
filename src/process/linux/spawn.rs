//! Starts a program as `vfork` does, without copying the supervisor's page tables.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use super::{footprint, sandbox};
use crate::process::wire::Launch;

const CHILD_STACK_WORDS: usize = 4096;

pub struct Spawner {
    /// What a child runs on until its `exec`. `u128` gives the alignment that a stack needs.
    stack: Vec<u128>,
}

/// Everything that the child needs, so that it allocates nothing.
struct Plan<'a> {
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    folder: &'a CString,
    /// The standard streams, then any sandbox rules.
    files: &'a [OwnedFd],
    stack_limit: libc::rlimit,
    file_limit: Option<libc::rlimit>,
    /// Set by the child if it cannot become the program.
    errno: c_int,
}

impl Spawner {
    /// Prepares this process to be a supervisor.
    pub fn new(sandboxed: bool) -> io::Result<Self> {
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        rustix::thread::set_name(c"supervisor")?;
        // SAFETY: the supervisor has opened nothing yet, so these descriptors, which the harness
        // itself inherited, have no owner here. Kernels before 5.9 refuse, and have no sandbox.
        unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
        footprint::divide();
        if sandboxed {
            sandbox::confine_supervisor()?;
        }
        Ok(Self { stack: vec![0; CHILD_STACK_WORDS] })
    }

    /// Starts the program as the leader of a new process group, and returns its id.
    pub fn spawn(
        &mut self,
        launch: &Launch,
        environment: &[&CString],
        files: &[OwnedFd],
        stack_bytes: u64,
    ) -> io::Result<i32> {
        let end = [std::ptr::null()];
        let mut plan = Plan {
            argv: launch.argv.iter().map(|word| word.as_ptr()).chain(end).collect(),
            envp: environment.iter().map(|entry| entry.as_ptr()).chain(end).collect(),
            folder: &launch.folder,
            files,
            stack_limit: libc::rlimit {
                rlim_cur: stack_bytes as _,
                rlim_max: rustix::process::getrlimit(rustix::process::Resource::Stack)
                    .maximum
                    .map_or(libc::RLIM_INFINITY, |limit| limit as _),
            },
            file_limit: launch
                .file_bytes
                .map(|bytes| libc::rlimit { rlim_cur: bytes as _, rlim_max: bytes as _ }),
            errno: 0,
        };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let stack_top = self.stack.as_mut_ptr_range().end.cast();
        // SAFETY: `CLONE_VFORK` suspends this, the only thread, until the child has called `exec`
        // or exited. Until then the child has sole use of `plan` and of its own stack.
        let pid = unsafe { libc::clone(become_program, stack_top, flags, (&raw mut plan).cast()) };
        if pid < 0 {
            return Err(io::Error::last_os_error());
        }
        if plan.errno != 0 {
            // SAFETY: a null status pointer is allowed.
            unsafe { libc::waitpid(pid, std::ptr::null_mut(), 0) };
            return Err(io::Error::from_raw_os_error(plan.errno));
        }
        Ok(pid)
    }
}

extern "C" fn become_program(plan: *mut c_void) -> c_int {
    // SAFETY: `plan` is the `Plan` of the suspended parent, whose pointers are null-terminated
    // lists of live C strings. Only system calls are made, so the shared heap is left alone, and
    // the one signal handler that could run does nothing.
    unsafe {
        let plan = &mut *plan.cast::<Plan>();
        let mut no_signals: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut no_signals);
        let mut streams = plan.files.iter().zip(0..3);
        // This fails only where a lower limit is in force already.
        plan.file_limit.inspect(|limit| _ = libc::setrlimit(libc::RLIMIT_FSIZE, limit));
        let ready = libc::setpgid(0, 0) == 0
            && libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) == 0
            && streams.all(|(file, stream)| libc::dup2(file.as_raw_fd(), stream) == stream)
            && libc::chdir(plan.folder.as_ptr()) == 0
            && libc::setrlimit(libc::RLIMIT_STACK, &plan.stack_limit) == 0
            && plan.files.get(3).is_none_or(sandbox::enter)
            && libc::sigprocmask(libc::SIG_SETMASK, &no_signals, std::ptr::null_mut()) == 0;
        if ready {
            libc::execve(plan.argv[0], plan.argv.as_ptr(), plan.envp.as_ptr());
        }
        plan.errno = *libc::__errno_location();
        libc::_exit(127)
    }
}
