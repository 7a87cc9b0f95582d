//! The findings.

use super::{Canvas, Drawn, MOST_LIVE, Swatch, palette, steering};
use crate::check::{Finding, Rule, Severity};
use crate::text;
use crate::viewer::draw::Sketch;
use crate::viewer::scene::Scene;

/// The worst findings get a label, and the rest only a mark.
const MOST_LABELS: usize = 24;
const MOST_MARKED: usize = 2000;

fn mark(sketch: &mut Sketch, finding: &Finding, width: f32, most: usize) {
    let color = palette::of_severity(finding.severity);
    for &face in finding.faces.iter().take(most) {
        sketch.face(face, color.with_alpha(0.4));
    }
    for &edge in finding.edges.iter().take(most) {
        sketch.line(edge, width, color);
    }
}

fn pin(sketch: &mut Sketch, finding: &Finding, width: f32) {
    sketch.dot(finding.position, width + 3.0, palette::EDGE);
    sketch.dot(finding.position, width, palette::of_severity(finding.severity));
}

pub fn findings(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    if let Ok(finding) = scene.chosen().finding() {
        chosen(scene, canvas, &finding);
        return Ok(());
    }
    let findings = scene.checks().findings()?;
    canvas.keep(&findings, &[], |findings, sketch| {
        sketch.hidden_opacity = Sketch::FAINT * 2.0;
        // The worst go last, and so on top.
        for finding in findings.findings().iter().take(MOST_MARKED).rev() {
            mark(sketch, finding, 2.0, MOST_LIVE);
            pin(sketch, finding, if finding.severity == Severity::Error { 9.0 } else { 6.5 });
        }
    })?;
    for finding in findings.findings().iter().take(MOST_LABELS).rev() {
        canvas.label(
            finding.position,
            finding.rule.name(),
            palette::of_severity(finding.severity).mix(palette::WHITE, 0.4),
        );
    }
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let count = findings.findings().iter().filter(|finding| finding.severity == severity).count();
        if count > 0 {
            canvas.legend(Swatch::Dot(palette::of_severity(severity)), text::count(count, severity.name()));
        }
    }
    Ok(())
}

fn chosen(scene: &Scene, canvas: &mut Canvas, finding: &Finding) {
    let (color, world) = (palette::of_severity(finding.severity), scene.settings.world());
    mark(&mut canvas.live, finding, 3.5, MOST_LIVE * 4);
    // The faces of a misfit are samples, whose edges mean nothing.
    if finding.edges.is_empty() && !matches!(finding.rule, Rule::InvisibleWall | Rule::WalkThrough) {
        finding
            .faces
            .iter()
            .take(MOST_LIVE)
            .flat_map(|face| face.edges())
            .for_each(|edge| canvas.live.line(edge, 1.2, color));
    }
    pin(&mut canvas.on_top, finding, 8.0);
    canvas.label(
        finding.position,
        format!("{}: {}", finding.rule, finding.rule.describe_size(finding.size, world.units)),
        palette::WHITE,
    );
    canvas.legend(Swatch::Fill(color), format!("{} {}", finding.severity, finding.id));
    canvas.picture.caption = Some(text::printable(&finding.message));
    if let Some(feet) = scene.chosen().leak_walker() {
        let lift = world.up.vector() * world.agent.step * 0.25;
        canvas.live.path(finding.path.iter().map(|&point| point + lift), 3.0, palette::FACING);
        steering::agent(canvas, &world, feet, palette::FACING);
        canvas.legend(Swatch::Line(palette::FACING, 3.0), "the agent's way from the spawn");
    }
}
