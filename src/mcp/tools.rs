//! The tools. Their names and inputs are a contract: add, but never rename.

use std::sync::Arc;

use anyhow::{Context, Result};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::input;
use crate::engine::agent::Agent;
use crate::model::CaptureId;

type Run = dyn Fn(&mut Agent, Value) -> Result<Value> + Send + Sync;

pub struct Entry {
    pub tool: Tool,
    pub run: Arc<Run>,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    /// It reads what the user has set up, or what it is given.
    None,
    /// It reads what strangers have sent.
    Reads,
    /// An app gets signed events, and may do with them what cannot be undone.
    Sends,
}

fn tool<In: DeserializeOwned + JsonSchema + 'static, Out: Serialize + JsonSchema + 'static>(
    name: &'static str,
    effect: Effect,
    description: &'static str,
    run: fn(&mut Agent, In) -> Result<Out>,
) -> Entry {
    let sends = effect == Effect::Sends;
    let hints = ToolAnnotations::new().read_only(!sends).destructive(sends).idempotent(!sends);
    Entry {
        tool: Tool::new(name, description, JsonObject::new())
            .with_input_schema::<In>()
            .with_output_schema::<Out>()
            .with_annotations(hints.open_world(effect != Effect::None)),
        run: Arc::new(move |agent, input| {
            let input = serde_json::from_value(input).context("The input cannot be read")?;
            Ok(serde_json::to_value(run(agent, input)?)?)
        }),
    }
}

pub fn all() -> Vec<Entry> {
    vec![
        tool(
            "list_providers",
            Effect::None,
            "List the webhook providers, and the user's endpoints and saved targets. With `provider`, give that \
             one's signature scheme, sample event types and scenarios.",
            |agent, input: input::Providers| agent.catalogue(input.provider.as_deref()),
        ),
        tool(
            "list_captures",
            Effect::Reads,
            "List captured webhook requests with their verdicts and delivery state, newest first.",
            |agent, input: input::List| {
                let filter = input.filter.unwrap_or_default();
                agent.list(&filter, input.limit.unwrap_or(20), input.cursor.map(CaptureId))
            },
        ),
        tool(
            "show_capture",
            Effect::Reads,
            "Show one capture: its head and body, the app's replies, why it has its verdicts, the diagnosis of a \
             signature that fails, and the story of its deliveries. A text that is cut has `next_offset`.",
            |agent, input: input::Show| {
                agent.show(CaptureId(input.id), &input.page(), input.computed.as_deref())
            },
        ),
        tool(
            "wait_for_capture",
            Effect::Reads,
            "Wait for the next capture that matches, and for the app's answer if it is forwarded. The user's \
             receiver must be running. Pass `after` so as not to miss one that came before this call.",
            |agent, input: input::Wait| {
                let timeout = input.timeout()?;
                agent.wait(&input.filter.unwrap_or_default(), input.after.map(CaptureId), timeout)
            },
        ),
        tool(
            "verify_request",
            Effect::None,
            "Check the signature and time of a request under the user's secret, and say why it fails. Nothing is \
             stored or sent, and the right signature is never given.",
            |agent, input: input::Verify| agent.verify(input.read()?),
        ),
        tool(
            "send_event",
            Effect::Sends,
            "Sign a new test event, from a provider's sample or from a body, send it to the app, and give the reply.",
            |agent, input: input::Send| agent.send(input.read()?),
        ),
        tool(
            "replay_capture",
            Effect::Sends,
            "Send a verified test-mode capture to the app again, signed afresh and perhaps edited, and give the \
             reply. If the endpoint's own app accepts it unedited, the event counts as delivered.",
            |agent, input: input::Replay| agent.replay(input.read()?),
        ),
        tool(
            "audit_handler",
            Effect::Sends,
            "Test whether a handler would act on a forged, stale or repeated event, and say how to mend it. It \
             sends dozens of requests, some of them valid test events that the app may act on. With `scenario` it \
             plays a sequence of events instead.",
            |agent, input: input::Audit| agent.audit(input.read()?),
        ),
        tool(
            "run_tests",
            Effect::Sends,
            "Run scenario files against the app, and check its answers against what each step expects. The least \
             file is: provider = \"ID\", then [[step]] with type = \"EVENT TYPE\".",
            |agent, input: input::Tests| {
                let (to, vars) = (input.to.unwrap_or_default(), Vec::from_iter(input.vars));
                agent.test(&input.paths, to, input.endpoint, vars)
            },
        ),
    ]
}
