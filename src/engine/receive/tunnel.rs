//! Making the receiver reachable from the internet.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::engine::{Config, Engine, OpenOptions};
use crate::files::read_toml_folder;
use crate::model::Address;
use crate::net::tunnel::{Event, Program, Tunnel, check_public};
use crate::t;

/// In the data folder: the user's own descriptions of tunnel programs.
const FOLDER: &str = "tunnels";

/// A tunnel to the receiver. Dropping it blocks until its program has ended.
pub struct PublicTunnel {
    tunnel: Option<Tunnel>,
    engine: Arc<Engine>,
}

impl Drop for PublicTunnel {
    fn drop(&mut self) {
        drop(self.tunnel.take());
        self.engine.set_public_url(None);
    }
}

impl OpenOptions {
    pub(crate) fn tunnel_program(&self, id: &str) -> Result<Program> {
        let programs = Program::all(read_toml_folder(&self.folders()?.data.join(FOLDER)));
        let known = programs.keys().join(", ");
        match programs.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(id.trim())) {
            Some((_, program)) => program,
            None => bail!(t!("tunnel-unknown", name = id, known = known)),
        }
    }
}

impl Config {
    /// Why providers would refuse this URL, naming those whose rule is on record.
    pub(crate) fn public_url_problem(&self, url: &Address) -> Option<String> {
        let problem = check_public(url).err()?.to_string();
        let strict = self
            .catalogue
            .those(|one| !one.is_newcomer)
            .filter(|provider| provider.delivery.public_https);
        let names = strict.map(|provider| &provider.name).take(3).join(", ");
        Some(t!("public-refused", problem = problem, providers = names))
    }
}

impl Engine {
    /// The built-in tunnel programs and those that the user has described, by id.
    pub(crate) fn tunnel_programs(&self) -> impl Iterator<Item = (String, Result<Program>)> {
        Program::all(read_toml_folder(&self.data_dir().join(FOLDER))).into_iter()
    }

    /// The tunnel that this run's options ask for, once.
    pub(crate) fn take_wanted_tunnel(&self) -> Option<Program> {
        self.overrides.lock().tunnel.take()
    }

    /// Requests that come through it are judged by its URL. `report` is called from another thread.
    pub(crate) fn start_tunnel(
        self: &Arc<Self>,
        program: Program,
        receiver: SocketAddr,
        tls: bool,
        mut report: impl FnMut(Event) + Send + 'static,
    ) -> Result<PublicTunnel> {
        let engine = self.clone();
        let tunnel = Tunnel::start(program, receiver, tls, move |event| {
            if let Event::Ready { url, .. } = &event {
                engine.set_public_url(Some(url.clone()));
            }
            report(event);
        })?;
        Ok(PublicTunnel { tunnel: Some(tunnel), engine: self.clone() })
    }
}
