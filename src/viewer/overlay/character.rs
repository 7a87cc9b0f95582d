//! The skeleton, the hitboxes and their hierarchy, and bullets.

use super::{Canvas, Drawn, Swatch, palette};
use crate::character::BulletOutcome;
use crate::sorting::Order;
use crate::text;
use crate::viewer::draw::Color;
use crate::viewer::scene::Scene;
use crate::viewer::settings::{Layer, Topic};

/// The opacity of a box. Several lie over most of the skin, which must still show.
const FILL: f64 = 0.17;

pub fn skeleton(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let pose = scene.actor().pose()?;
    let Some(character) = scene.character() else { return Ok(()) };
    for (_, bone) in character.bones(&pose) {
        canvas.on_top.line(bone, 2.0, palette::BONE);
    }
    for joint in 0..character.joints().len() {
        canvas.on_top.dot(character.world_from_joint(&pose, joint).translation, 6.0, palette::BONE);
    }
    canvas.legend(
        Swatch::Line(palette::BONE, 2.0),
        format!("skeleton: {}", text::count(character.joints().len(), "joint")),
    );
    Ok(())
}

pub fn hitboxes(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let hitboxes = scene.actor().posed_hitboxes()?;
    let mut glow = scene.shooting.glow.clone();
    if let Some(probe) = scene.probing().probe() {
        glow.extend(hitboxes.test_point(probe.center).indices.into_iter().map(|joint| (joint, 1.0)));
        glow.extend(probe.to.and_then(|to| hitboxes.shoot(probe.center, to).hit).map(|hit| (hit.index, 1.0)));
    }
    let (mut count, limbs) = (0, scene.actor().hitboxes()?.limbs());
    let is_classic = scene.settings.is_classic();
    for (joint, shape) in hitboxes.boxes() {
        count += 1;
        // From afar a firm outline on every box would merge into one blot.
        let size_on_screen = shape.bounds().diagonal() / canvas.on_screen(1.0, shape.center);
        let color = if is_classic { palette::WHITE } else { palette::of_limb(limbs[joint]) };
        let firmness = (size_on_screen / 60.0).clamp(0.1, 0.9);
        let plain = color.with_alpha(firmness);
        match glow.get(&joint) {
            Some(&glow) => {
                canvas.live.filled_box(shape, palette::HIT.with_alpha(0.3 * glow));
                canvas.live.outlined_box(shape, 1.2 + 2.0 * glow as f32, plain.mix(palette::HIT, glow * 2.0));
                canvas.label(shape.center, scene.actor().joint_name(joint), palette::WHITE);
            }
            None if is_classic => canvas.live.outlined_box(shape, 1.2, plain),
            None => {
                canvas.glass.box_toward(canvas.view.camera.forward(), shape, color.with_alpha(FILL * firmness));
                canvas.live.outlined_box(shape, 1.2, plain);
            }
        }
    }
    match is_classic {
        true => canvas.legend(Swatch::Line(palette::WHITE, 1.2), format!("hitboxes: {count}")),
        false => canvas.legend(Swatch::Fill(palette::of_limb(0)), format!("hitboxes: {count}, a colour for each limb")),
    }
    if !glow.is_empty() {
        canvas.legend(Swatch::Line(palette::HIT, 3.0), "hitbox that is hit");
    }
    Ok(())
}

pub fn hierarchy(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let hitboxes = scene.actor().posed_hitboxes()?;
    let level = (scene.settings.character.hierarchy_level as usize).min(hitboxes.levels() - 1);
    let volumes: Vec<_> = hitboxes.volumes().into_iter().filter(|volume| volume.level == level).collect();
    for volume in &volumes {
        canvas.live.outlined_box(volume.shape, 1.8, palette::TREE);
    }
    canvas.legend(
        Swatch::Line(palette::TREE, 1.8),
        format!("level {level} of the hierarchy: {}", text::count(volumes.len(), "volume")),
    );
    Ok(())
}

pub fn uncovered(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let outside = scene.actor().hitboxes()?.outside(&*scene.actor().pose()?);
    for vertex in outside.iter().take(super::MOST_LIVE) {
        canvas.on_top.dot(vertex.position, 6.0, palette::MISMATCH);
    }
    let count: usize = outside.iter().map(|vertex| vertex.copies).sum();
    canvas.legend(Swatch::Dot(palette::MISMATCH), format!("vertices outside every hitbox: {}", text::thousands(count)));
    Ok(())
}

