//! The exceptions by which Windows ends a program. Their codes are those of `ntstatus.h`.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

const STACK_OVERFLOW: u32 = 0xC000_00FD;

/// The faults of a program's own code, each with its name and its usual cause.
const CRASHES: [(u32, &str); 11] = [
    (0xC000_0005, "an access violation (invalid memory access)"),
    (STACK_OVERFLOW, "a stack overflow"),
    (0xC000_0094, "an integer division by zero"),
    (0xC000_0095, "an integer overflow"),
    (0xC000_008E, "a floating-point division by zero"),
    (0xC000_001D, "an illegal instruction (failed check or undefined behaviour)"),
    (0xC000_0096, "a privileged instruction"),
    (0xC000_0374, "a corrupted heap (invalid memory access)"),
    (0xC000_0409, "an abort (failed assertion, uncaught exception or buffer overrun)"),
    (0xE06D_7363, "an uncaught C++ exception"),
    (0x8000_0003, "a breakpoint (failed check)"),
];

/// The other well-known ends, each as the rest of a sentence.
const OTHER_ENDS: [(u32, &str); 5] = [
    (0xC000_0135, "could not start, since a DLL that it needs is missing; link it with -static"),
    (0xC000_0139, "could not start, since PATH has a wrong version of a DLL; link it with -static"),
    (
        0xC000_007B,
        "could not start, since PATH has a DLL for another processor; link it with -static",
    ),
    (0xC000_0017, "was refused memory by the system"),
    (0xC000_013A, "was ended by Ctrl-C"),
];

/// An exception, by its code. It displays as the rest of a sentence that starts with a program's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exception(pub u32);

impl Exception {
    /// The exception that an exit `code` stands for. Any other code is the program's own choice, such
    /// as the 0xFFFFFFFF of `return -1`.
    #[cfg_attr(not(any(windows, test)), expect(dead_code, reason = "only Windows has such codes"))]
    pub fn of_exit_code(code: u32) -> Option<Self> {
        let is_system_error = code >> 16 == 0xC000;
        (is_system_error || Self(code).is_crash()).then_some(Self(code))
    }

    pub fn is_crash(self) -> bool {
        self.text_in(&CRASHES).is_some()
    }

    pub fn is_stack_overflow(self) -> bool {
        self.0 == STACK_OVERFLOW
    }

    fn text_in(self, table: &[(u32, &'static str)]) -> Option<&'static str> {
        table.iter().find(|(code, _)| *code == self.0).map(|(_, text)| *text)
    }
}

impl Display for Exception {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match (self.text_in(&CRASHES), self.text_in(&OTHER_ENDS)) {
            (Some(crash), _) => write!(formatter, "crashed with {crash}"),
            (None, Some(other)) => formatter.write_str(other),
            (None, None) => write!(formatter, "was ended by exception {:#X}", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_systems_codes_are_exceptions() {
        let cases = [
            (0, None),
            (3, None),
            (u32::MAX, None),
            (0xC000_00FD, Some("crashed with a stack overflow")),
            (0x8000_0003, Some("crashed with a breakpoint (failed check)")),
            (0xC000_013A, Some("was ended by Ctrl-C")),
            (0xC000_0ABC, Some("was ended by exception 0xC0000ABC")),
        ];
        for (code, expected) in cases {
            let text = Exception::of_exit_code(code).map(|exception| exception.to_string());
            assert_eq!(text.as_deref(), expected);
        }
    }
}
