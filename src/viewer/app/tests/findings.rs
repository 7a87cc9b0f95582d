//! The list of findings.

use super::*;

#[test]
fn findings_are_filtered_and_a_thin_wall_sets_up_its_own_miss() {
    let mut session = Session::tour("findings");
    let errors = session.0.get_by_label_contains(" errors");
    errors.click();
    session.settle();
    assert!(!session.has("crack, "));
    session.0.get_by_label_contains("tunnel, ").click();
    session.settle();
    let finding = session.scene().chosen().finding().unwrap();
    assert!(session.app().view().camera.focal_point.distance(finding.position) < 1e-3);
    assert!(!session.scene().probing().throw().unwrap().misses().is_empty());
}
