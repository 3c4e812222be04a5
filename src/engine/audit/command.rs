//! Running the user's own command lines.

use std::process::{ExitStatus, Stdio};

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;

const KEPT_BYTES: u64 = 64 << 10;

pub(super) struct Output {
    pub status: ExitStatus,
    pub printed: String,
    pub complaint: String,
}

impl Output {
    /// The line that is likeliest to say what went wrong.
    pub fn first_line(&self) -> &str {
        let mut lines = self.complaint.lines().chain(self.printed.lines()).map(str::trim);
        lines.find(|line| !line.is_empty()).unwrap_or_default()
    }
}

/// A value is passed in the environment, where it stays text.
pub(super) async fn run(line: &str, variables: &[(&str, &str)]) -> std::io::Result<Output> {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    command.arg("/C").raw_arg(line);
    #[cfg(not(windows))]
    command.args(["-c", line]);
    command.envs(variables.iter().copied());
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn()?;
    let (printed, complaint) =
        tokio::try_join!(start_of(child.stdout.take()), start_of(child.stderr.take()))?;
    Ok(Output { status: child.wait().await?, printed, complaint })
}

async fn start_of(pipe: Option<impl AsyncRead + Unpin>) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        (&mut pipe).take(KEPT_BYTES).read_to_end(&mut bytes).await?;
        // A closed pipe would fail the command.
        tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
