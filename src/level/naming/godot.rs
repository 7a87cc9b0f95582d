//! Godot's import hints, in the order in which its scene importer tries them.

use crate::level::BodyKind;
use crate::level::contents::Contents;
use crate::level::plan::{Form, Plan};
use crate::sorting;
use crate::text;

/// Godot makes a triangle shape that collides from the front alone.
const TRIANGLES: Plan = Plan { one_sided: true, ..Plan::collider(Form::Triangles) };
const HULL: Plan = Plan::collider(Form::Hull);

const ON_NODES: [(&str, Plan); 11] = [
    ("noimp", Plan::IGNORED),
    ("occ", Plan::ONLY_SEEN),
    ("occonly", Plan::IGNORED),
    ("navmesh", Plan::IGNORED),
    ("colonly", TRIANGLES),
    ("convcolonly", HULL),
    ("rigid", Plan { seen: true, kind: BodyKind::Moving, ..HULL }),
    ("col", Plan { seen: true, ..TRIANGLES }),
    ("convcol", Plan { seen: true, ..HULL }),
    ("vehicle", Plan { kind: BodyKind::Moving, ..Plan::ONLY_SEEN }),
    ("wheel", Plan { kind: BodyKind::Moving, ..Plan::ONLY_SEEN }),
];
/// The only hints that count on the name of a mesh, when its node has none.
const ON_MESHES: [&str; 2] = ["col", "convcol"];

/// The name without a hint, and the mark before the hint, if it has that one.
///
/// A hint may follow `$` anywhere, or end the name after `-` or `_`. The number of a copy may come after it.
pub(super) fn without(name: &str, hint: &str) -> Option<(String, char)> {
    let is_in_number = |letter: char| letter.is_ascii_digit() || letter <= ' ' || matches!(letter, '.' | '_');
    let (words, number) = name.split_at(name.trim_end_matches(is_in_number).len());
    let is_hint_at = |at: usize| words.get(at..at + hint.len()).is_some_and(|word| word.eq_ignore_ascii_case(hint));
    let inside = words.match_indices('$').map(|(at, _)| at).find(|&at| is_hint_at(at + 1));
    let at_end = words.len().checked_sub(hint.len() + 1).filter(|&at| matches!(words.as_bytes()[at], b'-' | b'_'));
    let at = inside.or(at_end.filter(|&at| is_hint_at(at + 1)))?;
    Some((format!("{}{}{number}", &words[..at], &words[at + 1 + hint.len()..]), words.as_bytes()[at].into()))
}

/// The first hint of a part that Godot acts on, and the mark before it.
fn hint_of(contents: &Contents, part: usize) -> Option<(&'static str, char, Plan)> {
    let name = &contents.mesh.parts()[part].name;
    let on = |name: &str, &(hint, plan): &(&'static str, Plan)| Some((hint, without(name, hint)?.1, plan));
    let removed = contents.ancestors(part).find_map(|name| on(name, &ON_NODES[0]));
    let on_node = || ON_NODES.iter().find_map(|hint| super::marks::spellings(name).find_map(|name| on(name, hint)));
    let on_mesh = || {
        let name = contents.facts_of(part)?.mesh_name.as_ref()?;
        ON_NODES.iter().filter(|(hint, _)| ON_MESHES.contains(hint)).find_map(|hint| on(name, hint))
    };
    removed.or_else(on_node).or_else(on_mesh)
}

pub(in crate::level) fn plan(contents: &Contents, part: usize) -> Plan {
    let plan = hint_of(contents, part).map_or(Plan::ONLY_SEEN, |(.., plan)| plan);
    let moves = |name: &str| ["rigid", "vehicle", "wheel"].iter().any(|hint| without(name, hint).is_some());
    let is_carried = plan == Plan::ONLY_SEEN && contents.ancestors(part).any(moves);
    if is_carried { Plan { kind: BodyKind::Moving, ..plan } } else { plan }
}

/// Whether it has a hint that would change what collides. `Front_Wheel` is just a name in most files.
pub(in crate::level) fn has_hint(contents: &Contents, part: usize) -> bool {
    hint_of(contents, part).is_some_and(|(.., plan)| plan.form.is_some() || !plan.seen)
}

/// Whether it has a hint that only a file for Godot would have. `Crate_col` is a common name elsewhere too.
pub(in crate::level) fn is_telltale(contents: &Contents, part: usize) -> bool {
    hint_of(contents, part).is_some_and(|(hint, mark, _)| mark == '-' && ON_MESHES.contains(&hint))
}

/// A warning about collision hints on parents, which Godot does not hand down.
pub(in crate::level) fn idle_hints(contents: &Contents, parts: &[usize]) -> Option<String> {
    let asks =
        |name: &&str| ["col", "convcol", "colonly", "convcolonly"].iter().any(|hint| without(name, hint).is_some());
    let drawn: rustc_hash::FxHashSet<&str> =
        parts.iter().map(|&part| contents.mesh.parts()[part].name.as_str()).collect();
    let bare = parts.iter().filter(|&&part| plan(contents, part) == Plan::ONLY_SEEN);
    let parents = bare.filter_map(|&part| contents.ancestors(part).next()).filter(|name| !drawn.contains(name));
    let idle = sorting::distinct(parents.filter(asks));
    (!idle.is_empty()).then(|| {
        let names = text::some_of(idle, 3);
        format!("Godot ignores the hint on {names}, because the mesh is on a child; put the hint on that child")
    })
}
