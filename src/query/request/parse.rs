//! A request from JSON, field by field, so that each error can name its field.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Request, RequestError};
use crate::text;

const FIELDS: [&str; 11] =
    ["op", "at", "from", "to", "radius", "height", "half_extents", "rotation", "faces", "explain", "index"];
const VECTOR: &str = "three numbers, as in [0, 1, 0]";

impl TryFrom<Value> for Request {
    type Error = RequestError;

    fn try_from(line: Value) -> Result<Self, RequestError> {
        let fields = line.as_object().ok_or(RequestError::NotAnObject)?;
        let op = Field { name: "op", value: fields.get("op").ok_or(RequestError::NoOp)? };
        let mut request = Self { op: op.read("cell, closest, contact, ray, sweep or slide")?, ..Self::default() };
        for (name, value) in fields {
            let field = Field { name, value };
            match field.name {
                "op" => {}
                "at" => request.at = field.read(VECTOR)?,
                "from" => request.from = field.read(VECTOR)?,
                "to" => request.to = field.read(VECTOR)?,
                "radius" => request.radius = field.read("a number")?,
                "height" => request.height = field.read("a number")?,
                "half_extents" => request.half_extents = field.read(VECTOR)?,
                "rotation" => request.rotation = field.read("a quaternion, as in [0, 0, 0, 1]")?,
                "faces" => request.faces = field.read("\"both\" or \"front\"")?,
                "explain" => request.explain = field.read("true or false")?,
                "index" => request.index = field.read("\"grid\" or \"tree\"")?,
                unknown => {
                    let field = excerpt(unknown);
                    let nearest = text::nearest(&field, FIELDS).unwrap_or("op");
                    return Err(RequestError::UnknownField { field, nearest });
                }
            }
        }
        Ok(request)
    }
}

struct Field<'a> {
    name: &'a str,
    value: &'a Value,
}

impl Field<'_> {
    fn read<T: DeserializeOwned>(&self, wanted: &'static str) -> Result<T, RequestError> {
        T::deserialize(self.value).map_err(|_| RequestError::WrongType {
            field: self.name.to_owned(),
            wanted,
            found: excerpt(&self.value.to_string()),
        })
    }
}

/// Enough of the user's own text to find it by.
fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", text::printable(&text[..end])),
        None => text::printable(text),
    }
}
