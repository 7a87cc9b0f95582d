//! The influence map, the walker and its traps.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

use super::{Canvas, Drawn, Swatch, field, palette};
use crate::arrays::Mapped;
use crate::steering::{Outcome, Walk};
use crate::viewer::draw::Color;
use crate::viewer::scene::Scene;
use crate::viewer::settings::Topic;
use crate::{Up, World, text};

const STUCK: Color = palette::PROBE;
const WANTED: Color = palette::CELL;

/// The half sides of a level square.
pub fn square(up: Up, side: f64) -> [DVec3; 2] {
    DVec2::AXES.mapped(|axis| up.compose(axis * side / 2.0, 0.0))
}

pub fn influence(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (up, arrows) = (scene.settings.up, scene.settings.steering.arrows);
    let lift = up.vector() * scene.settings.world().agent.step * 0.1;
    for zone in &scene.settings.steering.no_go {
        canvas.live.circle(zone.center + lift, up.vector(), zone.radius, 2.5, palette::MISMATCH);
    }
    let (world, is_classic) = (scene.settings.world(), scene.settings.is_classic());
    // The force stops short at the edge of its reach, where the tint must fade to nothing or show its steps.
    let weakest = scene.steering().tuning().strength / scene.steering().tuning().reach;
    let tuning = [arrows, is_classic].mapped(f64::from);
    canvas.keep(&scene.steering().influence_marks()?, &tuning, move |marks, sketch| {
        let (mut has_arrow, mut tints) = (FxHashSet::default(), Vec::new());
        for mark in &marks.marks {
            let (point, strength) = (mark.point + lift, mark.force.length());
            // It saturates, because the force beside a wall is many times that at the edge of its reach.
            let brightness = strength / (strength + 1.0);
            if is_classic {
                let tile = square(up, marks.spacing * (0.35 + 0.6 * brightness));
                sketch.tile(point, tile, palette::WHITE.with_alpha(0.15 + 0.85 * brightness));
            } else {
                tints.push((
                    point,
                    palette::WHITE.with_alpha(0.85 * (1.0 - (-(strength - weakest).max(0.0) * 2.2).exp())),
                ));
            }
            if arrows && has_arrow.insert((up.ground(point) / marks.spacing / 4.0).floor().as_i64vec2()) {
                let arrow = mark.force.normalize_or_zero() * marks.spacing * (1.5 + 2.0 * brightness);
                sketch.arrow(point + lift, arrow, 1.3, palette::NORMAL);
            }
        }
        field::smooth_tint(sketch, &world, marks.spacing, &tints);
    })?;
    canvas.legend(Swatch::Fill(palette::WHITE), "repulsion, brighter where stronger");
    if arrows {
        canvas.legend(Swatch::Line(palette::NORMAL, 1.3), "its direction");
    }
    if !scene.settings.steering.no_go.is_empty() {
        canvas.legend(Swatch::Line(palette::MISMATCH, 2.5), "no-go zone");
    }
    Ok(())
}

/// The agent as a capsule that stands at `feet`.
pub fn agent(canvas: &mut Canvas, world: &World, feet: DVec3, color: Color) {
    let (up, agent) = (world.up.vector(), world.agent);
    canvas.drop_line(feet + up * agent.radius, agent.radius, agent.radius, color);
    canvas.live.ball(
        feet + up * agent.height / 2.0,
        up * (agent.height / 2.0 - agent.radius).max(0.0),
        agent.radius,
        color.with_alpha(0.5),
    );
}

