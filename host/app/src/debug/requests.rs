//! The answers to an editor's requests.

use std::path::Path;

use serde_json::{Value, json};
use tidelock_api::debug::{Breakpoint, Debugger, Rows, Shown, Source, StackFrame, Step};

use super::adapter::Adapter;
use super::wire::Request;

const ERRORS: &str = "errors";
const UNPLACED: &str = "its file has not loaded yet, or has no code from this line on";
/// The most calls that are given at once.
const MOST_FRAMES: usize = 1000;

pub(super) fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsEvaluateForHovers": true,
        "supportsSetVariable": true,
        "supportsDelayedStackTraceLoading": true,
        "supportsLoadedSourcesRequest": true,
        "exceptionBreakpointFilters": [{ "filter": ERRORS, "label": "Script errors", "default": true }],
    })
}

fn number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned)
}

/// A limit on a list, where 0 is none.
fn most(value: &Value) -> usize {
    number(value).filter(|count| *count > 0).map_or(usize::MAX, |count| count as usize)
}

fn source(source: Source) -> Value {
    let file = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    match source {
        Source::Disk(path) => json!({ "name": file(&path), "path": path.to_string_lossy() }),
        Source::Held { name, reference } => json!({ "name": name, "path": name, "sourceReference": reference }),
    }
}

/// A variable, a scope or a result, whose value goes under `key`.
fn row(key: &str, Shown { name, value, kind, reference, paged }: Shown) -> Value {
    let mut row = json!({ "name": name, key: value, "type": kind, "variablesReference": reference });
    if paged > 0 {
        row["indexedVariables"] = paged.into();
    }
    row
}

impl Adapter {
    pub(super) fn answer(&self, debugger: &Debugger, request: &Request) -> Result<Value, String> {
        let (command, arguments) = (request.command.as_str(), &request.arguments);
        let lacks = |name: &str| format!("the request `{command}` lacks its `{name}`");
        let id = |name| number(&arguments[name]).ok_or_else(|| lacks(name));
        let words = |name| arguments[name].as_str().ok_or_else(|| lacks(name));
        let start = |name| number(&arguments[name]).unwrap_or(0) as usize;
        match command {
            "attach" | "disconnect" => {}
            "launch" => return Err("start the game with `--debug`, and use a configuration that attaches".into()),
            "configurationDone" => self.is_waiting.set(false),
            "setBreakpoints" => return self.set_breakpoints(debugger, arguments),
            "setExceptionBreakpoints" => {
                debugger
                    .stop_on_errors(arguments["filters"].as_array().is_some_and(|all| all.contains(&ERRORS.into())));
            }
            "pause" => debugger.pause(),
            "continue" => {
                self.is_waiting.set(false);
                return Ok(json!({ "allThreadsContinued": true }));
            }
            "next" => self.step(debugger, id("threadId")?, Step::Over)?,
            "stepIn" => self.step(debugger, id("threadId")?, Step::In)?,
            "stepOut" => self.step(debugger, id("threadId")?, Step::Out)?,
            "threads" => {
                let threads = debugger.threads().into_iter().map(|(id, name)| json!({ "id": id, "name": name }));
                return Ok(json!({ "threads": threads.collect::<Value>() }));
            }
            "stackTrace" => {
                let count = most(&arguments["levels"]).min(MOST_FRAMES);
                let (frames, total) = debugger.stack(id("threadId")?, start("startFrame"), count);
                let frames: Value = frames.into_iter().map(|frame| self.frame(frame)).collect();
                return Ok(json!({ "stackFrames": frames, "totalFrames": total }));
            }
            "scopes" => {
                let scope = |Shown { name, reference, paged, .. }| json!({ "name": name, "variablesReference": reference, "indexedVariables": paged, "expensive": false });
                return Ok(
                    json!({ "scopes": debugger.scopes(id("frameId")?)?.into_iter().map(scope).collect::<Value>() }),
                );
            }
            "variables" => {
                let rows = match arguments["filter"].as_str() {
                    Some("indexed") => Rows::Paged,
                    Some("named") => Rows::Named,
                    _ => Rows::All,
                };
                let rows =
                    debugger.variables(id("variablesReference")?, rows, start("start"), most(&arguments["count"]))?;
                return Ok(
                    json!({ "variables": rows.into_iter().map(|shown| row("value", shown)).collect::<Value>() }),
                );
            }
            "setVariable" => {
                return Ok(row(
                    "value",
                    debugger.set_variable(id("variablesReference")?, words("name")?, words("value")?)?,
                ));
            }
            "evaluate" => {
                let is_typed = !matches!(arguments["context"].as_str(), Some("hover" | "watch"));
                return Ok(row("result", debugger.evaluate(id("frameId").ok(), words("expression")?, is_typed)?));
            }
            "source" => {
                let reference = number(&arguments["source"]["sourceReference"]).or(id("sourceReference").ok());
                let (_, text) = reference.and_then(|it| debugger.source(it)).ok_or("the game holds no such source")?;
                return Ok(json!({ "content": &*text, "mimeType": "text/x-lua" }));
            }
            "loadedSources" => {
                return Ok(json!({ "sources": debugger.loaded_sources().into_iter().map(source).collect::<Value>() }));
            }
            _ => return Err(format!("this debugger has no `{command}`")),
        }
        Ok(json!({}))
    }

    fn step(&self, debugger: &Debugger, thread: u32, step: Step) -> Result<(), String> {
        if !self.is_stopped.get() {
            return Err("the game is running; pause it first".into());
        }
        debugger.step(thread, step);
        self.is_waiting.set(false);
        Ok(())
    }

    fn frame(&self, frame: StackFrame) -> Value {
        let (line, column) = (self.line_for_editor(frame.line), self.first_column.get());
        json!({ "id": frame.id, "name": frame.name, "source": source(frame.source), "line": line, "column": column })
    }

    fn set_breakpoints(&self, debugger: &Debugger, arguments: &Value) -> Result<Value, String> {
        let held = || Some(debugger.source(number(&arguments["source"]["sourceReference"])?)?.0);
        let path = text(&arguments["source"]["path"]).or_else(held).ok_or("the breakpoints have no source")?;
        let breakpoint = |asked: &Value| {
            let line =
                number(&asked["line"]).ok_or("a breakpoint has no line")?.saturating_add(1 - self.first_line.get());
            let id = self.breakpoints_made.replace(self.breakpoints_made.get() + 1) + 1;
            Ok(Breakpoint { id, line, condition: text(&asked["condition"]), message: text(&asked["logMessage"]) })
        };
        let asked = arguments["breakpoints"].as_array().into_iter().flatten();
        let asked = asked.map(breakpoint).collect::<Result<Vec<_>, String>>()?;
        let wishes: Vec<_> = asked.iter().map(|breakpoint| (breakpoint.id, breakpoint.line)).collect();
        let state = |((id, wish), line): ((u32, u32), Option<u32>)| match line {
            Some(line) => json!({ "id": id, "verified": true, "line": self.line_for_editor(line) }),
            None => json!({ "id": id, "verified": false, "line": self.line_for_editor(wish), "message": UNPLACED }),
        };
        let states: Value = wishes.into_iter().zip(debugger.set_breakpoints(&path, asked)).map(state).collect();
        Ok(json!({ "breakpoints": states }))
    }
}
