//! A recording at its tick: bodies, trails, contacts, queries and notes.

use std::cell::RefCell;
use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::bodies::{MOVING, TRIGGER};
use super::{Canvas, Drawn, MOST_LIVE, Swatch, palette};
use crate::check::{Finding, Rule};
use crate::level::BodyKind;
use crate::query::Shape;
use crate::recording::{Claim, Figure, RecordedBody, RecordedQuery};
use crate::text;
use crate::viewer::draw::{Color, Item, Sketch, Surface, SurfaceStyle};
use crate::viewer::scene::{Replay, Scene, Unready, words};
use crate::viewer::settings::{Layer, Topic};

const NO_RECORDING: Unready = Unready::Absent("there is no recording");
/// A fixed body that comes, goes or moves. It is the level's grey, with a hint of blue.
const PLATFORM: Color = Color::rgb(122, 146, 170);
/// With no more moving bodies than this, each has its name, a shadow and a firm trail.
const FEW: usize = 12;
/// The drawings of shapes that are out of use are kept up to this many.
const MOST_KEPT: usize = 4096;
/// For how many seconds a note stays in the picture.
const NOTE_SECONDS: f64 = 1.0;

/// One drawing for each shape, however many bodies have it and wherever they go.
#[derive(Default)]
pub struct Kept(RefCell<FxHashMap<(usize, Option<Color>), Drawing>>);

struct Drawing {
    /// Keeps its address from being used again.
    _figure: Arc<Figure>,
    form: Form,
    is_in_use: bool,
}

enum Form {
    Triangles(Arc<Surface>),
    /// A sphere or a capsule is one primitive, where its facets would be over two thousand. It has its colour in it.
    Round(Arc<Sketch>),
}

impl Kept {
    /// `None` for a body with no surface.
    fn item(&self, scene: &Scene, body: &RecordedBody, color: Color) -> Option<Item> {
        let (figure, solid) = (&body.traits.figure, body.solid()?);
        let round = solid.as_round();
        let make = || {
            let form = round.map_or_else(
                || {
                    let surface = Surface::new(solid.mesh().clone(), 0..solid.mesh().triangle_count() as u32, None);
                    Form::Triangles(Arc::new(super::mesh::with_stand_ins_if(scene.is_live(), surface)))
                },
                |shape| {
                    let mut sketch = Sketch { solid: color == color.with_alpha(1.0), ..Sketch::new(DVec3::ZERO) };
                    sketch.ball(solid.centre, shape.caps(DVec3::ZERO)[1], shape.radius(), color);
                    Form::Round(Arc::new(sketch))
                },
            );
            Drawing { _figure: figure.clone(), form, is_in_use: true }
        };
        let mut kept = self.0.borrow_mut();
        let drawing = kept.entry((Arc::as_ptr(figure).addr(), round.map(|_| color))).or_insert_with(make);
        drawing.is_in_use = true;
        let edges = scene.shows(Layer::Edges).then_some(palette::EDGE.with_alpha(0.55));
        let item = match &drawing.form {
            Form::Triangles(surface) => {
                let cull_back_faces = scene.settings.view.cull_back_faces;
                Item::Surface(
                    surface.clone(),
                    SurfaceStyle { fill: Some(color), back_tint: None, edges, cull_back_faces },
                )
            }
            Form::Round(sketch) => Item::Sketch(sketch.clone()),
        };
        Some(Item::Placed(Box::new(item), body.pose().affine()))
    }

    fn tidy(&self) {
        let mut kept = self.0.borrow_mut();
        let is_full = kept.len() > MOST_KEPT;
        kept.retain(|_, drawing| std::mem::take(&mut drawing.is_in_use) || !is_full);
    }
}

