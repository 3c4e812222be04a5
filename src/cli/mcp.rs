//! `mcp`: the server for coding agents.

use anyhow::Result;
use clap::Args;

use super::audit::RigOptions;
use super::output::Exit;
use super::shared::Shared;
use crate::engine::agent::Agent;

#[derive(Args)]
pub struct Mcp {
    #[command(flatten)]
    rig: RigOptions,
}

impl Mcp {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = shared.engine()?;
        let agent = Agent::new(engine.clone(), std::env::current_dir()?, self.rig.rig())?;
        engine.block_on(crate::mcp::serve(agent))?;
        Ok(Exit::Success)
    }
}
