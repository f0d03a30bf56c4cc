//! Waits on several pipes and sockets at once.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

/// A pipe or socket, and what to wait for on it.
#[derive(Clone, Copy)]
pub struct Interest<'a> {
    file: Option<BorrowedFd<'a>>,
    events: PollFlags,
}

impl<'a> Interest<'a> {
    /// An interest that is never ready. It holds a place, so that the others keep their positions.
    pub const NONE: Self = Self { file: None, events: PollFlags::empty() };

    /// An interest that is ready when a read would not block.
    pub fn readable(file: &'a impl AsFd) -> Self {
        Self { file: Some(file.as_fd()), events: PollFlags::IN }
    }

    /// An interest that is ready when there is room to write.
    pub fn writable(file: &'a impl AsFd) -> Self {
        Self { file: Some(file.as_fd()), events: PollFlags::OUT }
    }

    /// An interest that is ready when nobody is left to read what would be written.
    pub fn broken(file: &'a impl AsFd) -> Self {
        // `poll` reports an error or a hang-up without being asked.
        Self { file: Some(file.as_fd()), events: PollFlags::empty() }
    }
}

/// Sleeps until any of `interests` is ready or `timeout` has passed, and says which are ready.
pub fn wait<const N: usize>(interests: [Interest; N], timeout: Duration) -> io::Result<[bool; N]> {
    let mut polled = Vec::with_capacity(N);
    for interest in interests {
        if let Some(file) = interest.file {
            polled.push(PollFd::from_borrowed_fd(file, interest.events));
        }
    }
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;

    // Only the interests that have a file have a result, in the same order.
    let mut results = polled.iter().map(|file| !file.revents().is_empty());
    Ok(interests.map(|interest| interest.file.is_some() && results.next() == Some(true)))
}

/// Sleeps until a read of `file` would not block, however long that takes.
pub fn wait_until_readable(file: &impl AsFd) -> io::Result<()> {
    retry_on_intr(|| poll(&mut [PollFd::new(file, PollFlags::IN)], None))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn each_result_stands_at_the_position_of_its_interest() {
        let (silent, _silent_writer) = io::pipe().unwrap();
        let (reader, mut writer) = io::pipe().unwrap();
        writer.write_all(b"x").unwrap();
        let interests = [
            Interest::NONE,
            Interest::readable(&reader),
            Interest::readable(&silent),
            Interest::NONE,
            Interest::writable(&writer),
        ];
        assert_eq!(wait(interests, Duration::ZERO).unwrap(), [false, true, false, false, true]);
    }
}
