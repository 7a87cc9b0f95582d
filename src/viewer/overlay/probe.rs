//! The probe, what its query found and how, and its throw.

use glam::DVec3;

use super::{Canvas, Drawn, MOST_LIVE, Swatch, palette};
use crate::query::{ContactPoint, Outcome, Simulation, Verdict};
use crate::viewer::draw::Color;
use crate::viewer::scene::{Clock, Probe, Scene};
use crate::viewer::settings::{Layer, name_of};
use crate::{Mesh, text};

/// The length of a direction's arrow, in points.
const ARROW: f64 = 46.0;

fn figure(canvas: &mut Canvas, probe: &Probe, center: DVec3, color: Color, alpha: f64) {
    match probe.shape.as_box(center) {
        Some(shape) => {
            canvas.live.filled_box(shape, color.with_alpha(alpha * 0.6));
            canvas.live.outlined_box(shape, 1.5, color.with_alpha((alpha * 2.0).min(1.0)));
        }
        None => canvas.live.ball(center, probe.half_axis(), probe.radius, color.with_alpha(alpha)),
    }
}

fn direction(canvas: &mut Canvas, from: DVec3, way: DVec3, color: Color) {
    let length = canvas.on_screen(ARROW, from);
    canvas.on_top.arrow(from, way.normalize_or_zero() * length, 2.0, color);
}

pub fn probe(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let Some((probe, at_rest)) = scene.probing().probe().zip(scene.probing().at_rest()) else { return Ok(()) };
    figure(canvas, &probe, probe.center, palette::PROBE, 0.5);
    // The dot keeps it in sight from afar, and under the ground.
    canvas.on_top.dot(probe.center, 7.5, palette::EDGE);
    canvas.on_top.dot(probe.center, 5.5, palette::PROBE);
    let (at, radius) = (short(scene, probe.center), text::number(probe.radius));
    let words = match scene.settings.probe.half_extents {
        Some(half_extents) => format!("box probe at {at}, half extents {}", text::vector(half_extents)),
        None if probe.half_axis() == DVec3::ZERO => format!("probe at {at}, radius {radius}"),
        None => format!("capsule probe at {at}, radius {radius}"),
    };
    canvas.legend(Swatch::Dot(palette::PROBE), words);
    if let Some(to) = probe.to {
        figure(canvas, &probe, to, palette::PROBE, 0.16);
        canvas.on_top.dashes([probe.center, to], 1.5, palette::PROBE);
        canvas.legend(Swatch::Line(palette::PROBE, 1.5), format!("its move to {}", short(scene, to)));
    }
    if let Ok(throw) = scene.probing().throw() {
        figure(canvas, &probe, at_rest.center, palette::PROBE, 0.16);
        trail(canvas, &throw, scene.timeline(Clock::Throw)?.step());
    }
    Ok(())
}

/// A point with no more digits than the picture can show.
fn short(scene: &Scene, point: DVec3) -> String {
    let scale = 10_f64.powf(-scene.drag_step().log10().floor());
    text::vector((point * scale).round() / scale)
}

fn trail(canvas: &mut Canvas, throw: &Simulation, tick: usize) {
    let ticks = &throw.tick_positions()[..=tick.min(throw.tick())];
    let now = ticks[ticks.len() - 1];
    // The trail has the turns within ticks too, so it is cut where the present tick comes up in it.
    let end = (tick..throw.trail().len()).find(|&index| throw.trail()[index] == now).unwrap_or(throw.trail().len() - 1);
    canvas.live.path(throw.trail()[end.saturating_sub(MOST_LIVE)..=end].iter().copied(), 1.5, palette::PROBE);
    for &position in ticks.iter().rev().take(MOST_LIVE) {
        canvas.live.dot(position, 4.0, palette::PROBE);
    }
    canvas.legend(Swatch::Line(palette::PROBE, 1.5), format!("its trail, with a dot for each tick up to {tick}"));
}

pub fn contacts(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (found, mesh) = (scene.probing().answer()?, scene.collision().query_collider()?.mesh().clone());
    if let Ok(throw) = scene.probing().throw() {
        impacts(scene, canvas, &throw, &found.probe, &mesh)?;
    } else if !scene.shows(Layer::Explain) {
        let touched = found.contacts.iter().map(|contact| contact.triangle);
        let hit = if matches!(found.answer.outcome, Outcome::Cell(_) | Outcome::Contact(_)) {
            Vec::new()
        } else {
            found.answer.outcome.triangles()
        };
        for triangle in touched.chain(hit).take(MOST_LIVE) {
            canvas.live.outlined_face(mesh.triangle(triangle), 0.3, 2.5, palette::HIT);
        }
    }
    overlaps(canvas, &found.contacts);
    outcome(canvas, &found.answer.outcome, &found.probe);
    Ok(())
}

fn overlaps(canvas: &mut Canvas, contacts: &[ContactPoint]) {
    let Some(deepest) = contacts.iter().max_by(|a, b| a.depth.total_cmp(&b.depth)) else { return };
    for contact in contacts.iter().take(MOST_LIVE) {
        canvas.on_top.dot(contact.point, 5.0, palette::HIT);
    }
    canvas.on_top.line([deepest.point, deepest.point - deepest.normal * deepest.depth], 5.0, palette::HIT);
    direction(canvas, deepest.point, deepest.normal, palette::WHITE);
    canvas.legend(
        Swatch::Fill(palette::HIT),
        format!("touches {}, {} deep", text::count(contacts.len(), "triangle"), text::number(deepest.depth)),
    );
    canvas.legend(Swatch::Line(palette::WHITE, 2.0), "normal of the deepest contact");
}

