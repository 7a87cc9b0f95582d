//! The `f64` origin that keeps `f32` positions precise far from zero.

use glam::{DVec3, Vec3};

/// How many positions decide the origin.
const SAMPLE: usize = 1024;

/// An origin in the thick of the positions. Medians keep a stray vertex from dragging it away.
///
/// An axis on which the mesh is near zero anyway stays at zero, so that ordinary files keep their
/// numbers bit for bit. Otherwise the origin is a round number, which prints and subtracts exactly.
pub(crate) fn choose_origin(positions: &[DVec3]) -> DVec3 {
    // An odd stride does not fall in step with the rows of a power-of-two grid.
    let stride = (positions.len() / SAMPLE) | 1;
    let sample: Vec<DVec3> = positions.iter().step_by(stride).copied().filter(|p| p.is_finite()).collect();
    if sample.is_empty() {
        return DVec3::ZERO;
    }
    let middle = DVec3::from_array(std::array::from_fn(|axis| median(sample.iter().map(|p| p[axis]))));
    let spread = median(sample.iter().map(|p| (*p - middle).abs().max_element()).filter(|&d| d > 0.0));
    let step = 10_f64.powf(spread.max(1.0).log10().floor());
    middle.map(|m| if m.abs() <= 4.0 * spread { 0.0 } else { (m / step).round() * step })
}

/// The lower median, or 0 of nothing.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    match values.len() {
        0 => 0.0,
        count => *values.select_nth_unstable_by((count - 1) / 2, f64::total_cmp).1,
    }
}

/// The shortest decimal that is stored as `local`.
pub(super) fn as_written(origin: DVec3, local: Vec3) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|axis| {
        let exact = origin[axis] + f64::from(local[axis]);
        (0..=9)
            .map(|places| 10_f64.powi(places))
            .map(|scale| (exact * scale).round() / scale)
            .find(|short| (short - origin[axis]) as f32 == local[axis])
            .unwrap_or(exact)
    }))
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    #[test]
    fn a_mesh_near_zero_keeps_a_zero_origin_despite_a_stray_vertex() {
        let positions = [dvec3(0.0, 0.0, 0.0), dvec3(4.0, 3.0, 1.0), dvec3(4.0, 0.0, 0.0), dvec3(1e30, 0.0, 0.0)];
        assert_eq!(choose_origin(&positions), DVec3::ZERO);
    }

    #[test]
    fn centimetres_survive_at_map_coordinates() {
        let far = dvec3(500_000.01, 5_400_000.12, 100.0);
        let origin = choose_origin(&[far, far + DVec3::X, far + DVec3::Y, DVec3::ZERO]);
        assert_eq!(as_written(origin, (far - origin).as_vec3()), far);
    }
}
