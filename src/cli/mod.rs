//! The command line, with a file for each command.

mod check;
mod export;
mod hitboxes;
mod info;
mod output;
mod query;
mod record;
mod reference;
mod steer;
mod view;
mod writing;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, ValueHint, value_parser};
use clap_complete::Shell;

use crate::Progress;
use crate::viewer::saved::scene_file::Opening;
use crate::viewer::scene::godot::GodotFlags;
use crate::viewer::scene::{Scene, Use};
use crate::viewer::settings::arguments::add_flags;
use crate::viewer::settings::flags::{self, Group};
use crate::viewer::terminal;

/// How a job that could be done ended. One that could not is an error, and exit status 2.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ending {
    Done = 0,
    /// Findings, a picture that differs, or a walker that did not arrive.
    Faulted = 1,
    /// Some of a batch could not be answered.
    Incomplete = 2,
}

impl Ending {
    fn faulted_if(faulted: bool) -> Self {
        if faulted { Self::Faulted } else { Self::Done }
    }
}

/// Runs the program on this process's arguments.
pub fn run() -> ExitCode {
    let ending = dispatch(&command().get_matches());
    terminal::end_progress();
    ExitCode::from(ending.map_or_else(
        |error| {
            terminal::say("error: ", &format!("{error:#}"));
            2
        },
        |ending| ending as u8,
    ))
}

fn dispatch(matches: &ArgMatches) -> anyhow::Result<Ending> {
    match matches.subcommand() {
        Some(("info", matches)) => info::run(Given::parse(matches, flags::SHARED)?.about(Concern::Size)),
        Some(("query", matches)) => query::run(Given::parse(matches, flags::SHARED)?),
        Some(("hitboxes", matches)) => hitboxes::run(Given::parse(matches, flags::SHARED)?),
        Some(("steer", matches)) => steer::run(Given::parse(matches, flags::SHARED)?.about(Concern::Play)),
        Some(("export", matches)) => export::run(Given::parse(matches, flags::SHARED)?),
        Some(("record", matches)) => record::run(Given::parse(matches, &[])?),
        Some(("check", matches)) => check::run(Given::parse(matches, flags::CHECKING)?.about(Concern::Play)),
        Some((_, matches)) => {
            let mut script = Vec::new();
            clap_complete::generate(
                matches.get_one("shell").copied().unwrap_or(Shell::Bash),
                &mut command(),
                "colliscope",
                &mut script,
            );
            output::write(&script).map(|_| Ending::Done)
        }
        None => {
            let given = Given::<view::Options>::parse(matches, flags::ALL)?;
            if let Some(word) =
                given.files.iter().find(|word| !word.exists() && command().find_subcommand(word).is_some())
            {
                anyhow::bail!("the command goes before its options: colliscope {} FILE [OPTIONS]", word.display());
            }
            view::run(given)
        }
    }
}

fn command() -> Command {
    let files = |least: usize| {
        let files =
            Arg::new("files").value_name("FILE").num_args(least..).required(least > 0).value_hint(ValueHint::FilePath);
        files
            .value_parser(value_parser!(PathBuf))
            .help("Levels and meshes (Godot scenes, glTF, FBX, .map, OBJ, STL, PLY), a recording or - for one from a pipe, a scene file, or a PNG that colliscope wrote")
    };
    let with = |own: fn(Command) -> Command, name, groups| {
        GodotFlags::augment_args(add_flags(own(Command::new(name).arg(files(1))), groups)).args_override_self(true)
    };
    let scene =
        files(1).num_args(1).value_name("SCENE.tscn").help("A Godot scene, or project.godot for the main scene");
    let record = record::Options::augment_args(GodotFlags::augment_args(Command::new("record").arg(scene)));
    let record = record.mut_arg("run_scripts", |always_so| always_so.hide(true)).args_override_self(true);
    let completions = Command::new("completions").about("Print a completion script for a shell");
    let viewer = add_flags(view::Options::augment_args(Command::new("colliscope").arg(files(0))), flags::ALL);
    view::describe(GodotFlags::augment_args(viewer))
        .version(env!("CARGO_PKG_VERSION"))
        .args_override_self(true)
        .args_conflicts_with_subcommands(true)
        .subcommand(with(info::Options::augment_args, "info", flags::SHARED))
        .subcommand(with(query::Options::augment_args, "query", flags::SHARED).mut_arg("files", query::describe_files))
        .subcommand(with(hitboxes::Options::augment_args, "hitboxes", flags::SHARED))
        .subcommand(with(steer::Options::augment_args, "steer", flags::SHARED))
        .subcommand(with(check::Options::augment_args, "check", flags::CHECKING))
        .subcommand(with(export::Options::augment_args, "export", flags::SHARED))
        .subcommand(record)
        .subcommand(completions.arg(Arg::new("shell").required(true).value_parser(value_parser!(Shell))))
}

/// A command's own options, and what it needs to open its scene.
struct Given<'a, Options> {
    options: Options,
    files: Vec<PathBuf>,
    matches: &'a ArgMatches,
    groups: &'static [Group],
    concern: Concern,
    progress: Progress,
}

/// How much of the world a command's result depends on.
#[derive(Clone, Copy, PartialEq)]
enum Concern {
    Geometry,
    /// The units and the up axis too.
    Size,
    /// And the player, whom a level may describe.
    Play,
}

impl<'a, Options: FromArgMatches> Given<'a, Options> {
    fn parse(matches: &'a ArgMatches, groups: &'static [Group]) -> anyhow::Result<Self> {
        let files: Vec<PathBuf> = matches.get_many("files").into_iter().flatten().cloned().collect();
        GodotFlags::from_arg_matches(matches)?.allow(&files);
        Ok(Self {
            options: Options::from_arg_matches(matches)?,
            files,
            matches,
            groups,
            concern: Concern::Geometry,
            progress: terminal::progress(),
        })
    }

    fn about(self, concern: Concern) -> Self {
        Self { concern, ..self }
    }

    fn override_settings(&self, opening: Opening) -> anyhow::Result<Opening> {
        Ok(Opening { settings: opening.settings.overridden(self.matches, self.groups)?, ..opening })
    }

    fn open(&self, used_for: Use) -> anyhow::Result<Scene> {
        self.open_scene(self.override_settings(Opening::of(&self.files)?)?, used_for)
    }

    fn open_scene(&self, opening: Opening, used_for: Use) -> anyhow::Result<Scene> {
        let mut scene = Scene::open(opening, used_for, &self.progress)?;
        if self.concern == Concern::Play {
            scene.adopt_player();
        }
        // At once, because in the wrong units the work can take a hundred times as long.
        if self.concern != Concern::Geometry && scene.has_level() {
            terminal::warn(scene.assumptions().doubts);
        }
        Ok(scene)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_flags_of_a_command_clash() {
        super::command().debug_assert();
    }
}