fn outcome(canvas: &mut Canvas, outcome: &Outcome, probe: &Probe) {
    let step = probe.to.unwrap_or(probe.center) - probe.center;
    match outcome {
        Outcome::Cell(_) | Outcome::Contact(_) | Outcome::Closest(None) => {}
        Outcome::Closest(Some(closest)) => {
            canvas.on_top.line([probe.center, closest.point], 2.0, palette::RESULT);
            canvas.on_top.dot(closest.point, 8.0, palette::HIT);
            canvas.legend(
                Swatch::Line(palette::RESULT, 2.0),
                format!("to the closest point: {}", text::number(closest.distance)),
            );
        }
        Outcome::Ray { hit: Some(hit) } => first_hit(canvas, probe.center, step, hit.t, hit.point, hit.normal),
        Outcome::Sweep { hit: Some(hit) } => {
            figure(canvas, probe, probe.center + step * hit.t, palette::HIT, 0.3);
            first_hit(canvas, probe.center, step, hit.t, hit.point, hit.normal);
        }
        Outcome::Ray { hit: None } | Outcome::Sweep { hit: None } => {
            canvas.on_top.line([probe.center, probe.center + step], 2.5, palette::RESULT);
            canvas.legend(Swatch::Line(palette::RESULT, 2.5), "the move hits nothing");
        }
        Outcome::Slide(slide) => {
            canvas.on_top.path(slide.path.iter().copied(), 2.5, palette::RESULT);
            figure(canvas, probe, slide.end, palette::RESULT, 0.3);
            if let [_, turns @ .., _] = &slide.path[..] {
                turns.iter().for_each(|&turn| canvas.on_top.dot(turn, 8.0, palette::HIT));
            }
            let blocked = !outcome.triangles().is_empty();
            canvas.legend(
                Swatch::Line(palette::RESULT, 2.5),
                if blocked { "the move, sliding along what it hits" } else { "the move hits nothing" },
            );
            if blocked {
                canvas.legend(Swatch::Fill(palette::HIT), "hit on the move");
            }
        }
    }
}

fn first_hit(canvas: &mut Canvas, from: DVec3, step: DVec3, t: f64, point: DVec3, normal: DVec3) {
    let stop = from + step * t;
    canvas.on_top.line([from, stop], 2.5, palette::PROBE);
    canvas.on_top.arrow(stop, step.reflect(normal) * (1.0 - t), 2.5, palette::RESULT);
    canvas.on_top.dot(point, 9.0, palette::HIT);
    direction(canvas, point, normal, palette::WHITE);
    canvas.legend(Swatch::Fill(palette::HIT), format!("first hit, at t = {}", text::significant(t, 4)));
    canvas.legend(Swatch::Line(palette::WHITE, 2.0), "its normal");
    canvas.legend(Swatch::Line(palette::RESULT, 2.5), "the rest of the move, reflected");
}

fn impacts(scene: &Scene, canvas: &mut Canvas, throw: &Simulation, probe: &Probe, mesh: &Mesh) -> Drawn {
    let now = scene.timeline(Clock::Throw)?.step();
    let bounces = || throw.bounces().iter().take_while(|bounce| bounce.tick <= now);
    for bounce in bounces().take(MOST_LIVE) {
        canvas.live.dot(bounce.point, 7.0, palette::RESULT);
    }
    if let Some(last) = bounces().last() {
        direction(canvas, last.point, last.velocity, palette::RESULT);
        canvas.legend(Swatch::Dot(palette::RESULT), format!("bounces: {}", bounces().count()));
    }
    let misses: Vec<_> = throw.misses().iter().take_while(|miss| miss.tick <= now).collect();
    for miss in misses.iter().take(16) {
        canvas.live.outlined_face(mesh.triangle(miss.hit.triangle), 0.3, 2.5, palette::HIT);
        canvas.on_top.line([miss.from, miss.to], 4.0, palette::HIT);
        figure(canvas, probe, miss.from.lerp(miss.to, miss.hit.t), palette::HIT, 0.3);
        canvas.label(miss.hit.point, format!("missed at tick {}", miss.tick), palette::WHITE);
    }
    if !misses.is_empty() {
        let test = name_of(&scene.settings.throw.test);
        canvas.legend(
            Swatch::Line(palette::HIT, 4.0),
            format!("a tick in which the {test} test missed what a sweep hits"),
        );
    }
    Ok(())
}

pub fn explanation(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (found, mesh) = (scene.probing().answer()?, scene.collision().query_collider()?.mesh().clone());
    let Some(explanation) = &found.answer.explanation else { return Ok(()) };
    let color = if explanation.index == crate::query::IndexKind::Grid { palette::CELLS } else { palette::TREE };
    for &bounds in explanation.visited.iter().take(MOST_LIVE) {
        canvas.live.wire_box(bounds, color);
    }
    canvas.legend(
        Swatch::Line(color, 1.0),
        format!("{} visited", text::count(explanation.visited.len(), explanation.index.unit())),
    );
    for (verdict, color, width) in [
        (Verdict::FacingAway, palette::FACING_AWAY, 1.0),
        (Verdict::TooFar, palette::TOO_FAR, 1.0),
        (Verdict::Hit, palette::HIT, 2.5),
    ] {
        for triangle in explanation.with_verdict(verdict).take(MOST_LIVE) {
            canvas.live.outlined_face(mesh.triangle(triangle), 0.3, width, color);
        }
        let [count, tested, all] =
            [explanation.with_verdict(verdict).count(), explanation.triangles.len(), explanation.brute_force]
                .map(text::thousands);
        let of_all = if verdict == Verdict::Hit {
            format!(" of {tested} tested; brute force tests {all}")
        } else {
            String::new()
        };
        canvas.legend(Swatch::Fill(color), format!("{}: {count}{of_all}", verdict.label()));
    }
    Ok(())
}
