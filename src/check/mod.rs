//! Finding the faults that break collision.
//!
//! ```
//! use colliscope::check::{CheckOptions, Rule, check};
//! use colliscope::{Mesh, glam::DVec3};
//!
//! let twice = Mesh::from_indexed(&[DVec3::ZERO, DVec3::Z, DVec3::X], &[[0, 1, 2], [1, 2, 0]])?;
//! let report = check(twice, &CheckOptions::default())?;
//! assert_eq!(report.findings()[0].rule, Rule::Duplicate);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod artefacts;
mod baseline;
mod causes;
mod finding;
mod groups;
mod html;
mod listing;
mod markers;
mod options;
mod report;
mod rules;
mod subject;
mod surface;

use std::sync::Arc;

use glam::DVec3;

use crate::geometry::Aabb;
pub use crate::ground::standing::Misplaced;
use crate::mesh::bulk;
use crate::{Cancelled, Mesh, Progress};
pub use baseline::{Baseline, BaselineError};
pub use causes::Cause;
pub(crate) use finding::Defect;
pub use finding::{Finding, Rule, Severity};
pub use options::{CheckError, CheckOptions};
pub use report::Report;
pub use rules::play::{BlockedBy, Flight, Goal, Jump, ReachArea, ReachError};
pub use rules::table::UnknownRule;
use rules::table::{Pass, Run};
pub(crate) use rules::{motion, play};
pub(crate) use subject::Subject;

/// Runs every chosen rule that the options allow on a mesh.
pub fn check(mesh: impl Into<Arc<Mesh>>, options: &CheckOptions) -> Result<Report, CheckError> {
    let progress = Progress::default();
    let mesh = mesh.into();
    let unmatched = options.boxes.as_ref().map(|boxes| boxes.parts.unmatched_warnings("--boxes", &mesh));
    let mut report = check_level(&Subject::new(mesh, options, &progress)?, options, &progress)?;
    report.warnings.extend(unmatched.into_iter().flatten());
    Ok(report)
}

/// As [`check`], for a level that was prepared with these options.
pub(crate) fn check_level(level: &Subject, options: &CheckOptions, progress: &Progress) -> Result<Report, CheckError> {
    options.validate()?;
    let (mut rules, mut warnings) = (Vec::new(), level.shapes.warnings());
    for &rule in Rule::ALL.iter().filter(|&&rule| options.wants(rule)) {
        match (rule.pass().lacks)(level, options) {
            None => rules.push(rule),
            Some(need) if options.rules.contains(&rule) => {
                warnings.push(format!("{rule} did not run; it needs {need}"));
            }
            Some(_) => {}
        }
    }
    warnings.extend(level.reach.iter().filter_map(|reach| reach.warning.clone()));

    let defects = defects(&Run { subject: level, options, rules: &rules, progress })?;
    progress.begin("Listing findings", defects.len())?;
    let finding = |defect: Defect| {
        let reachable =
            if defect.rule.is_played() { Some(true) } else { level.can_reach(&defect, options.world.agent.radius) };
        progress.advance(1).map(|()| Finding::new(defect, reachable))
    };
    let findings = bulk::try_map(defects, finding)?;
    let mut report = Report::new(findings, rules, warnings, &options.world);
    report.played = level.reach.as_ref().map(|reach| reach.played());
    if level.reach.as_ref().is_some_and(|reach| !reach.is_complete()) {
        report.unfinished = report.rules.iter().copied().filter(|rule| rule.is_played()).collect();
    }
    Ok(report)
}

fn defects(run: &Run) -> Result<Vec<Defect>, Cancelled> {
    let mut defects = Vec::new();
    let mut done: Vec<&Pass> = Vec::new();
    for pass in run.rules.iter().map(|rule| rule.pass()) {
        if !done.iter().any(|&earlier| std::ptr::eq(earlier, pass)) {
            defects.extend((pass.find)(run)?);
            done.push(pass);
        }
    }
    defects.retain(|defect| run.rules.contains(&defect.rule));
    drop_holes_named_twice(&mut defects, run.options.world.agent.radius);
    Ok(defects)
}

/// A hole that the agent falls out through, or that is painted over, is reported as that.
fn drop_holes_named_twice(defects: &mut Vec<Defect>, agent_radius: f64) {
    let worse = defects.iter().filter(|defect| matches!(defect.rule, Rule::Leak | Rule::WalkThrough));
    let worse: Vec<(DVec3, f64)> = worse.map(|defect| (defect.position, defect.size)).collect();
    defects.retain(|hole| {
        let around = || Aabb::around(hole.edges.iter().flatten().copied()).grown(agent_radius / 4.0);
        let is_in = |around: Aabb| worse.iter().any(|&(at, size)| around.contains(at) && size <= around.diagonal());
        hole.rule != Rule::Hole || !is_in(around())
    });
}
