//! Starting the user's programs: tunnels, and the commands of an audit.

use std::env;
use std::ffi::{OsStr, OsString};
use std::process::Command;

/// What macOS gives a program that is started from Finder, in place of the shell's `PATH`.
const FINDER_PATH: &str = "/usr/bin:/bin:/usr/sbin:/sbin";
const HOMEBREW_PATH: &str = "/opt/homebrew/bin:/usr/local/bin";

/// The folders in which programs are looked for.
pub fn search_path() -> Option<OsString> {
    let path = env::var_os("PATH")?;
    let is_from_finder = cfg!(target_os = "macos") && path == FINDER_PATH;
    Some(if is_from_finder { format!("{HOMEBREW_PATH}:{FINDER_PATH}").into() } else { path })
}

/// A command that opens no console window, and whose own children are found as it was.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.envs(search_path().map(|path| ("PATH", path)));
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

/// Windows ends the processes in this, and all that they have started, once it is dropped or we
/// are killed.
#[cfg(windows)]
pub struct Job(win32job::Job);

#[cfg(windows)]
impl Job {
    pub fn new() -> std::io::Result<Self> {
        let mut limits = win32job::ExtendedLimitInfo::new();
        Ok(Self(win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?))
    }

    pub fn add(&self, process: std::os::windows::io::RawHandle) {
        // A process that has already ended is refused.
        if let Err(cause) = self.0.assign_process(process as isize) {
            tracing::debug!(%cause, "a program was not put in its job");
        }
    }
}
