//! How fast requests are taken, beside Debian's `webhook`.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::load::{Load, Measured, Scheme};
use crate::support::{App, Connection, Home, SECRET, eventually, exchange, peak_mib, post};
use crate::{report, shown};

/// A program that listens on a port of our choosing, and is killed when this is dropped.
pub struct Server {
    pub child: Child,
    pub port: u16,
}

impl Server {
    pub fn start(command: impl FnOnce(u16) -> Command) -> std::io::Result<Self> {
        let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let child = command(port).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        eventually("it listens", || Connection::try_open(port));
        Ok(Self { child, port })
    }

    /// With default settings, a line for each request included.
    pub fn hookloupe(home: &Home, options: &str) -> Self {
        Self::start(|port| {
            home.command(&format!("listen --port {port} --secret-env SECRET {options}"))
        })
        .unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Onto an empty history, which must then hold every request as valid.
pub fn onto_empty(load: Load) -> (Measured, u64) {
    let home = Home::default();
    let server = Server::hookloupe(&home, "");
    let measured = load.on(server.port);
    assert_eq!(
        home.ok("list 'is:valid -is:duplicate' --count").trim(),
        measured.answered.to_string()
    );
    (measured, peak_mib(&server.child))
}

pub fn against_the_peer() {
    let home = Home::default();
    let rule = json!({ "type": "payload-hmac-sha256", "secret": SECRET, "parameter": { "source": "header", "name": "X-Hub-Signature-256" } });
    home.file(
        "hooks.json",
        json!([{ "id": "bench", "trigger-rule": { "match": rule } }]).to_string(),
    );
    let peer = Server::start(|port| {
        let mut command = home.program("webhook");
        command.args(["-ip", "127.0.0.1", "-port", &port.to_string(), "-hooks", "hooks.json"]);
        command
    });
    let peer = peer.expect("Debian's webhook package is installed");
    let forged = post("/hooks/bench", &[("X-Hub-Signature-256", "sha256=00")], "{}");
    assert_ne!(exchange(peer.port, &forged.to_bytes()).status(), 200, "the peer verifies");

    let load = Load { scheme: Scheme::GitHub, ..Load::default() };
    let mut ratios = [1, 2, 3].map(|round| {
        let theirs = load.on(peer.port);
        report(format_args!("round {round}: webhook, verifying"), &theirs);
        let (ours, memory) = onto_empty(load);
        report(
            format_args!("round {round}: Hookloupe, verifying and storing"),
            format_args!("{ours}, {memory} MiB"),
        );
        ours.per_second / theirs.per_second
    });
    ratios.sort_by(f64::total_cmp);
    report("ratios, lowest first", format_args!("{ratios:.2?}"));
}

pub fn other_loads() {
    report("100 KiB bodies", onto_empty(Load { body_bytes: 100 << 10, ..Load::default() }).0);
    let lone = Load { connections: 1, lasts: Duration::from_secs(3), ..Load::default() };
    let (direct, _) = onto_empty(lone);
    report("a lone sender", &direct);

    let (home, app) = (Home::default(), App::accepting());
    let forwarded = lone.on(Server::hookloupe(&home, &format!("--forward {}", app.url)).port);
    report("a lone sender, forwarded", &forwarded);
    report("  added at the median", shown(forwarded.median.saturating_sub(direct.median)));
}
