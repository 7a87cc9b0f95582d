//! What the public API does not show: the painting.

use crate::deviation::{Comparison, PaintedPatch};
use crate::level::tests::{shapes, tetrahedra};
use crate::{Progress, World};

#[test]
fn the_painting_covers_both_shapes_with_true_distances_in_a_bounded_number_of_patches() {
    let shapes = shapes(&tetrahedra(&[("Rock-colonly", 0.0, 60.0), ("Rock", 0.0, 59.0), ("Tree", 80.0, 1.0)]));
    let comparison = Comparison::new(&shapes, None, &World::default(), 0.1).unwrap();
    let painting = comparison.paint(&Progress::default()).unwrap();
    for (patches, side) in [(&painting.collision, &comparison.collision), (&painting.seen, &comparison.seen)] {
        assert!((1_000..=60_008).contains(&patches.len()), "{}", patches.len());
        let area: f64 = patches.iter().map(|patch| patch.shape.area()).sum();
        assert!((area / side.mesh().area() - 1.0).abs() < 1e-9);
        assert_eq!(patches.iter().filter(|patch| patch.shared).count(), 4);
    }
    // The slanted faces are 1/√3 apart, and the visible one is inside the collider.
    let is_mid_face = |patch: &&PaintedPatch| !patch.shared && patch.shape.centroid().min_element() > 1.0;
    for (patches, hidden) in [(&painting.collision, false), (&painting.seen, true)] {
        for patch in patches.iter().filter(is_mid_face) {
            assert!((patch.distance - 3.0_f64.sqrt().recip()).abs() < 1e-6 && patch.hidden == hidden, "{patch:?}");
        }
    }
    assert!((0.57..=1.0).contains(&painting.largest));

    let cancelled = Progress::default();
    cancelled.cancel();
    assert!(comparison.paint(&cancelled).is_err() && comparison.defects(|_| true, &cancelled).is_err());
}
