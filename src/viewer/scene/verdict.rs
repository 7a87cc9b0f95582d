//! One sentence on what became of the probe, the walker or the ruler.

use glam::DVec3;

use super::probe::Probing;
use super::{Clock, ProbeAnswer, Scene, words};
use crate::arrays::Mapped;
use crate::boxes::BoxHit;
use crate::query::inside::Solids;
use crate::query::{Closest, Collider, CollisionTest, Outcome, Simulation, SimulationState, SweepHit};
use crate::steering;
use crate::viewer::settings::Layer;
use crate::{World, text};

/// Where a point is among the solids. Each names a triangle.
pub(super) enum Whereabouts {
    /// With the nearest surface.
    InTheOpen(Closest),
    /// With how far the floor is above it.
    UnderFloor(u32, f64),
    Inside(u32),
}

impl Whereabouts {
    pub fn of(collider: &Collider, world: &World, point: DVec3) -> Self {
        let (bounds, nearest) = (collider.mesh().bounds(), collider.closest(point));
        let way_out =
            world.up.vector() * (world.up.height(bounds.size()) + world.up.height(point - bounds.center()).abs());
        let Some(above) = collider.ray(point, point + way_out).filter(|hit| hit.back_face && hit.t > 0.0) else {
            return Self::InTheOpen(nearest);
        };
        match collider.ray(point, point - way_out) {
            None => Self::UnderFloor(above.triangle, above.point.distance(point)),
            // The cheap rays above spare most points this test, which casts a hundred.
            Some(_) if Solids::new(collider, world, collider.mesh().rounding_within(bounds)).contains(point) => {
                Self::Inside(above.triangle)
            }
            Some(_) => Self::InTheOpen(nearest),
        }
    }
}

