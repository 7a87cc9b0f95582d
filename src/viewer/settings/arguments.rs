//! From command-line arguments to [`Settings`].

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum, ValueHint};
use glam::DVec3;
use toml::Value;

use super::flags::{self, Flag, Group, Takes};
use super::play::MORE_SPAWNS;
use super::{Axis, ClipPlane, Layer, Settings};
use crate::Units;
use crate::arrays::Mapped;
use crate::boxes::{BoxKind, PartFit};

const LAYER_FLAGS: [(&str, &str); 3] =
    [("only", "Exactly these layers"), ("show", "Switch these layers on"), ("hide", "Switch these layers off")];

pub fn add_flags(command: Command, groups: &[Group]) -> Command {
    let set = Arg::new("set").long("set").value_name("KEY=VALUE").action(ArgAction::Append).value_parser(assignment);
    let command = groups.iter().fold(command, |command, group| {
        command.args(group.flags.iter().map(|flag| argument(flag).help_heading(group.heading)))
    });
    if command.get_arguments().any(|known| known.get_id() == "set") {
        return command;
    }
    command.arg(set.help("Set any key of a scene file, such as steering.arrows=true").help_heading("Scene"))
}

pub fn add_layer_flags(command: Command) -> Command {
    command.args(LAYER_FLAGS.mapped(|(name, help)| {
        let list = Arg::new(name).long(name).value_name("A,B").value_delimiter(',').action(ArgAction::Append);
        list.value_parser(clap::value_parser!(Layer))
            .hide_possible_values(name != "only")
            .help(help)
            .help_heading("Picture")
    }))
}

fn argument(flag: &Flag) -> Arg {
    let argument = Arg::new(flag.name).long(flag.name).help(flag.help);
    let parsed = |placeholder, parse: fn(&str) -> Result<Value, String>| {
        // Without this, a vector that starts with a minus would be taken for a flag.
        argument.clone().value_name(placeholder).value_parser(parse).allow_hyphen_values(true)
    };
    let choice = |choices: Vec<_>| ValueParser::new(PossibleValuesParser::new(choices).map(Value::String));
    let text = |text: &str| Ok(Value::from(text));
    let point = |text: &str| numbers::<3>(text, "x,y,z").map(|v| v.to_vec().into());
    match flag.takes {
        Takes::Nothing(_) => argument.action(ArgAction::SetTrue),
        Takes::Number(placeholder) => parsed(placeholder, |text| number(text).map(Value::from)),
        Takes::NumberOrAuto(placeholder) => {
            parsed(placeholder, |text| if text == "auto" { Ok(text.into()) } else { number(text).map(Value::from) })
        }
        Takes::Count => {
            parsed("N", |text| text.parse::<u32>().map(Value::from).map_err(|_| "use a whole number".into()))
        }
        Takes::Vector(placeholder) => parsed(placeholder, point),
        Takes::Vectors(placeholder) => parsed(placeholder, point).action(ArgAction::Append),
        Takes::Spawns => parsed("P", point).action(ArgAction::Append),
        Takes::Quaternion => parsed("X,Y,Z,W", |text| numbers::<4>(text, "x,y,z,w").map(|v| v.to_vec().into())),
        Takes::Text(placeholder) => parsed(placeholder, text).allow_hyphen_values(false),
        Takes::File(placeholder) => {
            parsed(placeholder, text).allow_hyphen_values(false).value_hint(ValueHint::FilePath)
        }
        Takes::Names => parsed("NAME", text).action(ArgAction::Append),
        Takes::Choice(choices) => argument.value_name("KIND").value_parser(choice(choices())),
        Takes::Rules => {
            let list = argument.value_name("A,B").value_delimiter(',').action(ArgAction::Append);
            list.value_parser(choice(flags::rules())).hide_possible_values(flag.name == "skip")
        }
        Takes::Units => parsed("UNIT", |text| text.parse::<Units>().map(|units| f64::from(units).into())),
        Takes::Resolution => parsed("WxH", resolution),
        Takes::NoGoZones => parsed("X,Y,Z,R", no_go_zone).action(ArgAction::Append),
        Takes::PartFits => parsed("PART=KIND,N", part_fit).action(ArgAction::Append),
        Takes::ClipPlane => parsed("AXIS=AT", clip_plane),
    }
}

