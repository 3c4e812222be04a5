//! Running the user's own command lines.

use std::io;
use std::process::{ExitStatus, Stdio};

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;

use crate::net::child;
use crate::t;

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
pub(super) async fn run(line: &str, variables: &[(&str, &str)]) -> io::Result<Output> {
    if cfg!(windows)
        && let Some((name, _)) =
            variables.iter().find(|(name, value)| steers_cmd(line, name, value))
    {
        return Err(io::Error::other(t!("command-value-not-text", name = *name)));
    }
    let mut command = Command::from(child::command(if cfg!(windows) { "cmd" } else { "sh" }));
    // With /S, cmd takes off exactly these two quotes. /D skips AutoRun, which may print.
    #[cfg(windows)]
    command.raw_arg(format!("/D /V:OFF /S /C \"{line}\""));
    #[cfg(not(windows))]
    command.args(["-c", line]);
    command.envs(variables.iter().copied());
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    #[cfg(windows)]
    let job = child::Job::new()?;
    let mut child = command.spawn()?;
    #[cfg(windows)]
    if let Some(process) = child.raw_handle() {
        job.add(process);
    }
    let (printed, complaint) =
        tokio::try_join!(start_of(child.stdout.take()), start_of(child.stderr.take()))?;
    Ok(Output { status: child.wait().await?, printed, complaint })
}

/// cmd fills in `%NAME%` before it parses the line, so no quoting keeps such a value text.
fn steers_cmd(line: &str, name: &str, value: &str) -> bool {
    line.to_ascii_uppercase().contains(&format!("%{name}"))
        && value.contains(|letter: char| letter.is_control() || "\"&|<>^%()".contains(letter))
}

async fn start_of(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        (&mut pipe).take(KEPT_BYTES).read_to_end(&mut bytes).await?;
        // A closed pipe would fail the command.
        tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await?;
    }
    Ok(readable(&bytes))
}

/// Windows programs often print in a local code page. As U+FFFD, two such states would look alike.
fn readable(bytes: &[u8]) -> String {
    let chunks = bytes.utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_in_another_code_page_stays_distinct() {
        assert_eq!(readable(b"paid \xe4\xe0"), r"paid \xe4\xe0");
        assert_eq!(readable("оплачен".as_bytes()), "оплачен");
    }

    #[tokio::test]
    async fn a_value_never_becomes_a_command() {
        let line = if cfg!(windows) { "echo %order%" } else { "echo $ORDER" };
        let printed = async |value| run(line, &[("ORDER", value)]).await.map(|ran| ran.printed);
        assert_eq!(printed("A-7 b").await.unwrap().trim(), "A-7 b");
        match printed("7 & echo ran").await {
            Ok(printed) => assert_eq!(printed.trim(), "7 & echo ran"),
            Err(refusal) => assert!(refusal.to_string().contains("ORDER"), "{refusal}"),
        }
    }

    #[tokio::test]
    async fn a_quoted_program_takes_quoted_arguments() {
        let folder = tempfile::Builder::new().prefix("мой магазин ").tempdir().unwrap();
        let script = folder.path().join("count.cmd");
        let (shell, text) = if cfg!(windows) { ("", "@echo %~1\r\n") } else { ("sh ", "echo $1") };
        std::fs::write(&script, text).unwrap();
        let ran = run(&format!(r#"{shell}"{}" "4 2""#, script.display()), &[]).await.unwrap();
        assert_eq!(ran.printed.trim(), "4 2", "{}", ran.complaint);
    }
}