impl Probing<'_> {
    pub fn verdict(&self) -> Option<String> {
        if let Ok(throw) = self.throw() {
            return Some(self.of_throw(&throw));
        }
        let found = self.answer().ok()?;
        Some(match (&found.answer.outcome, found.probe.to) {
            (Outcome::Ray { .. } | Outcome::Sweep { .. } | Outcome::Slide(_), Some(to)) => self.of_move(&found, to),
            _ => self.of_rest(&found),
        })
    }

    fn length(&self, length: f64) -> String {
        self.scene.settings.units.describe(length)
    }

    fn name(&self, triangle: u32) -> String {
        self.scene.collision().name_of(triangle)
    }

    fn of_rest(&self, found: &ProbeAnswer) -> String {
        let (probe, scene) = (found.probe, self.scene);
        let deepest = found.contacts.iter().max_by(|a, b| a.depth.total_cmp(&b.depth));
        let of_mesh = match (&found.whereabouts, deepest) {
            (&Whereabouts::UnderFloor(floor, depth), _) => {
                format!("The probe is {} under the floor of {}", self.length(depth), self.name(floor))
            }
            (&Whereabouts::Inside(solid), _) => format!("The probe is inside {}, which is solid", self.name(solid)),
            (_, Some(contact)) => {
                format!("The probe touches {}, {} deep", self.name(contact.triangle), self.length(contact.depth))
            }
            (Whereabouts::InTheOpen(nearest), None) => {
                let way = (nearest.point - probe.center).normalize_or(DVec3::X);
                let (gap, name) = (nearest.distance - probe.shape.reach_along(way), self.name(nearest.triangle));
                let place = if scene.settings.world().is_walkable(-way) { "above" } else { "from" };
                if gap > 0.0 {
                    format!("The probe is {} {place} {name}", self.length(gap))
                } else {
                    format!("The probe is beside {name}")
                }
            }
        };
        let boxes = scene.shows(Layer::Boxes).then(|| scene.collision().boxes().ok()).flatten();
        let holders = boxes.map(|boxes| boxes.query(probe.center, None).inside).unwrap_or_default();
        let of_boxes = match holders.len() {
            0 => String::new(),
            count => {
                let names = text::some_of(holders.iter().map(String::as_str), 2);
                format!(", and inside the {} of {names}", if count == 1 { "box" } else { "boxes" })
            }
        };
        let of_cell = match scene.shows(Layer::Cell).then(|| self.nearby().ok()).flatten() {
            Some(near) if near.triangles.is_empty() => ". Its cell is empty".to_owned(),
            Some(near) if near.own.triangles.is_empty() => {
                let (triangles, cells) = (near.triangles.len(), near.others.len());
                let [triangles, cells] = [text::count(triangles, "triangle"), text::count(cells, "other cell")];
                format!(". Its own cell is empty; it reaches {triangles} in {cells}")
            }
            _ => String::new(),
        };
        format!("{of_mesh}{of_boxes}{of_cell}")
    }

    /// The collision box that stops the move before the mesh does, if one is shown.
    pub fn blocking_box(&self, found: &ProbeAnswer) -> Option<BoxHit> {
        let boxes = self.scene.shows(Layer::Boxes).then(|| self.scene.collision().boxes().ok())??;
        let hit = boxes.query(found.probe.center, found.probe.to).hit?;
        let moves = matches!(found.answer.outcome, Outcome::Ray { .. } | Outcome::Sweep { .. } | Outcome::Slide(_));
        (moves && mesh_hit(found).is_none_or(|(t, _)| hit.t < t)).then_some(hit)
    }

    fn of_move(&self, found: &ProbeAnswer, to: DVec3) -> String {
        let (whole, on_mesh) = (found.probe.center.distance(to), mesh_hit(found));
        let (actor, of_box) = (self.scene.actor(), self.blocking_box(found));
        let first_stop = of_box.as_ref().map(|hit| hit.t).or(on_mesh.map(|(t, _)| t));
        // A character alone is the mesh too, and its skin lies inside its hitboxes.
        let is_first = |t: f64| !self.scene.has_level() || first_stop.is_none_or(|stop| t <= stop);
        let hitboxes = self.scene.shows(Layer::Hitboxes).then(|| actor.posed_hitboxes().ok()).flatten();
        if let Some(hit) = hitboxes.and_then(|it| it.shoot(found.probe.center, to).hit).filter(|hit| is_first(hit.t)) {
            return format!("Hits the hitbox of {} after {}", actor.joint_name(hit.index), self.length(whole * hit.t));
        }
        if let Some(hit) = of_box {
            let name = words::name(&hit.name);
            let of_box = match hit.t {
                0.0 => format!("Starts inside the box of {name}"),
                t => format!("Blocked by the box of {name} after {}", self.length(whole * t)),
            };
            return match on_mesh {
                None => format!("{of_box}; the mesh itself is clear"),
                Some((t, _)) => format!("{of_box}; the mesh itself is clear for {}", self.length(whole * t)),
            };
        }
        let Some((t, triangle)) = on_mesh else { return format!("The move of {} is clear", self.length(whole)) };
        let name = self.name(triangle);
        match (&found.answer.outcome, found.first_hit) {
            (Outcome::Ray { .. }, _) => format!("The ray hits {name} after {}", self.length(whole * t)),
            (_, Some(SweepHit { started_inside: true, depth, .. })) => {
                format!("The move starts {} deep in {name}", self.length(depth))
            }
            (Outcome::Slide(slide), _) => {
                let slid = slide.end.distance(found.probe.center.lerp(to, t));
                let then =
                    if slid > whole * 0.01 { format!(", then slides {}", self.length(slid)) } else { String::new() };
                format!("Blocked by {name} after {}{then}", self.length(whole * t))
            }
            _ => format!("Blocked by {name} after {}", self.length(whole * t)),
        }
    }

    fn of_throw(&self, throw: &Simulation) -> String {
        let settings = &self.scene.settings.throw;
        if let Some(miss) = throw.misses().first() {
            let (name, step) = (self.name(miss.hit.triangle), self.length(miss.from.distance(miss.to)));
            let wall = match self.thickness_at(&miss.hit) {
                Some(thickness) => format!("the wall is {} thick", self.length(thickness)),
                None => "it is a sheet with no thickness".to_owned(),
            };
            return format!(
                "Went through {name} at tick {}: a step of {step}, and {wall}. A swept test would have stopped it",
                miss.tick
            );
        }
        let time = words::seconds(throw.tick() as f64 / settings.tick_rate);
        let end = match throw.state() {
            SimulationState::AtRest => format!("came to rest after {time}"),
            SimulationState::Gone => format!("left the level after {time}"),
            SimulationState::Moving | SimulationState::OutOfTicks => format!("was still moving after {time}"),
        };
        let touched = |point| Some(self.name(self.scene.collision().query_collider().ok()?.closest(point).triangle));
        let why = if settings.test == CollisionTest::Swept { ". A swept test never tunnels" } else { "" };
        match throw.bounces().first().and_then(|bounce| Some((touched(bounce.point)?, bounce.tick))) {
            Some((name, tick)) => format!("Bounced off {name} at tick {tick}, and {end}{why}"),
            None => format!("Bounced off nothing, and {end}"),
        }
    }

    /// To the far side of the same part, straight in from where it was met.
    fn thickness_at(&self, hit: &SweepHit) -> Option<f64> {
        let collider = self.scene.collision().query_collider().ok()?;
        let (mesh, face) = (collider.mesh(), collider.mesh().triangle(hit.triangle));
        let (part, inward) = (mesh.part_of(hit.triangle), -face.normal() * face.normal().dot(hit.normal).signum());
        // A hair off any edge that it was met on, where the ray would run along the next face.
        let start = hit.point.lerp(face.centroid(), 1e-3);
        let is_far_side = |index| mesh.part_of(index) == part && mesh.triangle(index).normal().dot(inward) > 0.0;
        let exit = collider.ray_where(start, start + inward * mesh.parts()[part].bounds.diagonal(), is_far_side)?;
        Some(exit.point.distance(start)).filter(|&thickness| thickness > mesh.rounding_within(face.bounds()))
    }
}

