//! One run of a tunnel program. It ends when this is dropped, with all that it has started.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::path::Path;
use std::process::{Child, ExitStatus, Stdio};

use crossbeam_channel::{Receiver, Sender};
use tempfile::TempPath;

use crate::net::child;

/// In an argument, the path of a YAML or JSON file with no settings.
const EMPTY_CONFIG: &str = "{empty_config}";

/// A longer line is taken in pieces.
const MAX_LINE_BYTES: u64 = 4 << 10;

pub struct Process {
    child: Child,
    /// Standard output and error together, without colours or control characters.
    pub lines: Receiver<String>,
    group: group::Group,
    /// Deleted once the program has ended.
    _config: Option<TempPath>,
}

impl Process {
    pub fn start(program: &Path, arguments: &[String]) -> io::Result<Self> {
        let (output, writer) = io::pipe()?;
        let wants_config = arguments.iter().any(|word| word.contains(EMPTY_CONFIG));
        let config = wants_config.then(empty_config).transpose()?;
        let path = config.as_ref().map(|path| path.to_string_lossy()).unwrap_or_default();
        let arguments = arguments.iter().map(|word| word.replace(EMPTY_CONFIG, &path));
        let mut command = child::command(program);
        // ssh ends its session when its input does, so that stays open.
        command.args(arguments).stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        let (group, child) = group::Group::spawn(&mut command)?;
        let (sender, lines) = crossbeam_channel::bounded(256);
        std::thread::spawn(move || pass_lines(output, &sender));
        Ok(Self { child, lines, group, _config: config })
    }

    pub fn exit_status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.ask_to_stop(&mut self.child);
        log_failure(self.child.kill());
        log_failure(self.child.wait());
    }
}

/// It holds an empty map, as cloudflared logs an error for a file of no bytes.
fn empty_config() -> io::Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix("hookloupe-").suffix(".yml").tempfile()?;
    file.write_all(b"{}\n")?;
    Ok(file.into_temp_path())
}

/// Stopping a program fails when it has ended already.
fn log_failure<T>(result: Result<T, impl std::fmt::Display>) {
    if let Err(cause) = result {
        tracing::debug!(%cause, "a step in stopping the tunnel failed");
    }
}

fn pass_lines(output: PipeReader, lines: &Sender<String>) {
    let (mut output, mut line) = (BufReader::new(output), Vec::new());
    while let Ok(1..) = output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
        let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&line)).to_string();
        // Reading goes on with nobody listening, so that a program that is stopping never blocks.
        _ = lines.send(text.trim_end().replace(char::is_control, " "));
        line.clear();
    }
}

#[cfg(unix)]
mod group {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::time::{Duration, Instant};

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    /// How long a program may take to withdraw its tunnel.
    const GRACE: Duration = Duration::from_secs(2);

    /// Waits for the end of a pipe that only we hold, so the tunnel ends even if we are killed.
    const GUARD: &str = "trap '' TERM; read -r _; kill -TERM 0; sleep 2; kill -KILL 0";

    /// A process group, led by the guard.
    pub struct Group(Child);

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            let mut guard = Command::new("/bin/sh");
            guard.args(["-c", GUARD]).env("PATH", "/bin:/usr/bin").process_group(0);
            guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let group = Self(guard.spawn()?);
            let child = command.process_group(group.id().as_raw()).spawn()?;
            Ok((group, child))
        }

        pub fn ask_to_stop(&mut self, child: &mut Child) {
            super::log_failure(killpg(self.id(), Signal::SIGTERM));
            let asked = Instant::now();
            while matches!(child.try_wait(), Ok(None)) && asked.elapsed() < GRACE {
                std::thread::sleep(Duration::from_millis(10));
            }
        }

        fn id(&self) -> Pid {
            Pid::from_raw(self.0.id().cast_signed())
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            // The guard is not yet reaped, so the group's id cannot be another's.
            super::log_failure(killpg(self.id(), Signal::SIGKILL));
            super::log_failure(self.0.wait());
        }
    }
}

#[cfg(windows)]
mod group {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command};

    use crate::net::child::Job;

    /// It holds the children too: a package manager's shim starts the real program as one.
    pub struct Group(Option<Job>);

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            let (job, child) = (Job::new()?, command.spawn()?);
            job.add(child.as_raw_handle());
            Ok((Self(Some(job)), child))
        }

        /// Windows has no gentle way to stop a program on another console.
        pub fn ask_to_stop(&mut self, _: &mut Child) {
            drop(self.0.take());
        }
    }
}
