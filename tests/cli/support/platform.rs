//! Every call of the tests that differs by operating system.
//!
//! A test that uses a function with no Windows counterpart is marked `#[cfg(unix)]`.

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::fs::{self, Permissions};
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::path::{Path, PathBuf};
    use std::process::{Child, Command};

    pub use rustix::process::Signal;
    use rustix::process::{Pid, geteuid, kill_process, test_kill_process};
    pub use std::os::unix::fs::symlink;
    #[cfg(target_os = "linux")]
    pub use std::os::unix::net::UnixListener;

    pub const TEMPORARY_FOLDER_VARIABLE: &str = "TMPDIR";

    /// The user and the group called `nobody`.
    const NOBODY: u32 = 65534;

    /// `path` as `judge` will print it. The temporary folder of macOS lies behind a link.
    #[expect(clippy::disallowed_methods, reason = "this is not Windows")]
    pub fn real_path(path: &Path) -> PathBuf {
        path.canonicalize().unwrap()
    }

    /// A path that need not be UTF-8.
    pub fn path_from_bytes(bytes: &[u8]) -> &Path {
        Path::new(OsStr::from_bytes(bytes))
    }

    pub fn set_mode(path: &Path, mode: u32) {
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }

    pub fn make_executable(path: &Path) {
        set_mode(path, 0o755);
    }

    /// `text` from judge, in the words that snapshots have.
    pub fn as_on_linux(text: String) -> String {
        text.replace("(brew install go)", "(apt install golang-go)")
    }

    pub fn is_root() -> bool {
        geteuid().is_root()
    }

    /// Makes `command` obey the modes of files. Root may write anywhere, so it becomes `nobody`.
    pub fn drop_privileges(command: &mut Command) {
        if is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
    }

    pub fn is_running(pid: u32) -> bool {
        let pid = Pid::from_raw(pid.try_into().unwrap()).unwrap();
        test_kill_process(pid).is_ok()
    }

    /// Sends `signal` to `child`, and asserts that the child dies of it.
    pub fn kill_with(child: &mut Child, signal: Signal) {
        kill_process(Pid::from_child(child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
    }
}

#[cfg(windows)]
mod windows {
    use std::path::{Path, PathBuf};
    use std::process::Command;

    use regex::Regex;
    use windows_sys::Win32::Foundation::{CloseHandle, WAIT_TIMEOUT};
    use windows_sys::Win32::System::Threading::{
        CREATE_NO_WINDOW, OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
    };

    pub const TEMPORARY_FOLDER_VARIABLE: &str = "TMP";
    /// The flag that gives a new process a console of its own.
    pub const OWN_HIDDEN_CONSOLE: u32 = CREATE_NO_WINDOW;

    /// `path` as `judge` will print it: with no short names, and without the `\\?\` before it.
    #[expect(clippy::disallowed_methods, reason = "the prefix is taken off")]
    pub fn real_path(path: &Path) -> PathBuf {
        path.canonicalize().unwrap().to_str().unwrap().trim_start_matches(r"\\?\").into()
    }

    /// Does nothing, since Windows goes by a file's extension.
    pub fn make_executable(_path: &Path) {}

    /// `text` from judge, in the words that snapshots have.
    pub fn as_on_linux(mut text: String) -> String {
        let differences = [
            (r"\.exe\b", ""),
            (r"\(see https://go.dev/dl/\)", "(apt install golang-go)"),
            (r": [^:]* \(os error 2\)", ": No such file or directory (os error 2)"),
            (r#"--case "(.*)""#, "--case '$1'"),
            (r"-D (\w+=\w+)", "-D '$1'"),
        ];
        for (pattern, replacement) in differences {
            text = Regex::new(pattern).unwrap().replace_all(&text, replacement).into_owned();
        }
        text
    }

    pub fn is_root() -> bool {
        false
    }

    pub fn is_running(pid: u32) -> bool {
        // SAFETY: the calls take only numbers, and the handle is closed once.
        unsafe {
            let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, pid);
            if process.is_null() {
                return false;
            }
            let is_running = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
            CloseHandle(process);
            is_running
        }
    }

    /// Presses Ctrl-C in the console of the process `pid`, which must be [`OWN_HIDDEN_CONSOLE`]. Only a
    /// process in that console can do so, and the tests must stay out of it.
    pub fn press_ctrl_c(pid: u32) {
        let script = format!(
            "import ctypes\n\
             system = ctypes.windll.kernel32\n\
             system.FreeConsole()\n\
             assert system.AttachConsole({pid}) and system.SetConsoleCtrlHandler(None, True)\n\
             assert system.GenerateConsoleCtrlEvent(0, 0)"
        );
        let output = Command::new("python").args(["-c", &script]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}
