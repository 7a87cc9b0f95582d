//! One collision box: choosing it, measuring it, and fitting its part in another way.

use glam::DVec3;

use super::Scene;
use crate::boxes::{BoxKind, PartBox, PartFit};
use crate::text;

/// Each side of a box is sampled in this many steps.
const STEPS: i32 = 6;

impl Scene {
    /// How far from its part the box's surface gets, by samples.
    pub fn box_overhang(&self, part_box: &PartBox) -> Option<f64> {
        let (collider, shape) = (self.collision().opened_collider().ok()?, part_box.shape());
        let places = || (0..=STEPS).map(|step| f64::from(2 * step - STEPS) / f64::from(STEPS));
        let samples = places().flat_map(|x| places().flat_map(move |y| places().map(move |z| DVec3::new(x, y, z))));
        let [u, v, w] = shape.half_axes;
        let distance = |at: DVec3| {
            let is_own = |triangle| collider.mesh().part_of(triangle) == part_box.part;
            collider.closest_where(shape.center + u * at.x + v * at.y + w * at.z, shape.bounds().diagonal(), is_own)
        };
        samples.filter(|at| at.abs().max_element() == 1.0).filter_map(distance).map(|it| it.distance).reduce(f64::max)
    }

    /// Boxes the parts of one name in a way of their own, or with `None` like the rest.
    pub fn set_part_fit(&mut self, name: &str, fit: Option<(BoxKind, u32)>) {
        let fits = &mut self.settings.boxes.part_fits;
        fits.retain(|known| known.part != name);
        fits.extend(fit.map(|(kind, splits)| PartFit::new(name, kind, splits)));
    }

    pub(super) fn box_fit_warnings(&self) -> Vec<String> {
        let mesh = self.mesh();
        let names = self.settings.boxes.part_fits.iter().map(|fit| &fit.part);
        names
            .filter(|name| mesh.parts().iter().all(|part| part.name != **name))
            .map(|name| format!("--box-fit: no part is named {}", text::printable(name)))
            .collect()
    }
}