pub fn bare(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let bare = scene.actor().bare_skin()?;
    for &(piece, _) in &bare.pieces {
        // Shaded, so that a wide patch keeps its shape.
        let slant = 1.0 - piece.normal().dot(canvas.view.camera.forward()).abs();
        canvas.live.face(piece, palette::MISMATCH.mix(palette::EDGE, 0.4 * slant).with_alpha(0.85));
    }
    if !bare.pieces.is_empty() {
        let share = text::significant(bare.share * 100.0, 2);
        canvas.legend(Swatch::Fill(palette::MISMATCH), format!("skin in no box: {share}%"));
    }
    Ok(())
}

pub fn air(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (airs, limbs) = (scene.actor().air()?, scene.actor().hitboxes()?.limbs());
    for air in airs.iter() {
        let color = palette::of_limb(limbs[air.joint]).mix(palette::AIR, 0.35);
        air.points.iter().for_each(|&point| canvas.glass.dot(point, 2.6, color));
    }
    if let Some(most) = airs.iter().max_by_key(|air| air.points.len()).filter(|air| !air.points.is_empty()) {
        let (name, share) = (scene.actor().joint_name(most.joint), most.share * 100.0);
        canvas.legend(Swatch::Dot(palette::AIR), format!("air in the boxes; most in {name}, {share:.0}% of it"));
    }
    Ok(())
}

pub fn bullets(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let shooting = &scene.shooting;
    for bullet in shooting.bullets.all() {
        let color = palette::PROBE.with_alpha(bullet.opacity());
        canvas.live.path(bullet.trail.iter().copied(), 1.2, color);
        if !scene.settings.character.swept_bullets {
            bullet.trail.iter().for_each(|&tick| canvas.live.dot(tick, 4.0, color));
        }
        canvas.on_top.dot(bullet.position(), 8.0, color);
    }
    if !shooting.bullets.all().is_empty() {
        canvas.legend(Swatch::Dot(palette::PROBE), "bullet");
    }
    marks(scene, canvas);
    if scene.shows(Layer::Explain) {
        visited_volumes(scene, canvas)?;
    }
    Ok(())
}

/// What the shots so far have left, and the verdict on the last.
fn marks(scene: &Scene, canvas: &mut Canvas) {
    let mut counts: Vec<(Color, &str, usize)> = Vec::new();
    for record in &scene.shooting.log {
        let Some(place) = record.place(scene) else { continue };
        let (color, meaning, width) = match record.outcome {
            BulletOutcome::Hit { .. } => (palette::HIT, "shots that hit a box", 7.0),
            BulletOutcome::Skipped { .. } => (palette::TOO_FAR, "shots that skipped a box", 9.0),
            BulletOutcome::Pierced { .. } => (palette::WHITE, "shots through bare skin", 9.0),
            BulletOutcome::Level | BulletOutcome::Expired => (palette::PROBE, "shots that hit the level", 5.0),
        };
        canvas.live.dot(place, width + 3.0, palette::EDGE);
        canvas.live.dot(place, width, color);
        match counts.iter_mut().find(|known| known.1 == meaning) {
            Some(known) => known.2 += 1,
            None => counts.push((color, meaning, 1)),
        }
    }
    counts.order_by_key(|known| known.1);
    for (color, meaning, count) in counts {
        canvas.legend(Swatch::Dot(color), format!("{meaning}: {count}"));
    }
    if let Some(last) = scene.shooting.log.front() {
        canvas.verdict(Topic::Shot, last.verdict(scene));
        if let (BulletOutcome::Skipped { joint } | BulletOutcome::Pierced { joint }, Some(place)) =
            (last.outcome, last.place(scene))
        {
            canvas.label(place, format!("through {}", scene.actor().joint_name(joint)), palette::TOO_FAR);
        }
    }
}

/// Those of the last bullet that hit, or else of the probe.
fn visited_volumes(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let hitboxes = scene.actor().posed_hitboxes()?;
    let mut visited = scene.shooting.visited.clone();
    if let Some(probe) = scene.probing().probe().filter(|_| visited.is_empty()) {
        let volumes = hitboxes.volumes();
        let visit = |volume: usize| visited.push(volumes[volume].shape);
        match probe.to {
            Some(to) => drop(hitboxes.shoot_visiting(probe.center, to, visit)),
            None => drop(hitboxes.test_point_visiting(probe.center, visit)),
        }
    }
    for &volume in &visited {
        canvas.live.outlined_box(volume, 1.5, palette::TOO_FAR.with_alpha(0.8));
    }
    if !visited.is_empty() {
        let text = format!("volumes tested: {}, against {} for every box", visited.len(), hitboxes.boxes().count());
        canvas.legend(Swatch::Line(palette::TOO_FAR, 1.5), text);
    }
    Ok(())
}
