//! Where the agent can get to, the slope of the ground, and the user's own capsule.

use super::{Canvas, Drawn, Swatch, palette};
use crate::arrays::Mapped;
use crate::geometry::Triangle;
use crate::text;
use crate::viewer::draw::{Color, Sketch};
use crate::viewer::scene::Scene;
use crate::viewer::settings::Topic;

/// In radii: how far a tint floats over the ground, so that the two do not flicker through each other.
const LIFT: f64 = 0.08;

/// On dense ground, more contacts than this would be one blot.
const MOST_CONTACTS: usize = 32;

const TRAPPED: Color = palette::PROBE;

/// From level to the agent's limit.
const GENTLE: &[Color] = palette::HEAT.split_at(3).0;
const AT_LIMIT: Color = palette::MISMATCH;
const TOO_STEEP: Color = Color::rgb(190, 84, 52);

/// In degrees: a face this near the limit may be a floor in one engine and a wall in the next.
const BORDERLINE: f64 = 1.0;
/// In degrees: a steeper face is plainly a wall, and is left as it is.
const WALL: f64 = 85.0;

pub fn reach(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (world, check) = (scene.settings.world(), &scene.settings.check);
    let lift = world.up.vector() * world.agent.radius * LIFT;
    for &spawn in check.spawn.iter().chain(&check.more_spawns) {
        canvas.drop_line(spawn, world.agent.radius, 0.0, palette::WHITE);
        canvas.on_top.dot(spawn, 10.0, palette::WHITE);
        canvas.label(spawn, "spawn", palette::WHITE);
    }
    let faces = scene.exploring().reach_faces()?;
    canvas.keep(&faces, &[], move |faces, sketch| {
        sketch.hidden_opacity = Sketch::FAINT * 1.5;
        for (faces, color) in
            [(&faces.free, palette::FACING.with_alpha(0.4)), (&faces.trapped, TRAPPED.with_alpha(0.6))]
        {
            faces.iter().for_each(|face| sketch.face(Triangle(face.0.mapped(|corner| corner + lift)), color));
        }
    })?;
    canvas.legend(Swatch::Fill(palette::FACING), "where the agent's feet can get to");
    if !faces.trapped.is_empty() {
        canvas.legend(Swatch::Fill(TRAPPED), "where it cannot return from");
    }
    let played = scene.exploring().reach()?.played();
    for goal in &played.goals {
        let (label, color) =
            if goal.reached { ("goal", palette::RESULT) } else { ("goal, out of reach", palette::HIT) };
        canvas.live.path(goal.path.iter().map(|&feet| feet + lift), 2.5, color);
        goal.path.last().into_iter().for_each(|&end| canvas.live.dashes([end, goal.position], 1.0, color));
        canvas.drop_line(goal.position, world.agent.radius, 0.0, color);
        canvas.on_top.dot(goal.position, 10.0, color);
        canvas.label(goal.position, label, color);
    }
    if played.goals.iter().any(|goal| goal.reached) {
        canvas.legend(Swatch::Line(palette::RESULT, 2.5), "its way to a goal");
    }
    Ok(())
}

pub fn slope(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let world = scene.settings.world();
    let (up, limit, lift) = (world.up, world.agent.slope, world.agent.radius * LIFT / 2.0);
    let tuning = [limit, lift, up.vector().y];
    canvas.keep(&scene.collision().collider()?, &tuning, move |collider, sketch| {
        let mesh = collider.mesh();
        for face in (0..mesh.triangle_count() as u32).map(|index| mesh.triangle(index)) {
            let degrees = up.height(face.normal()).clamp(-1.0, 1.0).acos().to_degrees();
            let lifted = Triangle(face.0.mapped(|corner| corner + up.vector() * lift));
            if (degrees - limit).abs() <= BORDERLINE {
                // Outlined too, so that colour is not the only sign.
                sketch.face(lifted, AT_LIMIT.with_alpha(0.85));
                lifted.edges().into_iter().for_each(|edge| sketch.hairline(edge, palette::WHITE));
            } else if degrees < limit {
                sketch.face(lifted, Color::ramp(GENTLE, degrees / limit).with_alpha(0.7));
            } else if degrees < WALL {
                sketch.face(lifted, TOO_STEEP.with_alpha(0.7));
            }
        }
    })?;
    let limit = format!("{}°", text::significant(limit, 3));
    canvas.legend(Swatch::Scale { stops: GENTLE, ends: ["0°".to_owned(), limit.clone()] }, "slope");
    canvas.legend(Swatch::Fill(AT_LIMIT), format!("within {BORDERLINE}° of {limit}"));
    canvas.legend(Swatch::Fill(TOO_STEEP), "too steep to stand on");
    Ok(())
}

pub fn player(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let Some(test) = scene.playtest() else { return Ok(()) };
    let (controller, world) = (&test.controller, test.controller.world());
    let (feet, radius) = (controller.feet(), world.agent.radius);
    let lift = world.up.vector() * radius * LIFT * 2.0;
    for (&(from, _), &(to, _)) in
        test.trail.iter().zip(test.trail.iter().skip(1)).filter(|(_, (_, is_joined))| *is_joined)
    {
        canvas.live.line([from + lift, to + lift], 2.0, palette::CELL);
    }
    // From inside, the capsule would be a veil over everything.
    if canvas.view.camera.position.distance(feet + world.body().1) > world.agent.height / 2.0 + radius {
        super::steering::agent(canvas, world, feet, palette::WHITE);
    }
    for contact in controller.contacts().iter().take(MOST_CONTACTS) {
        canvas.on_top.dot(contact.point, 7.0, palette::HIT);
        if Some(contact.normal) == controller.ground_normal() {
            canvas.on_top.arrow(contact.point, contact.normal * 2.5 * radius, 2.5, palette::NORMAL);
        } else if !world.is_walkable(contact.normal) {
            canvas.on_top.arrow(contact.point, contact.normal * radius, 1.5, palette::HIT);
        }
    }
    canvas.legend(Swatch::Line(palette::CELL, 2.0), "your trail");
    canvas.legend(Swatch::Line(palette::NORMAL, 2.5), "the ground's normal");
    canvas.legend(Swatch::Dot(palette::HIT), "what you touch");
    let ending = test.ending.as_ref().map_or_else(String::new, |ending| format!("{ending}. "));
    canvas.verdict(Topic::Play, format!("{ending}{}", test.verdict(scene)));
    Ok(())
}
