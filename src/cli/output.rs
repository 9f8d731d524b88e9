//! Results on standard output, and progress on standard error.

use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::Value;

use super::Failure;
use crate::base::Error;

/// Prints `result` as JSON, or as an indented list for people.
pub fn print(result: &impl Serialize, as_json: bool) -> Result<(), Failure> {
    let value = serde_json::to_value(result).map_err(Error::new)?;
    let mut text = String::new();
    if as_json {
        text = format!("{value:#}\n");
    } else {
        list(&value, 0, &mut text);
    }
    write(text.as_bytes())
}

/// A reader that stops early, as `head` does, is no fault.
pub fn write(bytes: &[u8]) -> Result<(), Failure> {
    match std::io::stdout().write_all(bytes) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the result: {error}").into()),
        _ => Ok(()),
    }
}

/// Does `work`. If that takes over half a second and there is a terminal, a bar shows the `fraction` that is done.
pub fn with_progress_bar<T>(label: &'static str, fraction: impl Fn() -> f32 + Send, work: impl FnOnce() -> T) -> T {
    const STEPS: u64 = 1000;
    if !std::io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let goes_on = |milliseconds| {
                ended.recv_timeout(Duration::from_millis(milliseconds)) == Err(RecvTimeoutError::Timeout)
            };
            if goes_on(500) {
                let style =
                    ProgressStyle::with_template("{msg} {bar:40} {percent:>3}% {elapsed}").expect("it is well formed");
                let bar = ProgressBar::new(STEPS).with_style(style).with_message(label);
                while goes_on(100) {
                    bar.set_position((fraction() * STEPS as f32) as u64);
                }
                bar.finish_and_clear();
            }
        });
        work()
    })
}

fn list(value: &Value, indent: usize, text: &mut String) {
    let Value::Object(entries) = value else { return };
    let width = entries.keys().map(String::len).max().unwrap_or(0);
    for (key, value) in entries {
        let key = key.replace('_', " ");
        match value {
            Value::Null => {}
            Value::Object(_) => {
                *text += &format!("{:indent$}{key}\n", "");
                list(value, indent + 2, text);
            }
            Value::Array(items) if items.iter().all(|item| item.is_object() || item.is_string()) => {
                for item in items {
                    list(&serde_json::json!({ key.trim_end_matches('s'): item }), indent, text);
                }
            }
            _ => *text += &format!("{:indent$}{key:width$}  {}\n", "", inline(value)),
        }
    }
}

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        // Nine digits hide the noise of f32 data widened to f64, and JSON has the rest.
        Value::Number(number) if number.is_f64() => format!("{:.8e}", number.as_f64().unwrap_or_default())
            .parse::<f64>()
            .map_or(number.to_string(), |short| format!("{short:?}")),
        Value::Array(items) => format!("({})", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}
