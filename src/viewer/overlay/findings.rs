//! The findings.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::{Canvas, Drawn, MOST_LIVE, Swatch, palette, steering};
use crate::arrays::Mapped;
use crate::check::{Finding, Report, Rule, Severity};
use crate::text;
use crate::viewer::draw::Sketch;
use crate::viewer::scene::{Scene, round_number};
use crate::viewer::settings::Topic;

/// The worst causes get their number, and the rest only a mark.
const MOST_NUMBERED: usize = 99;
/// With no more causes than this, there is room for the rule beside each number.
const MOST_NAMED: usize = 20;
const MOST_MARKED: usize = 2000;

fn mark(sketch: &mut Sketch, finding: &Finding, width: f32, most: usize) {
    let color = palette::of_severity(finding.severity);
    // A hole must not look filled, nor a back face lose its tint.
    let fill = if matches!(finding.rule, Rule::Hole | Rule::Flipped | Rule::InsideOut) { 0.16 } else { 0.4 };
    for &face in finding.faces.iter().take(most) {
        sketch.face(face, color.with_alpha(fill));
    }
    for &edge in finding.edges.iter().take(most) {
        sketch.line(edge, width, color);
    }
    // The faces of a misfit are samples, whose edges mean nothing.
    if finding.edges.is_empty() && !matches!(finding.rule, Rule::InvisibleWall | Rule::WalkThrough) {
        rim_and_creases(finding, most).for_each(|edge| sketch.line(edge, width, color));
    }
}

/// The edges of a finding's faces, less those inside a flat stretch.
fn rim_and_creases(finding: &Finding, most: usize) -> impl Iterator<Item = [DVec3; 2]> {
    let key = |[from, to]: [DVec3; 2]| [from, to].mapped(|end| end.to_array().mapped(f64::to_bits));
    let edges =
        move || finding.faces.iter().take(most).flat_map(|face| face.edges().mapped(|edge| (edge, face.normal())));
    let normals: FxHashMap<_, DVec3> = edges().map(|(edge, normal)| (key(edge), normal)).collect();
    let is_drawn = move |&([from, to], normal): &([DVec3; 2], DVec3)| {
        normals.get(&key([to, from])).is_none_or(|other| other.dot(normal) < 0.9)
    };
    edges().filter(is_drawn).map(|(edge, _)| edge)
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
            if finding.severity > Severity::Note {
                mark(sketch, finding, 1.5, MOST_LIVE);
            }
            pin(sketch, finding, 3.5);
        }
    })?;
    let numbered: Vec<&Finding> = findings.worst_findings().take(MOST_NUMBERED).collect();
    for finding in numbered.iter().rev() {
        pin(&mut canvas.on_top, finding, if finding.severity == Severity::Error { 10.0 } else { 7.0 });
    }
    number(canvas, &numbered);
    legend(canvas, &findings);
    Ok(())
}

/// Labels that would cover each other become one.
fn number(canvas: &mut Canvas, causes: &[&Finding]) {
    // About what a label takes on screen, in points.
    const LETTER: f64 = 7.0;
    const FRAME: DVec2 = DVec2::new(9.0, 20.0);
    let words = |members: &[usize]| match *members {
        [only] if causes.len() <= MOST_NAMED => format!("{} {}", only + 1, causes[only].rule),
        _ => members.iter().map(|member| (member + 1).to_string()).collect::<Vec<_>>().join(", "),
    };
    let place = |index: usize| canvas.view.project(causes[index].position).map(|place| (place, vec![index]));
    let mut labels: Vec<(DVec2, Vec<usize>)> = (0..causes.len()).filter_map(place).collect();
    let collide = |a: &(DVec2, Vec<usize>), b: &(DVec2, Vec<usize>)| {
        let (left, right) = if a.0.x <= b.0.x { (a, b) } else { (b, a) };
        (a.0.y - b.0.y).abs() < FRAME.y && right.0.x - left.0.x < words(&left.1).len() as f64 * LETTER + FRAME.x
    };
    let pairs = |count: usize| (0..count).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    while let Some((earlier, later)) = pairs(labels.len()).find(|&(a, b)| collide(&labels[a], &labels[b])) {
        let (_, members) = labels.remove(later);
        labels[earlier].1.extend(members);
    }
    for (_, members) in labels.iter().rev() {
        let worst = causes[members[0]];
        canvas.label(worst.position, words(members), palette::of_severity(worst.severity).mix(palette::WHITE, 0.4));
    }
}