pub fn bodies(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let replay = scene.replay().ok_or(NO_RECORDING)?;
    let (moment, is_in_mesh, findings) = (replay.moment(), replay.is_in_mesh(), replay.findings_now());
    let kept = &canvas.drawings.recorded;
    let are_few = moment.bodies().filter(|body| body.kind() == BodyKind::Moving).count() <= FEW;
    let mut has_changed = vec![false; moment.slots().len()];
    moment.changed_slots().iter().for_each(|&slot| has_changed[slot] = true);
    let (mut glass, mut kinds) = (Vec::new(), std::collections::BTreeSet::new());
    for (body, has_changed) in
        moment.slots().iter().zip(has_changed).filter_map(|(body, it)| Some((body.as_ref()?, it)))
    {
        if is_in_mesh(body) || !replay.shows(body) {
            continue;
        }
        kinds.insert(body.kind());
        // What a body caught on or sank into is under it.
        let hides = |it: &Finding| matches!(it.rule, Rule::Snag | Rule::Sunk) && it.bodies[0] == body.name();
        let is_glass = body.kind() == BodyKind::Trigger || findings.iter().any(hides);
        let color =
            if is_glass && body.kind() != BodyKind::Trigger { MOVING.with_alpha(0.3) } else { color_of(body.kind()) };
        let list = &mut canvas.picture.list;
        match (kept.item(scene, body, color), body.kind()) {
            (None, BodyKind::Moving) => canvas.live.dot(body.at, 7.0, color),
            (item, _) if is_glass => glass.extend(item),
            (item, BodyKind::Fixed) if !(has_changed && replay.playhead.is_running) => list.still.extend(item),
            (item, _) => list.moving.extend(item),
        }
        let is_followed = scene.settings.recording.follow.as_deref() == Some(body.name());
        if body.kind() == BodyKind::Moving && (are_few || is_followed) {
            tie_to_the_ground(scene, canvas, body);
        }
    }
    for finding in &findings {
        glass.extend(mishap(scene, canvas, replay, finding));
    }
    canvas.picture.list.moving.append(&mut glass);
    kept.tidy();
    for kind in kinds.into_iter().filter(|&kind| kind != BodyKind::Moving || !are_few) {
        let meaning = match kind {
            BodyKind::Fixed => "fixed body that moves, comes or goes",
            BodyKind::Moving => "moving body",
            BodyKind::Trigger => "trigger",
        };
        canvas.legend(Swatch::Fill(color_of(kind).with_alpha(1.0)), meaning);
    }
    notes_and_verdict(canvas, replay, findings.first());
    Ok(())
}

fn color_of(kind: BodyKind) -> Color {
    match kind {
        BodyKind::Fixed => PLATFORM,
        BodyKind::Moving => MOVING,
        BodyKind::Trigger => TRIGGER.with_alpha(0.14),
    }
}

fn tie_to_the_ground(scene: &Scene, canvas: &mut Canvas, body: &RecordedBody) {
    let (up, centre, bounds) = (scene.settings.up, body.centre(), body.bounds());
    let radius = body.solid().map_or(0.0, |solid| solid.least_width / 2.0);
    canvas.drop_line(centre, radius, up.height(centre - bounds.min), MOVING);
    canvas.label(centre + up.vector() * up.height(bounds.max - centre), words::name(body.name()), MOVING);
}

/// Marks a finding of this tick. For a body that has just gone through something, returns itself a tick ago.
fn mishap(scene: &Scene, canvas: &mut Canvas, replay: Replay, finding: &Finding) -> Option<Item> {
    let color = palette::of_severity(finding.severity);
    if scene.settings.check.finding.as_ref() != Some(&finding.id) {
        finding.edges.iter().for_each(|&edge| canvas.live.line(edge, 3.0, color));
        canvas.on_top.dot(finding.position, 8.0, color);
    }
    if let (Rule::Snag, &[point, tip]) = (finding.rule, &finding.path[..]) {
        canvas.on_top.arrow(point, tip - point, 3.0, palette::HIT);
        canvas.legend(Swatch::Line(palette::HIT, 3.0), "the normal that belongs to no surface");
    }
    let moment = replay.moment();
    let body = moment.body(finding.bodies.first()?).filter(|_| finding.rule == Rule::PassedThrough)?;
    let before = replay.before(body)?;
    canvas.label(before.centre(), "a tick before", palette::SKIPPED);
    canvas.drawings.recorded.item(scene, &before, MOVING.with_alpha(0.45))
}

