//! From [`Settings`] back to the command that repeats them.

use std::path::PathBuf;

use toml::Value;

use super::flags::{self, Group, Takes};
use super::play::MORE_SPAWNS;
use super::{Settings, name_of};
use crate::arrays::Mapped;

impl Settings {
    /// The words after `colliscope` that open this view.
    pub fn to_arguments(&self) -> anyhow::Result<Vec<String>> {
        let mut words = file_words(&self.files);
        let mut rest = self.changes()?;
        words.extend(flag_words(&mut rest, flags::ALL));
        rest.retain(|key, _| key != "files" && !key.starts_with("layers."));
        words.extend(rest.iter().flat_map(|(key, value)| ["--set".to_owned(), format!("{key}={value}")]));

        let layers =
            |wanted: bool| self.layers.iter().filter(move |&(_, &on)| on == wanted).map(|(layer, _)| name_of(layer));
        let [on, off] = [true, false].mapped(|wanted| layers(wanted).collect::<Vec<_>>().join(","));
        let all_chosen = self.layers.len() == flags::choices::<super::Layer>().len() && !on.is_empty();
        let lists = if all_chosen { vec![("--only", on)] } else { vec![("--show", on), ("--hide", off)] };
        words.extend(
            lists.into_iter().filter(|(_, list)| !list.is_empty()).flat_map(|(flag, list)| [flag.to_owned(), list]),
        );
        Ok(words)
    }

    /// The flags that every command takes.
    pub fn to_shared_arguments(&self) -> anyhow::Result<Vec<String>> {
        Ok(flag_words(&mut self.changes()?, flags::SHARED))
    }
}

pub fn file_words<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Vec<String> {
    // A bare name could be taken for a flag, a command or an op.
    let is_ambiguous = |word: &str| word.starts_with('-') || word.chars().all(|letter| letter.is_ascii_lowercase());
    let words = files.into_iter().map(|path| path.to_string_lossy().into_owned());
    words.map(|word| if is_ambiguous(&word) { format!("./{word}") } else { word }).collect()
}

/// Takes the keys that have flags out of `changes`.
fn flag_words(changes: &mut std::collections::BTreeMap<String, Value>, groups: &[Group]) -> Vec<String> {
    let mut words = Vec::new();
    for flag in groups.iter().flat_map(|group| group.flags) {
        let Some(value) = changes.remove(flag.key) else { continue };
        let name = format!("--{}", flag.name);
        let values = match (flag.takes, &value) {
            (Takes::Nothing(_), _) => {
                words.push(name);
                continue;
            }
            (Takes::Names | Takes::Vectors(_), Value::Array(values)) => values.iter().map(plain).collect(),
            (Takes::Spawns, first) => {
                let more = changes.remove(MORE_SPAWNS);
                [first].into_iter().chain(more.iter().filter_map(Value::as_array).flatten()).map(plain).collect()
            }
            (Takes::NoGoZones, Value::Array(zones)) => {
                zones.iter().map(|zone| format!("{},{}", plain(&zone["center"]), plain(&zone["radius"]))).collect()
            }
            (Takes::PartFits, Value::Array(fits)) => {
                let word = |fit: &Value| format!("{}={},{}", plain(&fit["part"]), plain(&fit["kind"]), fit["splits"]);
                fits.iter().map(word).collect()
            }
            (Takes::ClipPlane, plane) => {
                let sign = if plane["flipped"] == true.into() { "-" } else { "" };
                vec![format!("{sign}{}={}", plain(&plane["axis"]), plain(&plane["at"]))]
            }
            _ => vec![plain(&value)],
        };
        for value in values {
            let is_text = matches!(flag.takes, Takes::Text(_) | Takes::File(_));
            if is_text && value.starts_with('-') {
                words.push(format!("{name}={value}"));
            } else {
                words.extend([name.clone(), value]);
            }
        }
    }
    words
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Float(number) => number.to_string(),
        Value::Array(values) => values.iter().map(plain).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// A whole command, quoted for this platform's shell: PowerShell on Windows, `sh` elsewhere.
pub fn command_line(words: &[String]) -> String {
    let quote = if cfg!(windows) { quote_for_powershell } else { quote_for_sh };
    std::iter::once("colliscope".to_owned()).chain(words.iter().map(|word| quote(word))).collect::<Vec<_>>().join(" ")
}

fn is_bare(word: &str, also_safe: &str) -> bool {
    !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || also_safe.contains(letter))
}

