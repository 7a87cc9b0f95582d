//! A request as the command line that asks it.

use serde::Serialize;
use serde_json::Value;

use super::Scene;
use crate::query::{Faces, Request};
use crate::viewer::settings::command_line::file_words;

/// The fields of a query that are not at their defaults, as a batch line has them.
pub fn given_fields(fields: &impl Serialize) -> anyhow::Result<serde_json::Map<String, Value>> {
    let mut fields: serde_json::Map<String, Value> = serde_json::from_value(serde_json::to_value(fields)?)?;
    fields.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
    Ok(fields)
}

/// The words after `colliscope` that ask a scene this request.
pub fn arguments(scene: &Scene, request: &Request) -> anyhow::Result<Vec<String>> {
    let mut settings = scene.settings.clone();
    if scene.character_stands_apart() {
        settings.character = Default::default();
    }
    let mut words = vec!["query".to_owned()];
    words.extend(file_words(scene.level_files()));
    words.extend(settings.to_shared_arguments()?);
    for (name, value) in given_fields(request)? {
        let text = value.to_string().replace(['[', ']', '"'], "");
        match name.as_str() {
            "op" => words.push(text),
            "faces" if request.faces == Faces::default() => {}
            "explain" => words.push("--explain".to_owned()),
            _ => words.extend([format!("--{}", name.replace('_', "-")), text]),
        }
    }
    Ok(words)
}