impl Settings {
    /// These settings with every flag that was given laid over them.
    pub fn overridden(mut self, matches: &ArgMatches, groups: &[Group]) -> anyhow::Result<Self> {
        for flag in groups.iter().flat_map(|group| group.flags) {
            let given = || matches.get_many::<Value>(flag.name).map(|values| values.cloned().collect::<Vec<_>>());
            let value = match flag.takes {
                Takes::Nothing(value) => matches.get_flag(flag.name).then_some(value.into()),
                Takes::Names | Takes::Rules | Takes::NoGoZones | Takes::PartFits | Takes::Vectors(_) => {
                    given().map(Value::Array)
                }
                Takes::Spawns => {
                    let Some(mut spawns) = given() else { continue };
                    self = self.with(MORE_SPAWNS, spawns.split_off(1).into())?;
                    spawns.pop()
                }
                _ => given().and_then(|mut values| values.pop()),
            };
            if let Some(value) = value {
                self = self.with(flag.key, value)?;
            }
        }
        for (key, value) in matches.get_many::<(String, Value)>("set").into_iter().flatten() {
            self = self.with(key, value.clone()).with_context(|| format!("--set {key}"))?;
        }
        for (name, _) in LAYER_FLAGS {
            let Ok(Some(layers)) = matches.try_get_many::<Layer>(name) else { continue };
            let layers: Vec<Layer> = layers.copied().collect();
            if name == "only" { self.show_only(&layers) } else { self.set_layers(&layers, name == "show") }
        }
        self.validate()?;
        Ok(self)
    }
}

pub fn number(text: &str) -> Result<f64, String> {
    let parsed = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    parsed.ok_or_else(|| format!("\"{text}\" is not a finite number"))
}

pub fn vector(text: &str) -> Result<DVec3, String> {
    numbers(text, "x,y,z").map(DVec3::from_array)
}

fn numbers<const N: usize>(text: &str, form: &str) -> Result<[f64; N], String> {
    let wrong_form = format!("use {N} numbers with commas between them: {form}");
    let words: [&str; N] = text.split(',').collect::<Vec<_>>().try_into().map_err(|_| wrong_form)?;
    let mut numbers = [0.0; N];
    for (slot, word) in numbers.iter_mut().zip(words) {
        *slot = number(word)?;
    }
    Ok(numbers)
}

fn resolution(text: &str) -> Result<Value, String> {
    let sides: Option<Vec<u32>> = text.split(['x', 'X', ',']).map(|side| side.trim().parse().ok()).collect();
    sides
        .filter(|sides| sides.len() == 2)
        .map(Value::from)
        .ok_or_else(|| "use a width and a height, such as 1920x1080".into())
}

fn no_go_zone(text: &str) -> Result<Value, String> {
    let [x, y, z, radius] = numbers(text, "x,y,z,radius")?;
    Value::try_from(crate::steering::NoGoZone { center: DVec3::new(x, y, z), radius })
        .map_err(|error| error.to_string())
}

fn part_fit(text: &str) -> Result<Value, String> {
    let parse = || {
        let (part, fit) = text.rsplit_once('=')?;
        let (kind, splits) = fit.split_once(',').unwrap_or((fit, "1"));
        Value::try_from(PartFit::new(part, BoxKind::from_str(kind, true).ok()?, splits.trim().parse().ok()?)).ok()
    };
    parse().ok_or_else(|| "use a part's name, aabb or obb, and the most boxes, such as Wall3=obb,4".to_owned())
}

fn clip_plane(text: &str) -> Result<Value, String> {
    let wrong_form = || "use an axis and a place, such as y=2.5 or -x=10".to_owned();
    let (axis, at) = text.split_once('=').ok_or_else(wrong_form)?;
    let (flipped, axis) = (axis.starts_with('-'), Axis::from_str(axis.trim_start_matches('-'), true));
    Value::try_from(ClipPlane { axis: axis.map_err(|_| wrong_form())?, at: number(at)?, flipped })
        .map_err(|error| error.to_string())
}

/// The value is TOML, or else a bare word.
fn assignment(text: &str) -> Result<(String, Value), String> {
    let (key, value) = text.split_once('=').ok_or("use a key, an equals sign and a value")?;
    Ok((key.trim().to_owned(), value.trim().parse().unwrap_or_else(|_| value.into())))
}
