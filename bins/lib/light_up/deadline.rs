//! The moment at which a search has to give up.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    /// The moment when `time_limit` will have passed. Without a limit, it never comes.
    pub fn after(time_limit: Option<Duration>) -> Self {
        Self(time_limit.and_then(|limit| Instant::now().checked_add(limit)))
    }

    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
