//! Starts the window from Explorer, with no console. `hookloupe.exe` itself has to be a console
//! program, or shells would neither wait for its commands nor show what they print.
#![windows_subsystem = "windows"]

use std::env;
use std::process::{Command, ExitCode, Stdio};

fn main() -> ExitCode {
    let Err(cause) = run() else { return ExitCode::SUCCESS };
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Hookloupe")
        .set_description(cause)
        .show();
    ExitCode::FAILURE
}

fn run() -> Result<(), String> {
    let own = env::current_exe().map_err(|cause| cause.to_string())?;
    let mut command = Command::new(own.with_file_name("hookloupe.exe"));
    command.args(env::args_os().skip(1)).stdout(Stdio::null());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let ended = command.output().map_err(|cause| {
        format!("hookloupe.exe cannot be started. Unpack the whole zip first.\n\n{cause}")
    })?;
    if ended.status.success() {
        return Ok(());
    }
    let printed = String::from_utf8_lossy(&ended.stderr);
    Err(format!("Hookloupe has stopped ({}).\n\n{:.2000}", ended.status, printed.trim()))
}
