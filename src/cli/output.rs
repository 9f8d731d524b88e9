//! Results on standard output.

use std::io::{ErrorKind, Write};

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
