//! Colliders that are marked by their names, and the parts whose collision they replace.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{godot, unreal};
use crate::geometry::BoxTree;
use crate::level::LevelOptions;
use crate::level::contents::Contents;
use crate::level::plan::{Form, Plan, Rules};
use crate::mesh::bulk;
use crate::text;

const SUFFIXES: [(&str, Form); 2] = [("colonly", Form::Triangles), ("convcolonly", Form::Hull)];
const SEPARATORS: [char; 5] = ['_', '-', '.', ' ', '/'];

/// A part that is named as a collider.
struct Marked {
    part: usize,
    form: Form,
    /// Whether Unreal would drop it if it named no mesh.
    needs_target: bool,
    /// The lower-case names of what it may stand for, likeliest first.
    targets: Vec<String>,
}

/// Makes colliders of the marked parts, and takes the collision from what they stand for.
pub(in crate::level) fn apply(
    contents: &Contents,
    rules: &[Rules],
    options: &LevelOptions,
    plans: &mut [Plan],
    warnings: &mut Vec<String>,
) {
    let parts = contents.mesh.parts();
    let rules_of = |part: usize| rules[parts[part].file];
    let own = || (0..parts.len()).filter(|&part| contents.is_own(part));
    let marked: Vec<Marked> = bulk::gather(parts.len(), |part| {
        contents.is_own(part).then(|| as_collider(contents, part, rules_of(part), options))?
    });
    marked.iter().for_each(|collider| plans[collider.part] = Plan::collider(collider.form));
    let has_lods = |&part: &usize| matches!(rules_of(part), Rules::Mixed | Rules::Unreal) && plans[part].seen;
    for part in coarser_levels(contents, &own().filter(has_lods).collect::<Vec<_>>()) {
        plans[part] = Plan::IGNORED;
    }
    if marked.is_empty() {
        return;
    }

    let seen: Vec<usize> = own().filter(|&part| plans[part].seen).collect();
    let by_name = |part: usize| keys(&parts[part].name).collect();
    let by_company = |part: usize| contents.ancestors(part).chain(parts[part].name.split(' ')).flat_map(keys).collect();
    // The names of a part's parents and of its other groups count only where its own name does not.
    let unclaimed = claim(contents, &seen, by_name, marked.iter().collect(), plans);
    let unclaimed = claim(contents, &seen, by_company, unclaimed, plans);

    let strays: Vec<&str> =
        unclaimed.iter().filter(|it| it.needs_target).map(|it| parts[it.part].name.as_str()).collect();
    if !strays.is_empty() && !seen.is_empty() && options.visual.is_none() {
        warnings.push(format!(
            "no mesh has the name in {}, so Unreal would drop that collision; name a collider as its mesh, \
             with the mark before it, as in UCX_{}_00",
            text::some_of(strays, 3),
            text::printable(&parts[seen[0]].name)
        ));
    }
}

/// Takes the collision from the parts that the colliders name, and returns those that name none.
fn claim<'a>(
    contents: &Contents,
    seen: &[usize],
    keys_of: impl Fn(usize) -> Vec<String>,
    mut colliders: Vec<&'a Marked>,
    plans: &mut [Plan],
) -> Vec<&'a Marked> {
    if colliders.is_empty() {
        return colliders;
    }
    let parts = contents.mesh.parts();
    let keys: Vec<Vec<String>> = seen.iter().map(|&part| keys_of(part)).collect();
    let known: FxHashSet<&String> = keys.iter().flatten().collect();
    let index = BoxTree::new(seen.iter().map(|&part| parts[part].bounds));

    // Where names leave a doubt, a collider replaces what it overlaps.
    let mut claimed: FxHashSet<&String> = FxHashSet::default();
    colliders.retain(|collider| {
        let mut near = Vec::new();
        index.for_each(|bounds| bounds.overlaps(&parts[collider.part].bounds), |each| near.push(each));
        let is_near = |target: &&String| near.iter().any(|&each| keys[each].contains(target));
        let targets = || collider.targets.iter();
        let Some(target) = targets().find(is_near).or_else(|| targets().find(|it| known.contains(it))) else {
            return true;
        };
        claimed.insert(target);
        near.iter().filter(|&&each| keys[each].contains(target)).for_each(|&each| plans[seen[each]].form = None);
        false
    });

    let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
    seen.iter().for_each(|&part| *namesakes.entry(&parts[part].name).or_default() += 1);
    for (&part, keys) in seen.iter().zip(&keys) {
        if namesakes[parts[part].name.as_str()] == 1 && keys.iter().any(|key| claimed.contains(key)) {
            plans[part].form = None;
        }
    }
    colliders
}

