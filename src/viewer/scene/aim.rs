//! Where a move ends and where a throw goes, when the user has only pointed.

use glam::DVec3;

use super::probe::Probing;
use super::round_number;
use crate::query::RayHit;

impl Probing<'_> {
    /// The end of a first move along a level direction: resting on the ground there, or else at the probe's height.
    pub fn first_move(&self, way: DVec3, length: f64) -> Option<DVec3> {
        let (probe, world) = (self.at_rest()?, self.scene.settings.world());
        let (level_end, up) = (probe.center + way * length, world.up.vector());
        let mut ends = Vec::new();
        let stand_on = |hit: RayHit| {
            if !hit.back_face && world.is_walkable(hit.normal) {
                ends.push(hit.point + self.resting_offset(hit.normal));
            }
        };
        let collider = self.scene.collision().query_collider().ok()?;
        collider.for_each_ray_hit(level_end + up * length, level_end - up * length, stand_on);
        let nearest = ends.into_iter().min_by(|a, b| a.distance(level_end).total_cmp(&b.distance(level_end)));
        Some(self.scene.tidy(nearest.unwrap_or(level_end)))
    }

    /// The speed of the throw, or else one that carries across a good part of the scene.
    pub fn throw_speed(&self) -> f64 {
        let settings = &self.scene.settings;
        let usual = || {
            let gravity = self.gravity().max(settings.units.metres(1.0));
            round_number((self.scene.framing().subject().diagonal() * 0.5 * gravity).sqrt())
        };
        settings.throw.velocity.map(DVec3::length).filter(|&speed| speed > 0.0).unwrap_or_else(usual)
    }

    /// The velocity that takes the probe through a point on the flatter arc: at this speed, or the least that will do.
    pub fn velocity_to(&self, target: DVec3, speed: f64) -> Option<DVec3> {
        let offset = Some(target - self.at_rest()?.center).filter(|offset| offset.length() > 0.0)?;
        let gravity = self.scene.settings.up.vector() * -self.gravity();
        Some(self.scene.tidy(launch(offset, gravity, speed)))
    }
}

/// Solves |offset - gravity t² / 2| = speed t for the earliest t.
fn launch(offset: DVec3, gravity: DVec3, speed: f64) -> DVec3 {
    let least = gravity.length() * offset.length();
    let b = (speed * speed + gravity.dot(offset)).max(least);
    let time = (2.0 * offset.length_squared() / (b + (b * b - least * least).sqrt())).sqrt();
    offset / time - gravity * time / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_throw_passes_through_its_target_and_is_faster_only_when_it_must_be() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..200 {
            let offset = DVec3::from_array([(); 3].map(|()| random.f64() * 40.0 - 20.0));
            let (gravity, speed) = (DVec3::NEG_Y * if case % 10 == 0 { 0.0 } else { 9.81 }, 1.0 + random.f64() * 30.0);
            let velocity = launch(offset, gravity, speed);
            let time = offset.x / velocity.x;
            assert!((velocity * time + gravity * time * time / 2.0).distance(offset) < 1e-6);
            let least = (gravity.length() * (offset.y + offset.length())).sqrt();
            assert!((velocity.length() - speed.max(least)).abs() < 1e-6);
        }
    }
}
