//! `colliscope steer`.

use std::fmt;

use anyhow::ensure;
use glam::DVec3;
use serde::Serialize;

use super::output::Format;
use super::{Ending, Given};
use crate::steering::{Barrier, Outcome, Walk};
use crate::text;
use crate::viewer::scene::Use;
use crate::viewer::settings::arguments::vector;

/// Walk an agent through the influence map
#[derive(clap::Args)]
#[command(after_help = "Examples:
  colliscope steer level.obj --from -7,0,0 --to 7,0,0
  colliscope steer level.obj --from -7,0,0 --to 7,0,0 --obstacles Pillar --falloff center --traps

The exit status is 1 unless the walker arrives.")]
pub struct Options {
    /// Where the walker starts [default: the level's spawn]
    #[arg(long, value_name = "P", value_parser = vector, allow_hyphen_values = true)]
    from: Option<DVec3>,
    /// Its goal
    #[arg(long, value_name = "Q", value_parser = vector, allow_hyphen_values = true)]
    to: Option<DVec3>,
    /// Also walk to the goal from every spot, and list the starts that fail
    #[arg(long)]
    traps: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    walk: &'a Walk,
    /// For a walk that is stuck, what closes every way, if anything does.
    #[serde(flatten)]
    barrier: Option<&'a Option<Barrier>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    traps: Option<Traps>,
}

#[derive(Serialize)]
struct Traps {
    starts: usize,
    failures: Vec<Failure>,
}

#[derive(Serialize)]
struct Failure {
    start: DVec3,
    outcome: Outcome,
    end: DVec3,
}

pub(super) fn run(given: Given<Options>) -> anyhow::Result<Ending> {
    let (options, mut scene) = (&given.options, given.open(Use::Walk)?);
    let (route, spawn) = (&mut scene.settings.steering, scene.settings.check.spawn);
    (route.from, route.to) = (options.from.or(route.from).or(spawn), options.to.or(route.to));
    ensure!(route.from.is_some() && route.to.is_some(), "steer needs a start and a goal: --from x,y,z --to x,y,z");
    scene.settings.validate()?;

    let walk = if options.traps { scene.steering().walk()? } else { scene.steering().lone_walk()? };
    // The walk stands even if the search for its cause fails.
    let barrier = (walk.outcome == Outcome::Stuck).then(|| scene.steering().barrier().ok()).flatten();
    let traps = options.traps.then(|| scene.steering().traps()).transpose()?.map(|traps| {
        let failed = traps.trials.iter().filter(|trial| trial.outcome != Outcome::Arrived);
        Traps {
            starts: traps.trials.len(),
            failures: failed.map(|it| Failure { start: it.start, outcome: it.outcome, end: it.end }).collect(),
        }
    });
    options.format.print_about_level(&scene, &Report { walk: &walk, barrier: barrier.as_deref(), traps })?;
    Ok(Ending::faulted_if(walk.outcome != Outcome::Arrived))
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.walk.to_string().trim_end())?;
        match self.barrier {
            Some(Some(barrier)) => {
                writeln!(out, "in the way     {} (at {})", barrier.message, text::vector(barrier.position))?;
            }
            Some(None) => writeln!(out, "in the way     nothing: there is a way, but the forces do not lead along it")?,
            None => {}
        }
        let Some(Traps { starts, failures }) = &self.traps else { return Ok(()) };
        let count = |outcome| text::thousands(failures.iter().filter(|failure| failure.outcome == outcome).count());
        writeln!(
            out,
            "of {}, {} get stuck and {} collide",
            text::count(*starts, "start"),
            count(Outcome::Stuck),
            count(Outcome::Collided)
        )
    }
}
