//! What each part does in the game: first by its file and its engine, and then by what the user says.

use super::contents::Contents;
use super::naming::{godot, marks};
use super::{Body, BodyKind, BodyShape, Engine, LevelOptions};
use crate::geometry::BoxTree;
use crate::mesh::bulk;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plan {
    pub seen: bool,
    /// What it collides as, if at all.
    pub form: Option<Form>,
    pub kind: BodyKind,
    pub one_sided: bool,
    pub kills: bool,
}

/// What is made of a part's triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Triangles,
    Hull,
    Box,
    Sphere,
    Capsule,
}

impl Plan {
    pub const IGNORED: Self = Self { seen: false, form: None, kind: BodyKind::Fixed, one_sided: false, kills: false };
    pub const ONLY_SEEN: Self = Self { seen: true, ..Self::IGNORED };
    pub const PLAIN: Self = Self { form: Some(Form::Triangles), ..Self::ONLY_SEEN };

    pub const fn collider(form: Form) -> Self {
        Self { form: Some(form), ..Self::IGNORED }
    }
}

/// The rules that one file follows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rules {
    Declared,
    Godot,
    /// Unreal's marks, and Godot's for colliders that are not seen. Unmarked parts collide.
    Mixed,
    Unreal,
    Plain,
}

/// A plan for each part of the mesh.
pub(super) fn plans(contents: &Contents, options: &LevelOptions, warnings: &mut Vec<String>) -> Vec<Plan> {
    let parts = contents.mesh.parts();
    let mut of_file = vec![Vec::new(); contents.files.len()];
    (0..parts.len()).filter(|&part| contents.is_own(part)).for_each(|part| of_file[parts[part].file].push(part));
    let rules = |(file, own): (usize, &Vec<usize>)| rules_of(contents, file, own, options, warnings);
    let rules: Vec<Rules> = of_file.iter().enumerate().map(rules).collect();

    let by_file = |part: usize| {
        let rules = rules[parts[part].file];
        let is_own = contents.is_own(part);
        match (contents.declared(part), rules) {
            // Names say nothing against a trigger, a floor that the user added, or a file that has nothing else.
            (Some(body), _) if rules == Rules::Declared || !is_own && is_kept_by_names(contents, part, body) => {
                // The triangles that we made for a hull are that hull already.
                let is_to_be_hulled = is_own && matches!(*body.shape, BodyShape::Hull(_));
                let form = Some(if is_to_be_hulled { Form::Hull } else { Form::Triangles });
                Plan { seen: body.seen, form, kind: body.kind, one_sided: body.one_sided, kills: false }
            }
            _ if !is_own => Plan::IGNORED,
            _ if rules != Rules::Plain && contents.facts_of(part).is_some_and(|facts| facts.is_coarser_level) => {
                Plan::IGNORED
            }
            (_, Rules::Declared) => {
                Plan { kind: contents.facts_of(part).map(|facts| facts.kind).unwrap_or_default(), ..Plan::ONLY_SEEN }
            }
            (_, Rules::Godot) => godot::plan(contents, part),
            _ => Plan::PLAIN,
        }
    };
    let mut plans = bulk::map(0..parts.len(), by_file);
    marks::apply(contents, &rules, options, &mut plans, warnings);
    for (part, plan) in plans.iter_mut().enumerate() {
        plan.seen &= !contents.facts_of(part).is_some_and(|facts| facts.is_hidden);
    }
    overrule(contents, options, &mut plans);
    plans
}

fn is_kept_by_names(contents: &Contents, part: usize, body: &Body) -> bool {
    body.kind == BodyKind::Trigger || body.shape.is_endless() || contents.description_of(part).has_no_triangles
}

fn rules_of(
    contents: &Contents,
    file: usize,
    own: &[usize],
    options: &LevelOptions,
    warnings: &mut Vec<String>,
) -> Rules {
    let description = &contents.files[file].description;
    let name = |part: usize| contents.mesh.parts()[part].name.as_str();
    let with_hints = || own.iter().copied().filter(|&part| !options.collision.matches(name(part)));
    let rules = match options.engine {
        Engine::None => Rules::Plain,
        Engine::Unreal => Rules::Unreal,
        Engine::Godot => Rules::Godot,
        Engine::Auto if description.declares_collision() => Rules::Declared,
        Engine::Auto if with_hints().any(|part| godot::is_telltale(contents, part)) => Rules::Godot,
        Engine::Auto if !description.is_in_godot_project => Rules::Mixed,
        Engine::Auto if own.iter().any(|&part| godot::plan(contents, part).form.is_some()) => Rules::Godot,
        Engine::Auto => {
            warnings.push(
                "the file lies in a Godot project but has no collision hints, so its parts are taken to collide as \
                 they are; open the scene that uses it to see what Godot collides with"
                    .to_owned(),
            );
            Rules::Mixed
        }
    };
    if rules == Rules::Godot {
        warnings.extend(godot::idle_hints(contents, own));
    }
    let hinted: Vec<usize> =
        with_hints().filter(|&part| rules == Rules::Mixed && godot::has_hint(contents, part)).collect();
    let agrees = |&part: &usize| godot::plan(contents, part).form.is_some() && !godot::plan(contents, part).seen;
    if !hinted.is_empty() && !own.iter().all(agrees) && options.solid.is_empty() {
        warnings.push(format!(
            "Godot would differ: it reads the hints on {}, and gives no collision to a part that has none; \
             for its rules, give --engine godot",
            text::some_of(hinted.into_iter().map(name), 2)
        ));
    }
    rules
}

/// Applies the user's names, which have the last word.
fn overrule(contents: &Contents, options: &LevelOptions, plans: &mut [Plan]) {
    let parts = contents.mesh.parts();
    let named = |filter: &crate::NameFilter, part: usize| {
        !filter.is_empty()
            && (filter.matches(&parts[part].name) || contents.ancestors(part).any(|it| filter.matches_whole(it)))
    };
    // A name often fits both a mesh and its collider, and then the mesh must not collide as well.
    let is_chosen = |part: usize| named(&options.solid, part) || named(&options.hull, part);
    let colliders = (0..parts.len()).filter(|&part| !plans[part].seen && plans[part].form.is_some() && is_chosen(part));
    let colliders = BoxTree::new(colliders.map(|part| parts[part].bounds));
    let has_collider = |part: usize| {
        let mut found = false;
        colliders.for_each(|bounds| bounds.overlaps(&parts[part].bounds), |_| found = true);
        found
    };

    for (part, plan) in plans.iter_mut().enumerate() {
        let is_endless = || contents.declared(part).is_some_and(|body| body.shape.is_endless());
        if named(&options.ignore, part) {
            *plan = Plan::IGNORED;
        } else if named(&options.kill, part) {
            *plan = Plan { form: plan.form.or(Some(Form::Triangles)), kind: BodyKind::Trigger, kills: true, ..*plan };
        } else if is_chosen(part) && *plan != Plan::IGNORED && (plan.form.is_some() || !has_collider(part)) {
            let is_hull = named(&options.hull, part);
            plan.form = if is_hull { Some(Form::Hull) } else { plan.form.or(Some(Form::Triangles)) };
            (plan.kind, plan.one_sided) = (BodyKind::Fixed, plan.one_sided && !is_hull);
        } else if !options.solid.is_empty() && plan.kind == BodyKind::Fixed && !is_endless() {
            plan.form = None;
        }
    }
}
