//! A JSON object whose fields are read one by one, so that each error can name its field and unknown ones cost little.

use std::borrow::Cow;
use std::fmt;

use glam::{DQuat, DVec3, DVec4};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::error::Cause;
use super::limits::{self, LARGEST};

pub(super) struct Fields<'a>(Vec<(Text<'a>, &'a RawValue)>);

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Fields<'a> {
    pub fn of_line(line: &'a str) -> Result<Self, Cause> {
        serde_json::from_str(line).map_err(|error| {
            // The column is that of the first byte that makes no sense, or just after it.
            let near = line.get(error.column().saturating_sub(3)..).unwrap_or_default();
            let near = near.chars().take(8).collect::<String>().to_lowercase();
            match ["nan", "inf"].into_iter().find(|word| near.contains(word)) {
                _ if error.is_eof() => Cause::CutOff,
                _ if error.is_data() => Cause::NotJson("each line must be an object in braces".to_owned()),
                Some(word) => Cause::NotFinite(word),
                None => {
                    let cause = error.to_string();
                    let cause = cause.split(" at line ").next().unwrap_or_default();
                    Cause::NotJson(format!("{cause} at column {}", error.column()))
                }
            }
        })
    }

    /// The last of that name, even if it is null.
    pub fn raw(&self, field: &str) -> Option<&'a RawValue> {
        self.0.iter().rfind(|(name, _)| name.0 == field).map(|&(_, value)| value)
    }

    /// A null counts as left out.
    pub fn given(&self, field: &str) -> Option<&'a RawValue> {
        self.raw(field).filter(|value| value.get() != "null")
    }

    pub fn get<T: Deserialize<'a>>(&self, field: &'static str, wanted: &'static str) -> Result<Option<T>, Cause> {
        self.checked(field, wanted, Some)
    }

    /// `accept` gives `None` for a value of the right type that makes no sense.
    pub fn checked<T: Deserialize<'a>, U>(
        &self,
        field: &'static str,
        wanted: &'static str,
        accept: impl FnOnce(T) -> Option<U>,
    ) -> Result<Option<U>, Cause> {
        let Some(value) = self.given(field) else { return Ok(None) };
        let accepted = serde_json::from_str(value.get()).ok().and_then(accept);
        accepted.map(Some).ok_or_else(|| wrong_type(field, wanted, value))
    }

    pub fn text(&self, field: &'static str) -> Result<Option<Cow<'a, str>>, Cause> {
        self.checked(field, "text in quotes", |Text(text)| Some(text))
    }

    /// Games often know their bodies by number.
    pub fn name(&self, field: &'static str) -> Result<Option<Cow<'a, str>>, Cause> {
        let number = self.given(field).map(RawValue::get).filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()));
        let name = number.map_or_else(|| self.text(field), |number| Ok(Some(number.into())))?;
        limits::check(name.as_ref().map_or(0, |name| name.len()), limits::NAME_BYTES, "bytes in a name")?;
        Ok(name)
    }

    pub fn names(&self, field: &'static str) -> Result<Option<Box<[String]>>, Cause> {
        self.get(field, "a list of names")
    }

    pub fn vector(&self, field: &'static str) -> Result<Option<DVec3>, Cause> {
        self.checked(field, "three numbers below 1e12, as in [0, 1, 0]", point)
    }

    pub fn rotation(&self) -> Result<Option<DQuat>, Cause> {
        self.checked("rotation", "a quaternion, as in [0, 0, 0, 1]", unit_quaternion)
    }

    pub fn length(&self, field: &'static str) -> Result<Option<f64>, Cause> {
        self.checked(field, "a number from 0 to 1e12", |length: f64| {
            (0.0..=LARGEST).contains(&length).then_some(length)
        })
    }

    /// `printf` has no way to write `true`, so 1 and 0 do as well.
    pub fn flag(&self, field: &'static str) -> Result<Option<bool>, Cause> {
        let read = |value: &RawValue| match value.get() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(wrong_type(field, "true or false", value)),
        };
        self.given(field).map(read).transpose()
    }

    /// Engines whose masks are signed write all the layers as -1.
    pub fn bits(&self, field: &'static str) -> Result<Option<u32>, Cause> {
        let fits = |number: f64| number.fract() == 0.0 && (f64::from(i32::MIN)..=f64::from(u32::MAX)).contains(&number);
        self.checked(field, "a whole number of 32 bits", |number: f64| fits(number).then_some(number as i64 as u32))
    }

    /// Some languages write every number with a point.
    pub fn whole(&self, field: &'static str) -> Result<Option<u64>, Cause> {
        let is_whole = |number: f64| number.fract() == 0.0 && (0.0..=limits::LAST_TICK as f64).contains(&number);
        self.checked(field, "a whole number from 0 to 2^53", |number: f64| is_whole(number).then_some(number as u64))
    }
}

pub(super) fn point(numbers: [f64; 3]) -> Option<DVec3> {
    Some(DVec3::from(numbers)).filter(|point| point.abs().cmple(DVec3::splat(LARGEST)).all())
}

#[inline]
pub(super) fn unit_quaternion(numbers: [f64; 4]) -> Option<DQuat> {
    DVec4::from(numbers).try_normalize().map(DQuat::from_vec4)
}

pub(super) fn needed<T>(value: Option<T>, of: &'static str, field: &'static str) -> Result<T, Cause> {
    value.ok_or(Cause::Missing { of, field })
}

pub(super) fn wrong_type(field: &'static str, wanted: &'static str, found: &RawValue) -> Cause {
    const MOST_SHOWN: usize = 60;
    let text = found.get();
    let shown = &text[..text.floor_char_boundary(MOST_SHOWN)];
    Cause::WrongType { field, wanted, found: format!("{shown}{}", if shown.len() < text.len() { "…" } else { "" }) }
}

impl<'a> Deserialize<'a> for Fields<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        struct Gather;

        impl<'a> Visitor<'a> for Gather {
            type Value = Fields<'a>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("an object")
            }

            fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Fields<'a>, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Fields)
            }
        }
        deserializer.deserialize_map(Gather)
    }
}
