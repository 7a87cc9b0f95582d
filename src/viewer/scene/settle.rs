//! Filling in what the user left open, once, so that it then stays put and is saved with the scene.

use glam::{DVec2, DVec3};

use super::{Nearby, Probe, Same, Scene, Unready};
use crate::arrays::Mapped;
use crate::geometry::{Aabb, cell_middles};
use crate::query::{Collider, RayHit, Shape};
use crate::viewer::camera::View;
use crate::viewer::settings::Layer;
use crate::{Up, World, text};

const PROBE_LAYERS: [Layer; 7] =
    [Layer::Probe, Layer::Contacts, Layer::Explain, Layer::Cell, Layer::Centroids, Layer::Normals, Layer::Facing];
/// How many places on screen are tried for the probe and the character.
const TRIES: u32 = 300;
/// The normals of more triangles than this in one cell run together.
const CROWD: f64 = 8.0;

impl Scene {
    /// Call it in every frame: in a window, some of this has to wait for the tree or the checks.
    pub fn settle(&mut self, viewport: DVec2) {
        if self.settings.camera.position.is_none() && self.settings.camera.focal_point.is_none() {
            match self.chosen().finding() {
                Ok(finding) => {
                    let camera = self.go_to_finding(&finding, &self.view(viewport));
                    self.set_camera(camera);
                }
                Err(Unready::Pending) => return,
                Err(_) if self.look_in_on_the_player(viewport) == Err(Unready::Pending) => return,
                Err(_) => {}
            }
        }
        let view = self.view(viewport);
        let camera = &self.settings.camera;
        if camera.position.is_none() || camera.focal_point.is_none() || camera.direction.is_some() {
            self.set_camera(view.camera);
        }
        if self.lacks_culling() == Ok(true) {
            // Choosing the layer marks this as done, so that culling can be switched off again.
            self.settings.view.cull_back_faces = true;
            self.settings.layers.insert(Layer::BackFaces, true);
        }
        self.settle_character(&view).ok();
        self.settle_route().ok();
        self.settle_probe(&view).ok();
    }

    /// Takes another axis as up, and lets what was placed for the old one be placed anew.
    pub fn turn_up(&mut self, up: Up) {
        let settings = &mut self.settings;
        (settings.up, settings.camera) = (up, Default::default());
        (settings.probe.position, settings.probe.to, settings.throw.velocity) = (None, None, None);
    }

    /// Whether [`Self::settle`] has nothing left to fill in.
    pub fn is_settled(&self) -> bool {
        let lacks_culling = self.lacks_culling().unwrap_or_else(|unready| unready == Unready::Pending);
        self.settings.camera.position.is_some()
            && !(lacks_culling || self.lacks_probe() || self.lacks_character_place())
    }

    /// An interior shows nothing but the backs of its walls until they are culled.
    fn lacks_culling(&self) -> Result<bool, Unready> {
        let settings = &self.settings;
        let is_chosen = settings.view.cull_back_faces || settings.layers.contains_key(&Layer::BackFaces);
        if is_chosen || settings.check.finding.is_some() || !self.has_level() {
            return Ok(false);
        }
        let (collider, world) = (self.collision().opened_collider()?, settings.world());
        Ok(*self.is_interior.get((Same(collider.clone()), world), || is_interior(&collider, &world, self.extent())))
    }

    fn lacks_probe(&self) -> bool {
        let probe = &self.settings.probe;
        let is_wanted = probe.position.is_some() || PROBE_LAYERS.iter().any(|&layer| self.shows(layer));
        let has_nothing_to_meet = matches!(self.collision().shapes(), Err(Unready::Absent(_)));
        is_wanted && (probe.position.is_none() || probe.radius.is_none()) && !has_nothing_to_meet
    }

    fn lacks_character_place(&self) -> bool {
        self.character_stands_apart() && self.settings.character.position.is_none()
    }

    /// What can be seen at places that spiral out from the middle of the view, and how far out each is, from 0 to 1.
    fn spots(&self, view: &View) -> Vec<(RayHit, f64)> {
        const GOLDEN_ANGLE: f64 = 2.399_963;
        let spot = |turn: u32| {
            let out = f64::from(turn) / f64::from(TRIES);
            let place = view.size / 2.0
                + DVec2::from_angle(f64::from(turn) * GOLDEN_ANGLE) * out * view.size.min_element() * 0.45;
            self.collision().pick(view.sight_line(place)).map(|hit| (hit, out))
        };
        (0..TRIES).filter_map(spot).collect()
    }

