//! The probe, what its query found and how, and its throw.

use glam::DVec3;

use super::{Canvas, Drawn, MOST_LIVE, Swatch, palette};
use crate::arrays::Mapped;
use crate::query::{ContactPoint, Outcome, Simulation, Verdict};
use crate::viewer::draw::Color;
use crate::viewer::scene::{Clock, Probe, ProbeAnswer, Scene, words};
use crate::viewer::settings::{Layer, Topic, name_of};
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

/// With its shadow.
fn grounded_figure(canvas: &mut Canvas, probe: &Probe, center: DVec3, color: Color, alpha: f64) {
    let up = canvas.view.camera.up.vector();
    canvas.drop_line(center, probe.radius, probe.shape.reach_along(-up), color);
    figure(canvas, probe, center, color, alpha);
}

fn direction(canvas: &mut Canvas, from: DVec3, way: DVec3, color: Color) {
    let length = canvas.on_screen(ARROW, from);
    canvas.on_top.arrow(from, way.normalize_or_zero() * length, 2.0, color);
}

pub fn probe(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let Some((probe, at_rest)) = scene.probing().probe().zip(scene.probing().at_rest()) else { return Ok(()) };
    grounded_figure(canvas, &probe, probe.center, palette::PROBE, 0.5);
    canvas.verdict(Topic::Probe, scene.probing().verdict());
    // The dot keeps it in sight from afar, and under the ground.
    canvas.on_top.dot(probe.center, 7.5, palette::EDGE);
    canvas.on_top.dot(probe.center, 5.5, palette::PROBE);
    canvas.legend(Swatch::Dot(palette::PROBE), describe(scene, &probe));
    if let Some(to) = probe.to {
        grounded_figure(canvas, &probe, to, palette::PROBE, 0.16);
        canvas.on_top.dashes([probe.center, to], 1.5, palette::PROBE);
        canvas.legend(Swatch::Line(palette::PROBE, 1.5), format!("its move to {}", short(scene, to)));
    }
    if let Ok(throw) = scene.probing().throw() {
        grounded_figure(canvas, &probe, at_rest.center, palette::PROBE, 0.16);
        trail(canvas, &throw, scene.timeline(Clock::Throw)?.step());
    }
    Ok(())
}

fn describe(scene: &Scene, probe: &Probe) -> String {
    let (at, settings) = (short(scene, probe.center), &scene.settings);
    let radius = if settings.is_classic() { text::number(probe.radius) } else { settings.units.describe(probe.radius) };
    match settings.probe.half_extents {
        Some(half_extents) => format!("box probe at {at}, {}", words::size(half_extents * 2.0, settings.units)),
        None if probe.half_axis() == DVec3::ZERO => format!("probe at {at}, radius {radius}"),
        None => format!("capsule probe at {at}, radius {radius}"),
    }
}

