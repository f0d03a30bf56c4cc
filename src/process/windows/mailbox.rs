//! A queue from one thread to another, which can be waited for together with pipes.

use std::collections::VecDeque;
use std::io;
use std::os::windows::io::BorrowedHandle;
use std::sync::Mutex;

use super::wait::{Event, Waitable, wait_until_ready};
use crate::sync::lock;

pub struct Mailbox<T> {
    messages: Mutex<VecDeque<T>>,
    /// It is set for as long as there are messages.
    has_messages: Event,
}

impl<T> Mailbox<T> {
    pub fn new() -> io::Result<Self> {
        Ok(Self { messages: Mutex::default(), has_messages: Event::new()? })
    }

    pub fn send(&self, message: T) {
        let mut messages = lock(&self.messages);
        messages.push_back(message);
        self.has_messages.set();
    }

    /// Waits for the oldest message.
    pub fn receive(&self) -> io::Result<T> {
        loop {
            wait_until_ready(self)?;
            let mut messages = lock(&self.messages);
            if messages.len() == 1 {
                self.has_messages.reset();
            }
            if let Some(message) = messages.pop_front() {
                return Ok(message);
            }
        }
    }
}

impl<T> Waitable for Mailbox<T> {
    fn is_ready(&self) -> bool {
        !lock(&self.messages).is_empty()
    }

    fn signal(&self) -> BorrowedHandle<'_> {
        self.has_messages.as_handle()
    }
}
