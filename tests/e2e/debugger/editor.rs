//! A client of the Debug Adapter Protocol.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Live, PATIENCE};

/// The address at which a game's debugger listens.
pub fn address(game: &mut Live) -> String {
    game.says("the debugger listens on ")
}

pub fn connect(address: &str) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).and(stream.set_nodelay(true)).unwrap();
    stream
}

/// An editor's connection. Its questions are about the call in `frame`, which each stop sets to the innermost.
pub struct Editor {
    stream: BufReader<TcpStream>,
    sent: u64,
    events: VecDeque<Value>,
    pub thread: Value,
    pub frame: Value,
}

impl Editor {
    /// Connects, and says nothing.
    pub fn at(address: &str) -> Self {
        let stream = BufReader::new(connect(address));
        Self { stream, sent: 0, events: VecDeque::new(), thread: json!(1), frame: Value::Null }
    }

    /// Attaches to a game that was started with `--debug 0`. With `--debug-wait`, [`Self::start`] lets it start.
    pub fn attach(game: &mut Live) -> Self {
        Self::attach_at(&address(game))
    }

    pub fn attach_at(address: &str) -> Self {
        let mut editor = Self::at(address);
        editor.ask("initialize", json!({ "adapterID": "tidelock" }));
        editor.event("initialized");
        editor.ask("attach", json!({}));
        editor
    }

    pub fn start(&mut self) -> &mut Self {
        self.ask("configurationDone", Value::Null);
        self
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.stream.get_mut().write_all(bytes).unwrap();
    }

    #[track_caller]
    fn read(&mut self) -> Value {
        let mut header = String::new();
        (0..2).for_each(|_| _ = self.stream.read_line(&mut header).expect("the debugger should say more"));
        let length = header.strip_prefix("Content-Length: ").expect("the connection should last").trim();
        let mut body = vec![0; length.parse().unwrap()];
        self.stream.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    /// Makes a request, and returns the body of the response or its complaint.
    #[track_caller]
    pub fn try_ask(&mut self, command: &str, arguments: Value) -> Result<Value, String> {
        self.sent += 1;
        let body =
            json!({ "seq": self.sent, "type": "request", "command": command, "arguments": arguments }).to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
        loop {
            let message = self.read();
            if message["type"] == "event" {
                self.events.push_back(message);
                continue;
            }
            assert_eq!((&message["request_seq"], &message["command"]), (&json!(self.sent), &json!(command)));
            let complaint = || message["message"].as_str().unwrap().to_owned();
            return (message["success"] == true).then(|| message["body"].clone()).ok_or_else(complaint);
        }
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        self.try_ask(command, arguments).unwrap()
    }

    /// The body of the next event of a kind.
    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        loop {
            if let Some(place) = self.events.iter().position(|event| event["event"] == name) {
                return self.events.remove(place).unwrap()["body"].take();
            }
            let message = self.read();
            self.events.push_back(message);
        }
    }

    /// The next line of output.
    #[track_caller]
    pub fn output(&mut self) -> String {
        self.event("output")["output"].as_str().unwrap().trim_end().to_owned()
    }

    /// Replaces the breakpoints of a file, and returns how they stand.
    #[track_caller]
    pub fn set_breakpoints(&mut self, path: impl AsRef<Path>, breakpoints: Value) -> Value {
        let arguments = json!({ "source": { "path": path.as_ref() }, "breakpoints": breakpoints });
        self.ask("setBreakpoints", arguments)["breakpoints"].take()
    }

    #[track_caller]
    pub fn break_at(&mut self, path: impl AsRef<Path>, lines: &[u32]) -> Value {
        self.set_breakpoints(path, lines.iter().map(|line| json!({ "line": line })).collect())
    }

    /// Waits until the game stops, and returns why and where, as in `breakpoint on_update:12`.
    #[track_caller]
    pub fn stops(&mut self) -> String {
        let stop = self.event("stopped");
        self.thread = stop["threadId"].clone();
        let place = self.stack().first().cloned().unwrap_or_else(|| "between frames".to_owned());
        format!("{} {place}", stop["reason"].as_str().unwrap())
    }

    /// Sends a request such as `continue` or `next`, and waits until the game stops again.
    #[track_caller]
    pub fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({ "threadId": self.thread }));
        self.stops()
    }

    #[track_caller]
    pub fn resume(&mut self) {
        self.ask("continue", json!({ "threadId": self.thread }));
    }

    #[track_caller]
    pub fn frames(&mut self) -> Vec<Value> {
        self.ask("stackTrace", json!({ "threadId": self.thread }))["stackFrames"].as_array().unwrap().clone()
    }

    /// The calls of `thread` as `FUNCTION:LINE`. It turns to the innermost.
    #[track_caller]
    pub fn stack(&mut self) -> Vec<String> {
        let frames = self.frames();
        self.frame = frames.first().map_or(Value::Null, |frame| frame["id"].clone());
        frames.iter().map(|frame| format!("{}:{}", frame["name"].as_str().unwrap(), frame["line"])).collect()
    }

    /// The reference of a scope.
    #[track_caller]
    pub fn scope(&mut self, name: &str) -> Value {
        let scopes = self.ask("scopes", json!({ "frameId": self.frame }));
        let scope = scopes["scopes"].as_array().unwrap().iter().find(|scope| scope["name"] == name);
        scope.expect("there should be such a scope")["variablesReference"].clone()
    }

    /// What a `variables` request gives, each as `NAME = VALUE`.
    #[track_caller]
    pub fn rows(&mut self, arguments: Value) -> Vec<String> {
        let row = |row: &Value| format!("{} = {}", row["name"].as_str().unwrap(), row["value"].as_str().unwrap());
        self.ask("variables", arguments)["variables"].as_array().unwrap().iter().map(row).collect()
    }

    /// The variables of a scope, such as `Locals`.
    #[track_caller]
    pub fn variables(&mut self, scope: &str) -> Vec<String> {
        let reference = self.scope(scope);
        self.rows(json!({ "variablesReference": reference }))
    }

    #[track_caller]
    pub fn evaluate(&mut self, code: &str) -> Result<Value, String> {
        self.try_ask("evaluate", json!({ "expression": code, "frameId": self.frame, "context": "repl" }))
    }

    #[track_caller]
    pub fn value(&mut self, code: &str) -> String {
        self.evaluate(code).unwrap()["result"].as_str().unwrap().to_owned()
    }

    /// The rows of an expression's value.
    #[track_caller]
    pub fn expand(&mut self, code: &str) -> Vec<String> {
        let reference = self.evaluate(code).unwrap()["variablesReference"].take();
        self.rows(json!({ "variablesReference": reference }))
    }
}