/// A point with no more digits than the picture can show.
fn short(scene: &Scene, point: DVec3) -> String {
    let scale = 10_f64.powf(-scene.drag_step().log10().floor());
    (if scene.settings.is_classic() { text::vector } else { words::vector })((point * scale).round() / scale)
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
    let is_classic = scene.settings.is_classic();
    if let Some(hit) = scene.probing().blocking_box(&found).filter(|_| !is_classic) {
        // The move ends at the box, so what it would have met of the mesh is not drawn.
        canvas.on_top.line([found.probe.center, hit.point], 2.5, palette::PROBE);
        ghost(canvas, &found.probe, hit.point, palette::HIT);
        overlaps(scene, canvas, &found.contacts);
        return Ok(());
    }
    if let Ok(throw) = scene.probing().throw() {
        impacts(scene, canvas, &throw, &found.probe, &mesh)?;
        if !is_classic {
            return Ok(());
        }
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
    overlaps(scene, canvas, &found.contacts);
    if is_classic {
        super::classic::query_legend(canvas, &found.answer.outcome);
    } else {
        legend(scene, canvas, &found);
    }
    outcome(canvas, &found.answer.outcome, &found.probe);
    Ok(())
}

/// The probe where it stops.
fn ghost(canvas: &mut Canvas, probe: &Probe, center: DVec3, color: Color) {
    grounded_figure(canvas, probe, center, color, 0.3);
    // The dot keeps it in sight from afar.
    canvas.on_top.dot(center, 11.0, palette::WHITE);
    canvas.on_top.dot(center, 8.0, color);
    canvas.label(center, "stops here", palette::WHITE);
    canvas.legend(Swatch::Dot(color), "where the probe stops");
}

fn overlaps(scene: &Scene, canvas: &mut Canvas, contacts: &[ContactPoint]) {
    let Some(deepest) = contacts.iter().max_by(|a, b| a.depth.total_cmp(&b.depth)) else { return };
    for contact in contacts.iter().take(MOST_LIVE) {
        canvas.on_top.dot(contact.point, 5.0, palette::HIT);
    }
    canvas.on_top.line([deepest.point, deepest.point - deepest.normal * deepest.depth], 5.0, palette::HIT);
    direction(canvas, deepest.point, deepest.normal, palette::WHITE);
    let settings = &scene.settings;
    let depth =
        if settings.is_classic() { text::number(deepest.depth) } else { settings.units.describe(deepest.depth) };
    let touched = text::count(contacts.len(), "triangle");
    canvas.legend(Swatch::Fill(palette::HIT), format!("touches {touched}, {depth} deep"));
    canvas.legend(Swatch::Line(palette::WHITE, 2.0), "normal of the deepest contact");
}

fn outcome(canvas: &mut Canvas, outcome: &Outcome, probe: &Probe) {
    let step = probe.to.unwrap_or(probe.center) - probe.center;
    match outcome {
        Outcome::Cell(_) | Outcome::Contact(_) | Outcome::Closest(None) => {}
        Outcome::Closest(Some(closest)) => {
            canvas.on_top.line([probe.center, closest.point], 2.0, palette::RESULT);
            canvas.on_top.dot(closest.point, 8.0, palette::HIT);
        }
        Outcome::Ray { hit: Some(hit) } => first_hit(canvas, probe.center, step, hit.t, hit.point, hit.normal),
        Outcome::Sweep { hit: Some(hit) } => {
            grounded_figure(canvas, probe, probe.center + step * hit.t, palette::HIT, 0.3);
            first_hit(canvas, probe.center, step, hit.t, hit.point, hit.normal);
        }
        Outcome::Ray { hit: None } | Outcome::Sweep { hit: None } => {
            canvas.on_top.line([probe.center, probe.center + step], 2.5, palette::RESULT);
        }
        Outcome::Slide(slide) => {
            canvas.on_top.path(slide.path.iter().copied(), 2.5, palette::RESULT);
            grounded_figure(canvas, probe, slide.end, palette::RESULT, 0.3);
            if let [_, turns @ .., _] = &slide.path[..] {
                turns.iter().for_each(|&turn| canvas.on_top.dot(turn, 8.0, palette::HIT));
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
}

/// It names the colours and no more, since the verdict gives the result.
fn legend(scene: &Scene, canvas: &mut Canvas, found: &ProbeAnswer) {
    let result = Swatch::Line(palette::RESULT, 2.5);
    match &found.answer.outcome {
        Outcome::Closest(Some(closest)) => {
            canvas.legend(result, format!("to the closest point: {}", scene.settings.units.describe(closest.distance)));
        }
        Outcome::Ray { hit: Some(_) } | Outcome::Sweep { hit: Some(_) } => {
            canvas.legend(result, "the rest of the move, reflected");
            canvas.legend(Swatch::Fill(palette::HIT), "first hit, with its normal in white");
        }
        Outcome::Slide(slide) if !slide.normals.is_empty() => {
            canvas.legend(Swatch::Dot(palette::RESULT), "where the probe stops, after sliding");
            canvas.legend(Swatch::Fill(palette::HIT), "hit on the move");
        }
        _ => {}
    }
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
        let test = if scene.settings.is_classic() { name_of(&scene.settings.throw.test) } else { "game's".to_owned() };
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
                .mapped(text::thousands);
        let of_all = if verdict == Verdict::Hit {
            format!(" of {tested} tested; brute force tests {all}")
        } else {
            String::new()
        };
        canvas.legend(Swatch::Fill(color), format!("{}: {count}{of_all}", verdict.label()));
    }
    Ok(())
}
