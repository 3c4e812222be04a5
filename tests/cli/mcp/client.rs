//! Just enough of the protocol to call a tool.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use serde_json::{Value, json};

use crate::support::{Home, OTHER_SECRET, SECRET, TOKEN, eventually};

pub fn text(marked: &Value) -> &str {
    marked["untrusted"].as_str().unwrap_or_else(|| panic!("{marked} is not marked"))
}

pub struct Client {
    child: Child,
    output: BufReader<ChildStdout>,
    last_id: u64,
    unclaimed: Vec<Value>,
    pub hello: Value,
}

impl Client {
    pub fn start(home: &Home, options: &str) -> Self {
        Self::of(&mut home.command(&format!("mcp {options}")))
    }

    pub fn of(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut client =
            Self { child, output, last_id: 0, unclaimed: Vec::new(), hello: Value::Null };
        let who = json!({ "name": "test", "version": "0" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": who });
        client.hello = client.request("initialize", hello)["result"].take();
        client.notify("notifications/initialized", json!({}));
        client
    }

    fn write(&mut self, message: &Value) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        self.last_id
    }

    /// Every line on the way must be the protocol's, and hold no secret.
    pub fn answer(&mut self, id: u64) -> Value {
        loop {
            if let Some(at) = self.unclaimed.iter().position(|message| message["id"] == id) {
                return self.unclaimed.remove(at);
            }
            let mut line = String::new();
            self.output.read_line(&mut line).unwrap();
            for secret in [SECRET, OTHER_SECRET, TOKEN.trim_start_matches("Bearer ")] {
                assert!(!line.contains(secret), "{line}");
            }
            self.unclaimed.push(serde_json::from_str(&line).unwrap());
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.answer(id)
    }

    pub fn begin(&mut self, tool: &str, input: Value) -> u64 {
        self.ask("tools/call", json!({ "name": tool, "arguments": input }))
    }

    /// Its text as JSON, which must be a copy of any structured content.
    #[track_caller]
    fn call(&mut self, tool: &str, input: Value, is_error: bool) -> Value {
        let id = self.begin(tool, input.clone());
        let result = self.answer(id)["result"].take();
        assert_eq!(result["isError"], is_error, "{tool} {input}: {result}");
        let copy = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
        assert!(is_error || result["structuredContent"] == copy);
        copy
    }

    #[track_caller]
    pub fn ok(&mut self, tool: &str, input: Value) -> Value {
        self.call(tool, input, false)
    }

    /// The sentence of a tool error.
    #[track_caller]
    pub fn refused(&mut self, tool: &str, input: Value) -> String {
        text(&self.call(tool, input, true)["error"]).to_owned()
    }

    pub fn close(mut self) -> ExitStatus {
        self.child.stdin = None;
        eventually("the server's end", || self.child.try_wait().unwrap())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
