//! Makes the cases that a problem has recipes for. It never writes into the problem's folder.
//!
//! | File | Its job |
//! |---|---|
//! | `provide.rs` | The way in. It gives the cases that a command needs their files. |
//! | `case_maker.rs` | Follow one recipe. `judge gen` uses this too. |
//! | `case_list.rs` | Run the program that lists a problem's cases, if there is one. |
//! | `framing.rs` | Put a header and a footer around an input, and mend its line ends. |
//! | `case_store.rs` | The cached files of one problem, by what made them. |
//! | `makers.rs` | The programs that recipes name, and digests of their files. |
//! | `tidy.rs` | Take surplus white space out of an input. |

mod case_list;
mod case_maker;
mod case_store;
mod framing;
mod makers;
mod provide;
mod tidy;

pub use case_list::list_cases_of_targets;
pub use case_maker::{CaseMaker, write_content};
pub use provide::{Provided, omissions_of, provide_cases, provide_for_targets};
