//! The camera that the settings describe.

use glam::{DVec2, DVec3};

use super::{Scene, files};
use crate::arrays::Mapped;
use crate::geometry::{Aabb, OrientedBox};
use crate::viewer::camera::{Camera, View};

/// What the camera takes in.
#[derive(Clone, Copy)]
pub struct Framing<'a> {
    scene: &'a Scene,
}

impl Scene {
    pub fn framing(&self) -> Framing<'_> {
        Framing { scene: self }
    }

    /// What "everything" means, to the camera and to the scale of the sliders.
    pub fn extent(&self) -> Aabb {
        let character = &self.settings.character;
        let is_placed = character.position.is_some() || character.scale.is_some() || character.turn != 0.0;
        if is_placed && !self.has_level() {
            self.mesh().bounds().grown(f64::MIN_POSITIVE.sqrt())
        } else {
            self.files.extent
        }
    }

    pub fn view(&self, size: DVec2) -> View {
        let probe =
            self.probing().probe().into_iter().flat_map(|probe| [probe.center, probe.to.unwrap_or(probe.center)]);
        // Grown in steps, so that a moving probe does not change the view and spoil the cached picture.
        let extent = self.extent();
        let beyond = probe.map(|point| point.distance(point.clamp(extent.min, extent.max))).fold(0.0, f64::max)
            / extent.diagonal();
        let margin = if beyond < 1.0 { 0.0 } else { extent.diagonal() * beyond.log2().ceil().exp2() };
        View { camera: self.framing().camera(size.x / size.y), size, scene: extent.grown(margin) }
    }

    pub fn set_camera(&mut self, camera: Camera) {
        let (position, focal_point) = (self.tidy(camera.position), self.tidy(camera.focal_point));
        if position != focal_point {
            let settings = &mut self.settings.camera;
            (settings.position, settings.focal_point, settings.direction) = (Some(position), Some(focal_point), None);
        }
    }
}

impl Framing<'_> {
    fn detail(&self) -> Option<Aabb> {
        self.scene.files.detail.filter(|_| !self.scene.settings.is_classic())
    }

    /// Where the detail is.
    pub fn subject(&self) -> Aabb {
        self.detail().unwrap_or(self.scene.extent())
    }

    /// What the settings leave open is filled in from a view of everything.
    fn camera(&self, aspect: f64) -> Camera {
        let (settings, up) = (&self.scene.settings.camera, self.scene.settings.up);
        let at = |position, focal_point| Camera { position, focal_point, orthographic: settings.orthographic, up };
        let direction = settings.direction.and_then(DVec3::try_normalize);
        let overview = || {
            let camera = at(-direction.unwrap_or_else(|| self.usual_direction()), DVec3::ZERO);
            match self.detail() {
                Some(detail) => camera.framing(
                    files::sample(&self.scene.mesh())
                        .flat_map(|it| it.0)
                        .filter(|&it| detail.contains(it))
                        .collect::<Vec<_>>()
                        .into_iter(),
                    aspect,
                ),
                None => self.everything(camera, aspect),
            }
        };
        match (settings.position, settings.focal_point, direction) {
            (Some(position), Some(focal_point), None) => at(position, focal_point),
            (Some(position), Some(focal_point), Some(direction)) => at(position, focal_point).looking_along(direction),
            (Some(position), None, _) => {
                let to_middle = self.scene.extent().center() - position;
                let distance = to_middle.length().max(self.scene.extent().diagonal() * 0.1);
                at(position, position + direction.unwrap_or(to_middle.normalize_or(self.usual_direction())) * distance)
            }
            (None, Some(focal_point), _) => {
                let overview = overview();
                overview.shifted(focal_point - overview.focal_point)
            }
            (None, None, _) => overview(),
        }
    }

    /// A character is seen from nearer its own eye level than a level is.
    fn usual_direction(&self) -> DVec3 {
        let (up, direction) = (self.scene.settings.up, Camera::default_direction(self.scene.settings.up));
        let (ground, footprint) = (up.ground(direction), up.ground(self.scene.files.extent.size()));
        // An animal is long, and from the front its head would hide the rest.
        let ground = if footprint.y > footprint.x * 2.0 { DVec2::new(-ground.y, -ground.x) } else { ground };
        if self.scene.has_level() { direction } else { up.compose(ground, -0.3).normalize() }
    }

    pub fn everything(&self, camera: Camera, aspect: f64) -> Camera {
        let (extent, mesh) = (self.scene.extent(), self.scene.mesh());
        if !self.scene.has_level() {
            // With room for its limbs to move.
            return camera.framing_box(extent.union(mesh.bounds()).grown(extent.diagonal() * 0.02), aspect);
        }
        // A recording's bodies are in the extent and not in the mesh.
        if self.scene.replay().is_some() && mesh.bounds().diagonal() < 0.8 * extent.diagonal() {
            return camera.framing_box(extent, aspect);
        }
        // The corners of the box would leave a round island small, so the triangles themselves are framed.
        // Where a sample stands for them, the corners, drawn in a little, cover for those it missed.
        let is_whole = files::sample(&mesh).count() == mesh.triangle_count() && self.scene.files.visual.is_none();
        let corners = OrientedBox::from(extent)
            .corners()
            .mapped(|corner| extent.center().lerp(corner, if is_whole { 0.0 } else { 0.8 }));
        let points = files::sample(&mesh)
            .flat_map(|triangle| triangle.0)
            .filter(|&point| extent.grown(extent.diagonal() * 1e-3).contains(point));
        camera.framing(points.chain(corners), aspect)
    }
}
