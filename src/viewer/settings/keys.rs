//! Settings as a TOML table, where a flag and a line of a scene file are the same thing: a dotted key.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::anyhow;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};
use toml::{Table, Value};

use super::Settings;
use crate::{Units, text};

impl Settings {
    pub fn to_table(&self) -> anyhow::Result<Table> {
        Table::try_from(self).map_err(|error| anyhow!("the scene cannot be written as text: {error}"))
    }

    pub fn from_table(table: Table) -> anyhow::Result<Self> {
        table.try_into().map_err(|error: toml::de::Error| anyhow!(explain(&error.to_string())))
    }

    /// These settings with one dotted key set.
    pub fn with(&self, key: &str, value: Value) -> anyhow::Result<Self> {
        let mut root = self.to_table()?;
        let (tables, last) = key.rsplit_once('.').unwrap_or(("", key));
        let mut table = &mut root;
        for name in tables.split('.').filter(|name| !name.is_empty()) {
            let entry = table.entry(name).or_insert_with(|| Table::new().into());
            table = entry.as_table_mut().ok_or_else(|| anyhow!("`{name}` has no key `{last}`"))?;
        }
        table.insert(last.to_owned(), value);
        let changed = Self::from_table(root)?;
        // A name that is not Unicode does not come back from text.
        Ok(if key == "files" { changed } else { Self { files: self.files.clone(), ..changed } })
    }

    /// The dotted keys whose values are not the defaults.
    pub fn changes(&self) -> anyhow::Result<BTreeMap<String, Value>> {
        let defaults = flatten(Self::default().to_table()?);
        let mut all = flatten(self.to_table()?);
        all.retain(|key, value| defaults.get(key) != Some(value));
        Ok(all)
    }
}

pub(super) fn paths_as_text<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

/// A file may spell it as the flag does.
pub(super) fn number_or_auto<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let value = Some(Value::deserialize(deserializer)?).filter(|value| value.as_str() != Some("auto"));
    value.map(Value::try_into).transpose().map_err(|error| D::Error::custom(error.message()))
}

pub(super) fn units<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Units, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(name) => name.parse().map_err(D::Error::custom),
        number => number.try_into().map_err(|error| D::Error::custom(error.message())),
    }
}

fn flatten(root: Table) -> BTreeMap<String, Value> {
    let entries = |(name, value): (String, Value)| match value {
        Value::Table(table) => table.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)).collect(),
        value => vec![(name, value)],
    };
    root.into_iter().flat_map(entries).collect()
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into the nearest right word.
fn explain(message: &str) -> String {
    let (complaint, place) = message.trim().split_once("\nin ").unwrap_or((message.trim(), ""));
    let place = if place.is_empty() { String::new() } else { format!(" in {}", place.trim()) };
    let mut quoted = complaint.split('`').skip(1).step_by(2);
    let kind = [("unknown field", "key"), ("unknown variant", "name")]
        .into_iter()
        .find(|(start, _)| complaint.starts_with(start));
    let guess = quoted.next().and_then(|word| Some((word, text::nearest(word, quoted)?)));
    text::printable(&match kind.zip(guess) {
        Some(((_, kind), (word, nearest))) => format!("unknown {kind} `{word}`{place}; did you mean `{nearest}`?"),
        None => format!("{}{place}", complaint.trim()),
    })
}
