//! Seeing into a level that a plain view of the whole would show as roofs, or as a haze of colliders.

use std::sync::Arc;

use glam::DVec2;

use super::{Same, Scene, Unready};

use crate::arrays::Mapped;
use crate::geometry::{Aabb, cell_middles};
use crate::level::{BodyKind, Level};
use crate::sorting::Order;
use crate::viewer::settings::ClipPlane;

/// In the agent's heights: how far round the player the view reaches, and how far over its feet the cut lies at most.
const REACH: f64 = 14.0;
const CUT: f64 = 2.5;

impl Scene {
    /// How many unseen colliders a look from above passes before it meets what is seen: on average, and at least one.
    pub fn colliders_deep(&self, level: &Arc<Level>) -> f64 {
        const ACROSS: u32 = 6;
        let Ok(collider) = self.collision().opened_collider() else { return 1.0 };
        let (up, subject, extent) = (self.settings.up, self.framing().subject(), self.extent());
        let count_at = |share: DVec2| {
            let ground = up.ground(subject.min) + up.ground(subject.size()) * share;
            let ([top, bottom], mut hits) =
                ([extent.max, extent.min].mapped(|end| up.compose(ground, up.height(end))), Vec::new());
            collider.for_each_ray_hit(top, bottom, |hit| hits.push(hit));
            hits.order_by(|a, b| a.t.total_cmp(&b.t));
            let bodies = hits.iter().filter(|hit| !hit.back_face).filter_map(|hit| level.body_at(hit.triangle));
            bodies.take_while(|body| !body.seen).filter(|body| body.collides && body.kind == BodyKind::Fixed).count()
        };
        *self.colliders_deep.get((Same(level.clone()), up, [subject, extent]), || {
            let counts: Vec<usize> = cell_middles(ACROSS).map(count_at).filter(|&count| count > 0).collect();
            (counts.iter().sum::<usize>() as f64 / counts.len().max(1) as f64).max(1.0)
        })
    }

    /// Frames the player's surroundings and cuts off what is over them, if it is under a roof.
    pub(super) fn look_in_on_the_player(&mut self, viewport: DVec2) -> Result<(), Unready> {
        let (world, contents) = (self.settings.world(), self.contents());
        let Some(&feet) = contents.player().and_then(|player| player.spawns.first()) else { return Ok(()) };
        if self.settings.is_classic() || self.settings.view.clip_plane.is_some() {
            return Ok(());
        }
        let (collider, view) = (self.collision().collider()?, self.view(viewport));
        let (up, height) = (world.up.vector(), world.agent.height);
        let head = feet + up * height;
        let is_hidden = collider.ray(view.camera.position, head).is_some();
        let roof = collider.ray(head, head + up * self.extent().diagonal());
        if let Some(roof) = roof.filter(|_| is_hidden) {
            let at = world.up.height(self.tidy(head.lerp(roof.point, 0.9)));

            let at = at.min(world.up.height(self.tidy(feet + up * height * CUT)));
            self.settings.view.clip_plane = Some(ClipPlane::over(world.up, at));
            let corners = [-1.0, 1.0].mapped(|side| feet + world.up.compose(DVec2::splat(side * REACH * height), 0.0));
            // From high up, so that the cut walls hide little of the floor.
            let camera = view.camera.looking_along(world.up.compose(world.up.ground(view.camera.forward()), -1.3));
            self.set_camera(camera.framing_box(Aabb::around(corners).including(head), view.aspect()));
        }
        Ok(())
    }
}