/// The parts that are a level of detail of a mesh which also has a finer one.
fn coarser_levels(contents: &Contents, parts: &[usize]) -> Vec<usize> {
    let level_of = |part: usize| {
        let names = spellings(&contents.mesh.parts()[part].name).chain(contents.ancestors(part).take(1));
        let (stem, level) = names.filter_map(unreal::level_of_detail).next()?;
        Some((part, stem, level))
    };
    let levels: Vec<_> = parts.iter().filter_map(|&part| level_of(part)).collect();
    let finest: FxHashSet<&str> = levels.iter().filter(|&&(.., level)| level == 0).map(|&(_, stem, _)| stem).collect();
    levels.iter().filter(|(_, stem, level)| *level > 0 && finest.contains(stem)).map(|&(part, ..)| part).collect()
}

/// The names that a part's own name holds: itself and, for `object/group`, each of the two.
pub(super) fn spellings(name: &str) -> impl Iterator<Item = &str> {
    name.split('/').chain(without_mesh_name(name))
}

/// The lower-case names that a part answers to.
fn keys(name: &str) -> impl Iterator<Item = String> {
    let without_level = spellings(name).filter_map(unreal::level_of_detail).map(|(stem, _)| stem);
    std::iter::once(name).chain(spellings(name)).chain(without_level).map(str::to_lowercase)
}

fn as_collider(contents: &Contents, part: usize, rules: Rules, options: &LevelOptions) -> Option<Marked> {
    let name = &contents.mesh.parts()[part].name;
    let without_mark = |name: &str| {
        let by_prefix = unreal::without_prefix(name).filter(|_| matches!(rules, Rules::Mixed | Rules::Unreal));
        let by_suffix = |&(hint, form): &(&str, Form)| Some((form, false, godot::without(name, hint)?.0));
        let by_suffix = || SUFFIXES.iter().filter(|_| rules == Rules::Mixed).find_map(by_suffix);
        by_prefix.map(|(form, stem)| (form, true, stem.to_owned())).or_else(by_suffix)
    };
    // An OBJ line may list several groups, and gltfpack leaves a mesh's name on its parent.
    let groups = spellings(name).flat_map(|name| name.split(' '));
    let marks: Vec<_> =
        spellings(name).chain(groups).chain(contents.ancestors(part)).filter_map(without_mark).collect();
    let (form, needs_target, stems) = match marks.first() {
        Some(&(form, needs_target, _)) => (form, needs_target, marks.into_iter().map(|(.., stem)| stem).collect()),
        None if !options.collision.is_empty() && options.collision.matches(name) => {
            (Form::Triangles, false, stems(name))
        }
        None => return None,
    };
    let with_fewer_numbers = |stem: &String| {
        std::iter::successors(Some(stem.as_str()), |stem| without_number(stem))
            .map(str::to_lowercase)
            .collect::<Vec<_>>()
    };
    Some(Marked { part, form, needs_target, targets: stems.iter().flat_map(with_fewer_numbers).collect() })
}

/// The name without its last word, and without its first: `Crate` for `Crate_col`, `CrateCol` and `COL_Crate`.
fn stems(name: &str) -> Vec<String> {
    let (words, number) = name.split_at(name.trim_end_matches(is_in_number).len());
    let starts_word = |&((_, before), (_, letter)): &((usize, char), (usize, char))| {
        SEPARATORS.contains(&before) || (letter.is_uppercase() && !before.is_uppercase())
    };
    let starts: Vec<usize> =
        words.char_indices().zip(words.char_indices().skip(1)).filter(starts_word).map(|(_, (at, _))| at).collect();
    let head = starts.last().map(|&at| words[..at].trim_end_matches(SEPARATORS));
    let tail = starts.first().map(|&at| &words[at..]);
    head.into_iter().chain(tail).map(|stem| format!("{stem}{number}")).collect()
}

/// `Crate` for `Crate_Cube.001`, as older versions of Blender name an object together with its mesh.
fn without_mesh_name(name: &str) -> Option<&str> {
    const MESHES: [&str; 9] = ["Cube", "Plane", "Cylinder", "Cone", "Sphere", "Icosphere", "Torus", "Grid", "Mesh"];
    let (object, mesh) = without_number(name).unwrap_or(name).rsplit_once('_')?;
    MESHES.contains(&mesh).then_some(object)
}

/// `Crate` for `Crate_01` and `Crate.001`.
fn without_number(name: &str) -> Option<&str> {
    let rest = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if rest.len() < name.len() { rest.strip_suffix(SEPARATORS) } else { None }
}

fn is_in_number(letter: char) -> bool {
    letter.is_ascii_digit() || matches!(letter, '.' | '_' | ' ')
}