pub fn path(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (settings, world) = (&scene.settings.steering, scene.settings.world());
    let (up, lift) = (world.up.vector(), world.up.vector() * world.agent.step * 0.25);
    let Some((from, to)) = settings.from.zip(settings.to) else { return Ok(()) };
    canvas.on_top.dashes([from + lift, to + lift], 1.5, WANTED.with_alpha(0.7));
    for (end, name) in [(from, "start"), (to, "goal")] {
        canvas.on_top.dot(end + lift, 9.0, WANTED);
        canvas.label(end, name, WANTED);
    }
    canvas.legend(Swatch::Line(WANTED, 1.5), "planned line, and the way it wants to go");

    let draw_walk = |canvas: &mut Canvas, walk: &Walk, color, name: &str| {
        canvas.live.path(walk.path.iter().map(|&feet| feet + lift), 3.0, color);
        canvas.legend(
            Swatch::Line(color, 3.0),
            format!("{name}: {} after {}", walk.outcome, world.units.describe(walk.length)),
        );
        if let Some(&end) = walk.path.last().filter(|_| walk.outcome != Outcome::Arrived) {
            let color = if walk.outcome == Outcome::Stuck { STUCK } else { palette::HIT };
            canvas.on_top.circle(end + lift, up, world.agent.radius, 3.5, color);
            canvas.label(end, walk.outcome.to_string(), color);
        }
    };
    if settings.compare {
        let name = if settings.heading_weight { "without the heading weight" } else { "with the heading weight" };
        draw_walk(canvas, &*scene.steering().other_walk()?, palette::TREE, name);
    }
    draw_walk(canvas, &*scene.steering().walk()?, palette::FACING, "real path");

    canvas.verdict(Topic::Walk, scene.walk_verdict());

    let Some(step) = scene.steering().walker() else { return Ok(()) };
    if !scene.character_stands_apart() {
        agent(canvas, &world, step.feet, palette::FACING);
    }
    canvas.live.circle(step.feet + lift, up, world.agent.radius, 1.5, palette::FACING);
    for (vector, color) in [(step.wanted, WANTED), (step.repulsion, palette::HIT), (step.result, palette::RESULT)] {
        canvas.on_top.arrow(step.feet + lift, vector.clamp_length_max(2.0) * world.agent.radius * 4.0, 2.5, color);
    }
    canvas.minor_legend(Swatch::Line(palette::HIT, 2.5), "repulsion on the walker");
    canvas.minor_legend(
        Swatch::Line(palette::RESULT, 2.5),
        if scene.settings.is_classic() { "the result" } else { "the way it goes, after repulsion" },
    );
    Ok(())
}

pub fn traps(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (traps, up) = (scene.steering().traps()?, scene.settings.up);
    let lift = up.vector() * scene.settings.world().agent.step * 0.2;
    let (world, is_classic) = (scene.settings.world(), scene.settings.is_classic());
    canvas.keep(&traps, &[f64::from(is_classic)], move |traps, sketch| {
        let mut tints = Vec::new();
        for trial in &traps.trials {
            let (color, side, alpha) = match trial.outcome {
                Outcome::Arrived => (palette::FACING, 0.25, 0.26),
                Outcome::Stuck => (STUCK, 0.85, 0.6),
                Outcome::Collided => (palette::HIT, 0.85, 0.7),
            };
            match is_classic {
                true => sketch.tile(trial.start + lift, square(up, traps.spacing * side), color.with_alpha(0.6)),
                false => tints.push((trial.start + lift, color.with_alpha(alpha))),
            }
        }
        field::smooth_tint(sketch, &world, traps.spacing, &tints);
        for (width, color) in [(10.0, palette::EDGE), (6.0, palette::WHITE)] {
            for trial in traps.trials.iter().filter(|trial| trial.outcome != Outcome::Arrived) {
                sketch.dot(trial.end + lift * 2.0, width, color);
            }
        }
    })?;
    for (outcome, color, text) in [
        (Outcome::Arrived, palette::FACING, "arrive"),
        (Outcome::Stuck, STUCK, "get stuck"),
        (Outcome::Collided, palette::HIT, "collide"),
    ] {
        let count = traps.trials.iter().filter(|trial| trial.outcome == outcome).count();
        if count > 0 || is_classic {
            canvas.legend(Swatch::Fill(color), format!("starts that {text}: {}", text::thousands(count)));
        }
    }
    canvas.legend(Swatch::Dot(palette::WHITE), "where those that fail end");
    Ok(())
}
