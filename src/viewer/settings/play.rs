//! The settings and flags of the agent, its steering, and the checks that it is played in.

use std::path::PathBuf;

use anyhow::anyhow;
use glam::DVec3;

use super::flags::Takes::{self, Choice, Count, File, Names, Nothing, Number, Spawns, Vectors};
use super::flags::{Group, choices, flag};
use super::table::table;
use super::validate::require;
use super::{Settings, ShownShape};
use crate::check::{CheckOptions, Rule};
use crate::steering::{Falloff, NoGoZone};
use crate::{NameFilter, World};

/// Where each `--spawn` after the first goes.
pub(super) const MORE_SPAWNS: &str = "check.more-spawns";

table!(AgentSettings {
    radius: Option<f64>,
    height: Option<f64>,
    step: Option<f64>,
    slope: Option<f64>,
    jump: Option<f64>,
    air_jumps: Option<u32>,
});

table!(SteeringSettings {
    from: Option<DVec3>,
    to: Option<DVec3>,
    obstacles: Vec<String>,
    falloff: Falloff,
    reach: Option<f64>,
    strength: Option<f64>,
    speed: Option<f64>,
    heading_weight: bool = true,
    no_go: Vec<NoGoZone>,
    /// Also shows the path with the heading weight the other way.
    compare: bool,
    arrows: bool,
    /// Seconds since the start; `None` is half way.
    time: Option<f64>,
});

table!(CheckSettings {
    rules: Vec<Rule>,
    skip: Vec<Rule>,
    visual: Option<PathBuf>,
    collision: Vec<String>,
    tolerance: Option<f64>,
    speed: Option<f64>,
    spawn: Option<DVec3>,
    /// They count only with `spawn`, which is the first.
    more_spawns: Vec<DVec3>,
    goals: Vec<DVec3>,
    kill_height: Option<f64>,
    kill: Vec<String>,
    baseline: Option<PathBuf>,
    /// The id of the chosen finding.
    finding: Option<String>,
    /// Seconds along a chosen leak's path; `None` is its end.
    time: Option<f64>,
    shape: ShownShape,
});

#[rustfmt::skip]
pub(super) const STEERING: Group = Group { heading: "Agent and steering", flags: &[
    flag("agent-radius", "agent.radius", Number("R"), "Half the agent's width [default: 0.4 m]"),
    flag("agent-height", "agent.height", Number("H"), "Its height [default: 1.8 m]"),
    flag("agent-step", "agent.step", Number("H"), "The highest ledge that it walks over [default: 0.35 m]"),
    flag("agent-slope", "agent.slope", Number("DEGREES"), "The steepest ground that it stands on [default: 45]"),
    flag("agent-jump", "agent.jump", Number("H"), "The highest ledge that it jumps onto [default: 0]"),
    flag("agent-air-jumps", "agent.air-jumps", Count, "How many more times it can jump before it lands [default: 0]"),
    flag("obstacles", "steering.obstacles", Names, "The parts that repel the walker [default: all that block it]"),
    flag("falloff", "steering.falloff", Choice(choices::<Falloff>), "What distance is measured from [default: surface]"),
    flag("reach", "steering.reach", Number("R"), "How far from its outline an obstacle repels [default: 2 m]"),
    flag("strength", "steering.strength", Number("X"), "How hard obstacles repel"),
    flag("walk-speed", "steering.speed", Number("V"), "The walker's speed, in units a second"),
    flag("no-heading-weight", "steering.heading-weight", Nothing(false), "Repel in full whichever way the walker heads"),
    flag("no-go", "steering.no-go", Takes::NoGoZones, "A round zone that repels the walker"),
]};

#[rustfmt::skip]
pub(super) const CHECK: Group = Group { heading: "Checks", flags: &[
    flag("rules", "check.rules", Takes::Rules, "Run only these rules"),
    flag("skip", "check.skip", Takes::Rules, "Leave out these rules"),
    flag("baseline", "check.baseline", File("FILE"), "Report only the findings that are not in this baseline"),
    flag("tolerance", "check.tolerance", Number("D"), "How far collision may be from what is seen [default: 0.1 m]"),
    flag("speed", "check.speed", Number("V"), "The agent's top speed: how far it leaps, and the walls that it passes in one tick"),
    flag("tick-rate", "throw.tick-rate", Number("HZ"), "The game's ticks a second [default: 60]"),
    flag("spawn", "check.spawn", Spawns, "Play the level from here, to find leaks and traps; can be repeated"),
    flag("goal", "check.goals", Vectors("P"), "A point that the agent must be able to get to; can be repeated"),
    flag("kill-height", "check.kill-height", Number("H"), "Falling below this is part of the game, and no leak"),
    flag("kill", "check.kill", Names, "So is touching these parts or triggers, which do not collide"),
]};

impl Settings {
    pub fn world(&self) -> World {
        let mut world = World::new(self.up, self.units);
        let (agent, chosen) = (&mut world.agent, &self.agent);
        agent.radius = chosen.radius.unwrap_or(agent.radius);
        agent.height = chosen.height.unwrap_or(agent.height);
        agent.step = chosen.step.unwrap_or(agent.step);
        agent.slope = chosen.slope.unwrap_or(agent.slope);
        agent.jump = chosen.jump.unwrap_or(agent.jump);
        agent.air_jumps = chosen.air_jumps.unwrap_or(agent.air_jumps);
        world
    }

    /// Sets the options that say how the level is played.
    pub fn put_play_options(&self, options: &mut CheckOptions) {
        let check = &self.check;
        (options.world, options.speed, options.gravity) = (self.world(), check.speed, self.throw.gravity);
        options.spawn = check.spawn;
        options.more_spawns = check.spawn.map(|_| check.more_spawns.clone()).unwrap_or_default();
        options.goals = check.goals.clone();
        (options.kill_height, options.kill) = (check.kill_height, NameFilter::new(&check.kill));
    }

    pub(super) fn validate_play(&self) -> anyhow::Result<()> {
        self.world().validate().map_err(|cause| anyhow!(cause))?;
        let Self { steering, check, .. } = self;
        let above_zero = [
            ("the reach", steering.reach),
            ("the walking speed", steering.speed),
            ("the tolerance", check.tolerance),
            ("the speed", check.speed),
        ];
        let zones = steering.no_go.iter().map(|zone| ("a no-go zone's radius", Some(zone.radius)));
        require(above_zero.into_iter().chain(zones), "above zero", |value| value > 0.0)?;
        require([("the strength", steering.strength)], "zero or more", |value| value >= 0.0)
    }
}
