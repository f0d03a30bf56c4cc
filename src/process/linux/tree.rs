//! The supervisor's descendants, as `/proc` shows them. The fields are those of proc_pid_stat(5).

use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use crate::process::meter::Sample;
use crate::process::supervisor::kill_with_group;
use crate::units::{KIB, MIB};

/// Processes beside the largest that hold no more than this, such as a shell, are not counted.
const WRAPPER_BYTES: u64 = 4 * MIB;

pub struct Tree {
    leader: i32,
}

struct Process {
    pid: i32,
    parent: i32,
    runnable: bool,
    cpu_ticks: u64,
    threads: u64,
    resident_bytes: u64,
}

fn read(path: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(1024);
    // `take` spares the calls that would ask a file of `/proc` for its size.
    File::open(path).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The entries of a folder that are numbers.
fn ids(folder: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn stat(folder: &str, pid: i32) -> Option<Process> {
    let text = read(&format!("{folder}/stat"))?;
    // The second field is the program's name, in brackets, and may hold anything.
    let fields: Vec<&str> = text.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Process {
        pid,
        parent: field(4)? as i32,
        runnable: fields[0] == "R",
        cpu_ticks: (14..=17).map(field).sum::<Option<u64>>()?,
        threads: field(20)?,
        resident_bytes: field(24)? * rustix::param::page_size() as u64,
    })
}

fn children(pid: i32, thread: i32) -> Option<Vec<i32>> {
    let listed = read(&format!("/proc/{pid}/task/{thread}/children"))?;
    Some(listed.split_whitespace().filter_map(|child| child.parse().ok()).collect())
}

/// Visits each descendant before its children, so that one that is being waited for is never
/// counted twice.
fn for_each_descendant(mut visit: impl FnMut(Process)) {
    let own = std::process::id() as i32;
    let listed = children(own, own);
    // A kernel built without the lists of children costs a look at every process.
    let everyone: Vec<Process> = match listed {
        Some(_) => Vec::new(),
        None => ids("/proc").filter_map(|pid| stat(&format!("/proc/{pid}"), pid)).collect(),
    };
    let scanned =
        |pid| everyone.iter().filter(move |child| child.parent == pid).map(|child| child.pid);
    let mut pending: Vec<i32> = listed.into_iter().flatten().chain(scanned(own)).collect();
    while let Some(pid) = pending.pop() {
        let Some(mut process) = stat(&format!("/proc/{pid}"), pid) else { continue };
        pending.extend(scanned(pid));
        if process.threads == 1 {
            pending.extend(children(pid, pid).unwrap_or_default());
        } else {
            for thread in ids(&format!("/proc/{pid}/task")) {
                pending.extend(children(pid, thread).unwrap_or_default());
                // A first thread that has exited shows no memory, but the others do.
                if (!process.runnable || process.resident_bytes == 0)
                    && let Some(thread) = stat(&format!("/proc/{pid}/task/{thread}"), thread)
                {
                    process.runnable |= thread.runnable;
                    process.resident_bytes = process.resident_bytes.max(thread.resident_bytes);
                }
            }
        }
        visit(process);
    }
}

/// Resident memory, with each shared page divided among those who share it.
fn proportional_bytes(pid: i32) -> Option<u64> {
    let rollup = read(&format!("/proc/{pid}/smaps_rollup"))?;
    let kib = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(kib.trim_end_matches("kB").trim().parse::<u64>().ok()? * KIB)
}

impl Tree {
    pub fn new(leader: i32) -> Self {
        Self { leader }
    }

    pub fn sample(&mut self) -> Sample {
        let mut all = Vec::new();
        for_each_descendant(|process| all.push(process));
        let resident = all.iter().map(|process| process.resident_bytes);
        let largest_bytes = resident.clone().max().unwrap_or(0);
        let share =
            |process: &Process| proportional_bytes(process.pid).unwrap_or(process.resident_bytes);
        let is_alone = resident.sum::<u64>() - largest_bytes <= WRAPPER_BYTES;
        let ticks: u64 = all.iter().map(|process| process.cpu_ticks).sum();
        Sample {
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            largest_bytes,
            total_bytes: if is_alone { largest_bytes } else { all.iter().map(share).sum() },
            runnable: all.iter().any(|process| process.runnable),
            processes: all.len(),
        }
    }

    /// Kills the descendants that the supervisor cannot wait for. Here it adopts them all.
    pub fn kill_strays(&mut self) {}

    /// Kills every descendant that can be found now. One that is forking may take another round.
    pub fn kill(&mut self) {
        kill_with_group(std::mem::take(&mut self.leader));
        for_each_descendant(|process| kill_with_group(process.pid));
    }
}