    fn settle_probe(&mut self, view: &View) -> Result<(), Unready> {
        if !self.lacks_probe() {
            return Ok(());
        }
        let (grid, collider, opened) =
            (self.collision().grid()?, self.collision().collider()?, self.collision().opened_collider()?);
        let radius = *self.settings.probe.radius.insert(self.probing().usual_radius());
        if self.settings.probe.position.is_some() {
            return Ok(());
        }
        let (mesh, source, up) = (opened.mesh().clone(), self.settings.normals.source, self.settings.up);
        let front = |hit: &RayHit| mesh.normal(hit.triangle, source).normalize_or(hit.normal);
        let (world, spots, shape) = (self.settings.world(), self.spots(view), Shape::sphere(radius).ok());
        let mut heights: Vec<f64> = spots.iter().map(|(hit, _)| up.height(hit.point)).collect();
        heights.sort_unstable_by(f64::total_cmp);
        let ground = heights.get(heights.len() / 4).copied().unwrap_or_default();
        // The first view should teach: a probe on the ground, in plain sight, with a few triangles that face it.
        let merit = |(hit, out): &(RayHit, f64)| {
            let center = hit.point + front(hit) * radius * 1.1;
            let probe = shape.map(|shape| Probe { center, radius, shape, to: None });
            let Some(near) = probe.and_then(|probe| Nearby::new(collider.mesh(), &grid, probe, source).ok()) else {
                return f64::MIN;
            };
            let facing = near.own.triangles.iter().filter(|triangle| triangle.facing).count();
            let touches = shape.is_some_and(|shape| collider.contact(center, shape).normal.is_some());
            let in_sight = front(hit).dot(hit.normal) > 0.0;
            let flaws = 4.0 * f64::from(facing == 0) + 2.0 * f64::from(touches) + 2.0 * f64::from(!in_sight);
            let clutter = (near.triangles.len() as f64 / CROWD).max(1.0).log2() + 0.3 * near.others.len() as f64;
            // A roof is no place for a player.
            let climb = (up.height(hit.point) - ground).max(0.0) / view.camera.distance() * 10.0;
            let of_solid_look = clutter + climb + 2.0 * f64::from(!world.is_walkable(front(hit)));
            let flaws = flaws + if self.settings.is_classic() { 0.0 } else { of_solid_look };
            up.height(front(hit)) + facing.min(6) as f64 / 12.0 - out * 2.0 - flaws
        };
        let best = spots.into_iter().map(|spot| (merit(&spot), spot.0)).max_by(|a, b| a.0.total_cmp(&b.0));
        let (point, normal) = best.map(|(_, hit)| (hit.point, front(&hit))).unwrap_or_else(|| {
            let nearest = collider.closest(view.camera.focal_point);
            (nearest.point, collider.mesh().normal(nearest.triangle, source).normalize_or(up.vector()))
        });
        self.rest_probe_on(point, normal);
        Ok(())
    }

    /// A character stays as its file has it, unless it would then be a giant, a mouse, on its back or out of the level.
    fn settle_character(&mut self, view: &View) -> Result<(), Unready> {
        let asked = self.settings.character.clone();
        if !self.character_stands_apart() || asked.scale.is_some() && asked.position.is_some() {
            return Ok(());
        }
        let position = asked.position.map_or_else(|| self.place_for_character(view), Ok)?;
        let scale = asked.scale.or(self.actor().fitting_scale()).unwrap_or(1.0);
        (self.settings.character.position, self.settings.character.scale) = (Some(position), Some(scale));
        if asked.position.is_none() && position != DVec3::ZERO || asked.scale.is_none() && scale != 1.0 {
            self.placing_warning = Some(format!(
                "to suit the level, the character was given --character-position {} --character-scale {}",
                text::vector(position),
                text::significant(scale, 4)
            ));
        }
        Ok(())
    }

    fn place_for_character(&self, view: &View) -> Result<DVec3, Unready> {
        let (world, extent) = (self.settings.world(), self.extent());
        if world.up == Up::Y && extent.grown(world.agent.height).contains(DVec3::ZERO) {
            return Ok(DVec3::ZERO);
        }
        self.collision().opened_collider()?;
        // Off the very middle, which the probe takes.
        let spots = self.spots(view);
        let ground = spots.iter().find(|(hit, out)| *out > 0.15 && world.is_walkable(hit.normal)).or(spots.first());
        Ok(self.tidy(ground.map_or(extent.center(), |(hit, _)| hit.point)))
    }

    fn settle_route(&mut self) -> Result<(), Unready> {
        let is_wanted = [Layer::Influence, Layer::Path, Layer::Traps].iter().any(|&layer| self.shows(layer));
        if is_wanted && (self.settings.steering.from.is_none() || self.settings.steering.to.is_none()) {
            let [from, to] = self.steering().suggested_route()?.mapped(|end| self.tidy(end));
            // A route switches these on by default, and this one was not asked for.
            for layer in [Layer::Influence, Layer::Path] {
                self.settings.layers.insert(layer, self.shows(layer));
            }
            self.settings.steering.from.get_or_insert(from);
            self.settings.steering.to.get_or_insert(to);
        }
        Ok(())
    }
}

/// Whether it is large enough to walk about in, and mostly floor under the backs of ceilings.
fn is_interior(collider: &Collider, world: &World, extent: Aabb) -> bool {
    const ACROSS: u32 = 24;
    let (up, around) = (world.up, extent.grown(extent.diagonal() * 1e-3));
    if up.ground(extent.size()).max_element() <= world.agent.height * 5.0 {
        return false;
    }
    let (mut columns, mut roofed) = (0, 0);
    for share in cell_middles(ACROSS) {
        let ground = up.ground(around.min) + up.ground(around.size()) * share;
        let [top, bottom] = [around.max, around.min].mapped(|corner| up.compose(ground, up.height(corner)));
        let Some(first) = collider.ray(top, bottom) else { continue };
        let mut has_floor = false;
        collider.for_each_ray_hit(top, bottom, |hit| {
            has_floor |= !hit.back_face && up.height(first.point - hit.point) >= world.agent.height;
        });
        columns += 1;
        roofed += u32::from(first.back_face && has_floor);
    }
    roofed * 2 > columns
}