fn legend(canvas: &mut Canvas, findings: &Report) {
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let count = findings.causes().iter().filter(|cause| cause.severity == severity).count();
        if count > 0 {
            canvas.legend(Swatch::Dot(palette::of_severity(severity)), text::count(count, severity.name()));
        }
    }
}

fn chosen(scene: &Scene, canvas: &mut Canvas, finding: &Finding) {
    let (color, world) = (palette::of_severity(finding.severity), scene.settings.world());
    let report = scene.checks().findings().ok();
    if let Some(report) = &report {
        let (group, position) = (finding.group, finding.position);
        let draw = move |report: &Report, sketch: &mut Sketch| {
            let others = report.findings().iter().filter(|other| other.group == group && other.position != position);
            for other in others.take(MOST_MARKED) {
                mark(sketch, other, 1.5, MOST_LIVE);
                pin(sketch, other, 3.5);
            }
        };
        canvas.keep(report, &[group.into(), position.x, position.y, position.z], draw).ok();
    }
    mark(&mut canvas.live, finding, 3.5, MOST_LIVE * 4);
    let stage = scene.chosen().stage();
    let point = stage.map_or(finding.position, |stage| stage.point);
    // A ring, since a dot would cover the small faults that most need pointing out.
    let (forward, radius) = (canvas.view.camera.forward(), canvas.on_screen(11.0, point));
    canvas.on_top.circle(point, forward, radius, 3.5, palette::EDGE);
    canvas.on_top.circle(point, forward, radius, 1.8, palette::WHITE);
    canvas.legend(Swatch::Fill(color), format!("{} {}", finding.severity, finding.id));
    let mut message = text::printable(&finding.message);
    // A message that starts with a name keeps its letters.
    if !scene.settings.is_classic() && ["the ", "a ", "an "].iter().any(|article| message.starts_with(article)) {
        message[..1].make_ascii_uppercase();
    }
    canvas.verdict(Topic::Finding, message);

    if let Some(cut) = scene.chosen().cutaway(canvas.view.camera).filter(|_| canvas.picture.list.section.is_none()) {
        canvas.picture.list.section = Some(cut);
        canvas.legend(Swatch::Line(palette::GROUND, 1.0), "what hides it is cut away");
    }
    if let Some(feet) = scene.chosen().leak_walker() {
        let lift = world.up.vector() * world.agent.step * 0.25;
        canvas.live.path(finding.path.iter().map(|&point| point + lift), 3.0, palette::FACING);
        steering::agent(canvas, &world, feet, palette::FACING);
        canvas.legend(Swatch::Line(palette::FACING, 3.0), "the agent's way from the spawn");
    } else if let (Rule::Tunnel, &[before, after]) = (finding.rule, &finding.path[..]) {
        for (middle, color) in [(before, palette::FACING), (after, palette::RESULT)] {
            steering::agent(canvas, &world, middle - world.up.vector() * world.agent.height / 2.0, color);
        }
        canvas.on_top.arrow(before, after - before, 2.0, palette::WHITE);
        canvas.legend(Swatch::Fill(palette::RESULT), "the agent one tick later");
    } else if let Some(feet) = stage.and_then(|stage| stage.figure) {
        steering::agent(canvas, &world, feet, palette::FACING);
        canvas.legend(Swatch::Fill(palette::FACING), "the agent, for scale");
    }
    scale_bar(scene, canvas, point);
    let size = report.map_or_else(|| finding.rule.describe_size(finding.size, world.units), |it| it.size_of(finding));
    canvas.label(point, format!("{}: {size}", finding.rule), palette::WHITE);
}

/// A round length at the depth of a point, at the bottom of the picture.
fn scale_bar(scene: &Scene, canvas: &mut Canvas, point: DVec3) {
    let (view, units) = (canvas.view, scene.settings.units);
    if view.project(point).is_none() {
        return;
    }
    let length = units.metres(round_number(units.to_metres(canvas.on_screen(150.0, point))));
    let start = view.unproject(DVec2::new(100.0, view.size.y - 22.0), point);
    let (end, tick) = (start + view.camera.right() * length, view.camera.screen_up() * canvas.on_screen(6.0, point));
    for (width, color) in [(4.0, palette::EDGE), (2.0, palette::WHITE)] {
        canvas.on_top.path([start + tick, start, end, end + tick], width, color);
    }
    canvas.label(end - tick * 2.0, units.describe(length), palette::WHITE);
}
