//! The `f64` origin that keeps `f32` positions precise far from zero.

use glam::{DVec3, Vec3};

use crate::arrays;

/// About how many items a sample holds.
const SAMPLE: usize = 1024;

/// Items spread evenly over a list.
pub(crate) fn sample_of<T>(items: &[T]) -> impl Iterator<Item = &T> {
    // An odd stride does not fall in step with the rows of a power-of-two grid.
    items.iter().step_by((items.len() / SAMPLE) | 1)
}

/// An origin in the thick of the positions. Medians keep a stray vertex from dragging it away, and
/// of several distant clusters it lies in one, never in the emptiness between.
///
/// An axis on which the mesh is near zero anyway stays at zero, so that ordinary files keep their
/// numbers bit for bit. Otherwise the origin is a round number, which prints and subtracts exactly.
pub(crate) fn choose_origin(positions: &[DVec3]) -> DVec3 {
    let sample: Vec<DVec3> = sample_of(positions).copied().filter(|p| p.as_vec3().is_finite()).collect();
    let medians = DVec3::from_array(arrays::from_fn(|axis| quantile(sample.iter().map(|p| p[axis]), 2)));
    // The medians of the three axes may each come from another cluster.
    let Some(&middle) = sample.iter().min_by(|a, b| a.distance(medians).total_cmp(&b.distance(medians))) else {
        return DVec3::ZERO;
    };
    let distances = sample.iter().map(|p| (*p - middle).abs().max_element()).filter(|&distance| distance > 0.0);
    // Where the nearest quarter is far tighter than the nearest half, the half takes in another cluster.
    let spread = quantile(distances.clone(), 2).min(32.0 * quantile(distances, 4));
    let step = 10_f64.powf(spread.max(1.0).log10().floor());
    middle.map(|m| if m.abs() <= 4.0 * spread { 0.0 } else { (m / step).round() * step })
}

/// The value that tops the lowest of `parts` equal parts: the lower median for 2. It is 0 of nothing.
fn quantile(values: impl Iterator<Item = f64>, parts: usize) -> f64 {
    let mut values: Vec<f64> = values.collect();
    match values.len() {
        0 => 0.0,
        count => *values.select_nth_unstable_by((count - 1) / parts, f64::total_cmp).1,
    }
}

/// The shortest decimal that is stored as `local`.
pub(super) fn as_written(origin: DVec3, local: Vec3) -> DVec3 {
    DVec3::from_array(arrays::from_fn(|axis| {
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

    #[test]
    fn of_two_equal_clusters_one_holds_the_origin() {
        let centres = [dvec3(500_000.0, 0.0, 700_000.0), dvec3(700_000.0, 0.0, 500_000.0)];
        let cluster = |centre: DVec3| (0..8).map(move |i| centre + dvec3(f64::from(i), f64::from(i % 3), 0.5));
        let origin = choose_origin(&centres.into_iter().flat_map(cluster).collect::<Vec<_>>());
        assert!(centres.iter().any(|centre| centre.distance(origin) < 200.0), "{origin}");
    }
}