fn quote_for_sh(word: &str) -> String {
    if is_bare(word, "-_./:,=") { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn quote_for_powershell(word: &str) -> String {
    // A bare comma would make a list. Typographic single quotes end a string as the plain one does.
    let doubled = |letter: char| std::iter::repeat_n(letter, if "'‘’‚‛".contains(letter) { 2 } else { 1 });
    if is_bare(word, r"-_./\") {
        word.to_owned()
    } else {
        format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::super::arguments::{add_flags, add_layer_flags};
    use super::*;

    fn parse(words: &[String]) -> Settings {
        let files = clap::Arg::new("files").num_args(0..).value_parser(clap::value_parser!(PathBuf));
        let command = add_layer_flags(add_flags(clap::Command::new("").no_binary_name(true).arg(files), flags::ALL));
        let matches = command.try_get_matches_from(words).unwrap();
        let files = matches.get_many("files").into_iter().flatten().cloned().collect();
        Settings { files, ..Settings::default() }.overridden(&matches, flags::ALL).unwrap()
    }

    #[test]
    fn every_flag_survives_being_copied_through_a_shell() {
        let mut words = vec!["it's a $level.obj".to_owned()];
        for flag in flags::ALL.iter().flat_map(|group| group.flags) {
            let defaults = Settings::default();
            let changes_something = |name: &String| defaults.with(flag.key, name.as_str().into()).unwrap() != defaults;
            let value = match flag.takes {
                Takes::Nothing(_) => None,
                _ if flag.name.ends_with("height") => Some("7".to_owned()),
                Takes::Number(_) | Takes::NumberOrAuto(_) | Takes::Units => Some("0.123456789012".to_owned()),
                Takes::Count => Some("3".to_owned()),
                _ if flag.name == "half-extents" => Some("1,2,3".to_owned()),
                Takes::Vector(_) | Takes::Vectors(_) | Takes::Spawns => Some(format!("-5400000.12,0,{}", words.len())),
                Takes::Text(_) | Takes::File(_) | Takes::Names => Some("-a \"b\" `c`; *".to_owned()),
                Takes::Choice(choices) => {
                    choices().iter().map(|choice| choice.get_name().to_owned()).find(changes_something)
                }
                Takes::Rules => Some("lip,leak".to_owned()),
                Takes::Resolution => Some("640x480".to_owned()),
                Takes::NoGoZones => Some("-1,2,3,4".to_owned()),
                Takes::PartFits => Some("-a=b, c=obb,4".to_owned()),
                Takes::ClipPlane => Some("-z=-2.5".to_owned()),
                Takes::Quaternion => Some("0,0,0,1".to_owned()),
            };
            words.push(value.map_or(format!("--{}", flag.name), |value| format!("--{}={value}", flag.name)));
        }
        let flag_count = words.len() - 1;
        words.extend(["--set", "view.hidden-parts=[\"it's\"]", "--show", "cells", "--hide", "mesh"].map(String::from));
        words.extend(["--spawn", "1,2,3", "--goal", "-4,5,6"].map(String::from));
        let settings = parse(&words);
        assert_eq!((settings.check.more_spawns.len(), settings.check.goals.len()), (1, 2));
        assert_eq!(settings.changes().unwrap().len(), flag_count + 5, "each flag sets a key of its own");

        let copied =
            settings.to_arguments().unwrap().iter().map(|word| quote_for_sh(word)).collect::<Vec<_>>().join(" ");
        assert_eq!(parse(&shlex::split(&copied).unwrap()), settings);
    }

    #[test]
    fn powershell_gets_vectors_and_quotes_as_text() {
        assert_eq!(["a.obj", "1,2,3", "it's $x"].map(quote_for_powershell), ["a.obj", "'1,2,3'", "'it''s $x'"]);
    }
}
