//! The first view of a level whose player starts indoors, where a view of the whole would show only roofs.

use glam::DVec2;

use super::{Scene, Unready};
use crate::Up;
use crate::geometry::Aabb;
use crate::viewer::settings::{Axis, ClipPlane};

/// In the agent's heights: how far round the player the view reaches, and how far over its feet the cut lies at most.
const REACH: f64 = 9.0;
const CUT: f64 = 2.5;

impl Scene {
    /// Frames the player's surroundings and cuts off what is over them, if it is under a roof.
    pub(super) fn look_in_on_the_player(&mut self, viewport: DVec2) -> Result<(), Unready> {
        let (world, contents) = (self.settings.world(), self.contents());
        let Some(&feet) = contents.player().and_then(|player| player.spawns.first()) else { return Ok(()) };
        if self.settings.is_classic() || self.settings.view.clip_plane.is_some() {
            return Ok(());
        }
        self.collision().opened_collider()?;
        let (view, up, height) = (self.view(viewport), world.up.vector(), world.agent.height);
        let head = feet + up * height;
        let is_hidden = self.collision().pick([view.camera.position, head]).is_some();
        let roof = self.collision().pick([head, head + up * self.extent().diagonal()]);
        if let Some(roof) = roof.filter(|_| is_hidden) {
            let at = world.up.height(self.tidy(head.lerp(roof.point, 0.9)));
            let axis = if world.up == Up::Y { Axis::Y } else { Axis::Z };
            let at = at.min(world.up.height(self.tidy(feet + up * height * CUT)));
            self.settings.view.clip_plane = Some(ClipPlane { axis, at, flipped: false });
            let corners = [-1.0, 1.0].map(|side| feet + world.up.compose(DVec2::splat(side * REACH * height), 0.0));
            self.set_camera(view.camera.framing_box(Aabb::around(corners).including(head), view.aspect()));
        }
        Ok(())
    }
}