fn notes_and_verdict(canvas: &mut Canvas, replay: Replay, finding: Option<&Finding>) {
    /// More would cover each other.
    const MOST: usize = 8;
    let (tick, recording) = (replay.moment().tick(), replay.recording());
    let since = tick.saturating_sub((NOTE_SECONDS * recording.tick_rate()) as u64);
    let notes: Vec<_> =
        recording.notes().skip_while(|note| note.tick < since).take_while(|note| note.tick <= tick).collect();
    for note in notes.iter().rev().take(MOST) {
        if let Some(at) = note.at {
            canvas.on_top.dot(at, 6.0, palette::WHITE);
            canvas.label(
                at,
                format!("“{}”", text::printable(&note.text.chars().take(60).collect::<String>())),
                palette::WHITE,
            );
        }
    }
    let of_note = notes.last().map(|note| format!("Note at tick {}: {}", note.tick, text::printable(&note.text)));
    canvas.verdict(Topic::Tick, finding.map(|finding| text::printable(&finding.message)).or(of_note));
}

pub fn trails(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (trails, settings) = (scene.replay().ok_or(NO_RECORDING)?.trails(), &scene.settings.recording);
    for trail in trails.iter().filter(|trail| !scene.settings.view.hidden_parts.contains(&*trail.name)) {
        let is_subject = [&settings.follow, &settings.body].iter().any(|name| name.as_deref() == Some(&*trail.name));
        let faded = |index: usize| MOVING.with_alpha(0.1 + 0.8 * index as f64 / trail.points.len() as f64);
        for (index, &[from, to]) in trail.points.array_windows().enumerate().filter(|(_, [from, to])| from != to) {
            if !is_subject && trails.len() > FEW {
                canvas.glass.fading_hairline([(from, faded(index)), (to, faded(index + 1))]);
                continue;
            }
            canvas.live.line([from, to], 1.8, faded(index + 1));
            // A dot for each tick, where they are far enough apart to be told.
            if from.distance(to) > canvas.on_screen(9.0, from) {
                canvas.live.dot(from, 4.5, faded(index + 1));
            }
        }
    }
    Ok(())
}

pub fn contacts(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let moment = scene.replay().ok_or(NO_RECORDING)?.moment();
    for contact in moment.contacts().iter().take(MOST_LIVE) {
        let length = canvas.on_screen(34.0, contact.point).min(scene.settings.units.metres(0.7));
        canvas.live.dot(contact.point, 5.0, palette::FACING);
        canvas.live.arrow(contact.point, contact.normal * length, 1.8, palette::FACING);
    }
    if !moment.contacts().is_empty() {
        canvas.legend(Swatch::Line(palette::FACING, 1.8), "the engine's contact and normal");
    }
    Ok(())
}

pub fn queries(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let moment = scene.replay().ok_or(NO_RECORDING)?.moment();
    moment.queries().iter().take(MOST_LIVE).for_each(|each| query(&mut canvas.live, each));
    if !moment.queries().is_empty() {
        canvas.legend(Swatch::Line(palette::RESULT, 1.6), "the game's query, dashed past its hit");
    }
    Ok(())
}

fn query(sketch: &mut Sketch, query: &RecordedQuery) {
    let color = if query.claim == Claim::Nothing { palette::SKIPPED } else { palette::RESULT };
    let stop = query.stop().unwrap_or(query.to);
    if query.from != query.to {
        sketch.line([query.from, stop], 1.6, color);
    }
    if stop != query.to {
        sketch.dashes([stop, query.to], 1.0, color.with_alpha(0.45));
    }
    if query.stop().is_some() || query.from == query.to {
        sketch.dot(stop, 6.0, color);
    }
    query.shape().into_iter().for_each(|shape| probe(sketch, stop, shape, color));
}

fn probe(sketch: &mut Sketch, at: DVec3, shape: Shape, color: Color) {
    match shape.as_box(at) {
        Some(shape) => sketch.outlined_box(shape, 1.2, color),
        None => sketch.ball(at, shape.caps(DVec3::ZERO)[1], shape.radius(), color.with_alpha(0.3)),
    }
}
