//! The messages between a launcher and its supervisor: a length, a body, and open files beside it.

use std::ffi::CString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{End, Limits, Stop, Usage};

/// The three standard streams, and the sandbox's rules.
const MAX_FILES: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub argv: Vec<CString>,
    /// `NAME=value` entries that add to the supervisor's own environment, or replace part of it.
    pub env: Vec<CString>,
    pub folder: CString,
    pub limits: Limits,
    pub file_bytes: Option<u64>,
}

/// All but `Start` concern the running program, and are ignored when it has already ended.
#[derive(Serialize, Deserialize)]
pub enum Order {
    Start(Launch),
    Stop(Stop),
    /// Raises the wall-clock limit by this much.
    Allow(std::time::Duration),
    /// Asks for a [`Reply::Asleep`].
    Probe,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The program could not be started, with this `errno`.
    Failed(i32),
    Asleep(bool),
    Ended(End, Usage),
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd],
) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = frame.len() as u32 - 4;
    frame[..4].copy_from_slice(&length.to_ne_bytes());
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut beside = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        beside.push(SendAncillaryMessage::ScmRights(files));
    }
    let body = [IoSlice::new(&frame)];
    let sent =
        retry_on_intr(|| rustix::net::sendmsg(socket, &body, &mut beside, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

/// Waits for a message. The files that come with it are closed on `exec`.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    #[cfg(target_os = "linux")]
    let flags = RecvFlags::CMSG_CLOEXEC;
    #[cfg(not(target_os = "linux"))]
    let flags = RecvFlags::empty();

    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut beside = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut beside, flags)
    })?;
    let mut files = Vec::new();
    for message in beside.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            files.extend(rights);
        }
    }
    #[cfg(not(target_os = "linux"))]
    for file in &files {
        rustix::io::fcntl_setfd(file, rustix::io::FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, files))
}
