//! Schedules solutions × cases on the cores, emits events, and collects a report. Prints nothing.

mod assess;
mod capture;
mod entry;
mod explain;
mod history;
mod interact;
mod jury;
mod record;
mod referee;
mod schedule;
mod session;
mod shard;
mod timing;
mod tools;
mod trial;

pub use entry::{Entry, Player, Task, prepare};
pub use history::History;
pub use record::{
    CaseResult, Change, Comparison, Details, Kind, Machine, Measure, Report, Summary,
};
pub use referee::Referee;
pub use schedule::{Options, execute};
pub use session::{Event, Session, Settings, Worker, lock};
pub use shard::{Share, merge};
pub use tools::{Validators, generate};
pub use trial::{Attempt, Trial};