/// The share of the move at which the query's answer first meets the mesh, and the triangle.
fn mesh_hit(found: &ProbeAnswer) -> Option<(f64, u32)> {
    match &found.answer.outcome {
        Outcome::Ray { hit } => hit.map(|hit| (hit.t, hit.triangle)),
        Outcome::Slide(slide) if slide.normals.is_empty() => None,
        _ => found.first_hit.map(|hit| (hit.t, hit.triangle)),
    }
}

impl Scene {
    pub fn walk_verdict(&self) -> Option<String> {
        let (walk, units) = (self.steering().walk().ok()?, self.settings.units);
        let (length, time) = (units.describe(walk.length), words::seconds(self.timeline(Clock::Walk).ok()?.duration));
        Some(match walk.outcome {
            steering::Outcome::Arrived => {
                let room =
                    walk.min_clearance.map(|room| format!(", never nearer an obstacle than {}", units.describe(room)));
                format!("The walker arrives after {length} and {time}{}", room.unwrap_or_default())
            }
            steering::Outcome::Collided => format!("The walker collides after {length}"),
            steering::Outcome::Stuck => match self.steering().barrier().as_deref() {
                Ok(Some(barrier)) => format!("The walker is stuck after {length}. In the way is {}", barrier.message),
                Ok(None) => {
                    format!("The walker is stuck after {length}. There is a way, but the forces do not lead along it")
                }
                Err(_) => format!("The walker is stuck after {length}"),
            },
        })
    }

    pub fn ruler_verdict(&self) -> Option<String> {
        let (&[from, to], up, units) = (self.settings.view.ruler.first_chunk()?, self.settings.up, self.settings.units);
        let (across, rise) = (up.ground(to - from).length(), up.height(to - from));
        let [whole, level, height] = [from.distance(to), across, rise.abs()].mapped(|length| units.describe(length));
        let (way, degrees) = (if rise < 0.0 { "down" } else { "up" }, rise.abs().atan2(across).to_degrees());
        Some(format!("The points are {whole} apart: {level} across and {height} {way}, a slope of {degrees:.0}°"))
    }
}
