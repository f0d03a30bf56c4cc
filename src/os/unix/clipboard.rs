//! The clipboard, which is reached through whichever program the desktop provides for it.

use std::env;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

/// A program that copies its standard input to the clipboard.
struct ClipboardProgram {
    name: &'static str,
    args: &'static [&'static str],
    /// The environment variable that is set only where this program has a clipboard to talk to.
    needs_variable: Option<&'static str>,
}

const PROGRAMS: [ClipboardProgram; 5] = [
    ClipboardProgram { name: "pbcopy", args: &[], needs_variable: None },
    ClipboardProgram { name: "wl-copy", args: &[], needs_variable: Some("WAYLAND_DISPLAY") },
    ClipboardProgram {
        name: "xclip",
        args: &["-selection", "clipboard"],
        needs_variable: Some("DISPLAY"),
    },
    ClipboardProgram {
        name: "xsel",
        args: &["--clipboard", "--input"],
        needs_variable: Some("DISPLAY"),
    },
    ClipboardProgram { name: "clip.exe", args: &[], needs_variable: None },
];

/// Copies the content of a file to the clipboard, and says whether that worked.
pub fn copy_to_clipboard(path: &Path) -> bool {
    PROGRAMS.iter().any(|program| program.has_clipboard() && program.copy(path))
}

impl ClipboardProgram {
    fn has_clipboard(&self) -> bool {
        self.needs_variable.is_none_or(|variable| env::var_os(variable).is_some())
    }

    fn copy(&self, path: &Path) -> bool {
        let Ok(content) = File::open(path) else { return false };
        // Some of these programs stay behind to serve the clipboard, and must not hold our own
        // output open while they do.
        let status = Command::new(self.name)
            .args(self.args)
            .stdin(content)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        status.is_ok_and(|status| status.success())
    }
}
