//! A job object: a set of processes that the system counts and kills as one.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::thread;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};

use crate::os::win32::{check, own};

/// The most processes that one listing can return.
const MAX_LISTED_PROCESSES: usize = 1024;
/// A process that is stuck in a driver cannot be killed, and is given up after this long.
const KILL_TIMEOUT: Duration = Duration::from_secs(10);
/// How long killed processes get to die before the next look for survivors.
const KILL_INTERVAL: Duration = Duration::from_micros(500);

pub struct Job(OwnedHandle);

/// What the system has counted for all the processes that are or were in a job.
pub type Accounts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION;

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for many ids.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_LISTED_PROCESSES],
}

impl Job {
    /// An empty job. Its processes die with it, and a crash of one opens no dialog box.
    pub fn new() -> io::Result<Self> {
        // SAFETY: neither pointer is required, and the result is a new handle or null.
        let job = Self(unsafe { own(CreateJobObjectW(null(), null()))? });
        job.set_rules(
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
        )?;
        Ok(job)
    }

    /// Lets the processes that are left live on, as a window of an editor should.
    pub fn release(&self) -> io::Result<()> {
        self.set_rules(0)
    }

    fn set_rules(&self, flags: u32) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        let (start, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: `limits` has the type that this class of information asks for.
        check(unsafe {
            SetInformationJobObject(self.handle(), JobObjectExtendedLimitInformation, start, size)
        })
    }

    pub fn handle(&self) -> HANDLE {
        self.0.as_raw_handle()
    }

    pub fn accounts(&self) -> Accounts {
        let mut accounts = Accounts::default();
        // SAFETY: `accounts` has the type that this class of information asks for.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut accounts) };
        accounts
    }

    /// The ids of the living processes. If there are very many, it lists the first of them.
    pub fn process_ids(&self) -> Vec<u32> {
        let mut list = ProcessList { assigned: 0, listed: 0, ids: [0; MAX_LISTED_PROCESSES] };
        // SAFETY: `list` has the layout that this class of information asks for.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }

    /// Fills in as much of `answer` as the system tells.
    ///
    /// # Safety
    ///
    /// `T` must have the layout that belongs to `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (start, size) = ((&raw mut *answer).cast(), size_of::<T>() as u32);
        // SAFETY: at most `size` bytes are written, and the caller vouches for their meaning.
        unsafe { QueryInformationJobObject(self.handle(), class, start, size, null_mut()) };
    }

    pub fn contains(&self, process: &OwnedHandle) -> bool {
        let mut is_inside = 0;
        // SAFETY: both handles are open, and the pointer is to a live local.
        unsafe { IsProcessInJob(process.as_raw_handle(), self.handle(), &mut is_inside) };
        is_inside != 0
    }

    /// Kills every process, and waits until they are gone.
    pub fn kill_all(&self) {
        let deadline = Instant::now() + KILL_TIMEOUT;
        while self.accounts().ActiveProcesses > 0 && Instant::now() < deadline {
            // SAFETY: the handle is an open job.
            unsafe { TerminateJobObject(self.handle(), 1) };
            thread::sleep(KILL_INTERVAL);
        }
    }
}
