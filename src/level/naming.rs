//! Colliders named in the Unreal or Godot way, and the parts that they replace.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::BoxTree;
use crate::{NameFilter, Part};

/// What a part does in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is seen, and is its own collision.
    Both,
    /// It is seen, and a collider replaces its collision.
    Seen,
    /// It is not seen, and collides as it is.
    Collider,
    /// It is not seen, and collides as its convex hull.
    Hull,
}

impl Role {
    pub fn is_seen(self) -> bool {
        matches!(self, Self::Both | Self::Seen)
    }
}

const PREFIXES: [(&str, Role); 4] =
    [("ucx_", Role::Hull), ("ubx_", Role::Collider), ("usp_", Role::Collider), ("ucp_", Role::Collider)];
const SUFFIXES: [(&str, Role); 2] = [("-colonly", Role::Collider), ("-convcolonly", Role::Hull)];
const SEPARATORS: [char; 5] = ['_', '-', '.', ' ', '/'];

/// A part that is named as a collider.
struct Named {
    role: Role,
    /// The lower-case names of what it may stand for, likeliest first.
    targets: Vec<String>,
}

/// The role of each part, or nothing where no part is a collider.
pub(crate) fn roles(parts: &[Part], extra: &NameFilter) -> Option<Vec<Role>> {
    let named: Vec<Option<Named>> = parts.iter().map(|part| as_collider(&part.name, extra)).collect();
    named.iter().flatten().next()?;
    let mut roles: Vec<Role> =
        named.iter().map(|named| named.as_ref().map_or(Role::Both, |named| named.role)).collect();
    let seen: Vec<usize> = (0..parts.len()).filter(|&part| named[part].is_none()).collect();
    let keys: Vec<Vec<String>> = seen.iter().map(|&part| keys(&parts[part].name)).collect();
    let known: FxHashSet<&String> = keys.iter().flatten().collect();
    let index = BoxTree::new(seen.iter().map(|&part| parts[part].bounds));

    // Where names leave a doubt, a collider replaces what it overlaps.
    let mut claimed: FxHashSet<&String> = FxHashSet::default();
    for (collider, named) in parts.iter().zip(&named).filter_map(|(part, named)| Some((part, named.as_ref()?))) {
        let mut near = Vec::new();
        index.for_each(|bounds| bounds.overlaps(&collider.bounds), |each| near.push(each));
        let is_near = |target: &&String| near.iter().any(|&each| keys[each].contains(target));
        let target = named.targets.iter().find(is_near).or_else(|| named.targets.iter().find(|t| known.contains(t)));
        if let Some(target) = target {
            claimed.insert(target);
            near.iter().filter(|&&each| keys[each].contains(target)).for_each(|&each| roles[seen[each]] = Role::Seen);
        }
    }
    let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
    seen.iter().for_each(|&part| *namesakes.entry(&parts[part].name).or_default() += 1);
    for (&part, keys) in seen.iter().zip(&keys) {
        if namesakes[parts[part].name.as_str()] == 1 && keys.iter().any(|key| claimed.contains(key)) {
            roles[part] = Role::Seen;
        }
    }
    Some(roles)
}

/// The names that a part answers to: its own and, for `object/group`, each of the two.
fn keys(name: &str) -> Vec<String> {
    std::iter::once(name).chain(name.split('/')).chain(without_mesh_name(name)).map(str::to_lowercase).collect()
}

fn as_collider(name: &str, extra: &NameFilter) -> Option<Named> {
    let mut marked = name.split('/').chain(without_mesh_name(name)).filter_map(without_mark);
    let by_convention =
        marked.next().map(|(role, stem)| (role, [stem].into_iter().chain(marked.map(|it| it.1)).collect()));
    let (role, stems) =
        by_convention.or_else(|| (!extra.is_empty() && extra.matches(name)).then(|| (Role::Collider, stems(name))))?;
    let with_fewer_numbers = |stem: &String| {
        std::iter::successors(Some(stem.as_str()), |stem| without_number(stem))
            .map(str::to_lowercase)
            .collect::<Vec<_>>()
    };
    Some(Named { role, targets: stems.iter().flat_map(with_fewer_numbers).collect() })
}

/// The name without its engine's prefix or suffix. A suffix may be followed by the number of a copy.
fn without_mark(name: &str) -> Option<(Role, String)> {
    let by_prefix = |&(prefix, role): &(&str, Role)| {
        let (start, stem) = name.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then(|| (role, stem.to_owned()))
    };
    let (unnumbered, number) = name.split_at(name.trim_end_matches(is_in_number).len());
    let by_suffix = |&(suffix, role): &(&str, Role)| {
        let (stem, end) = unnumbered.split_at_checked(unnumbered.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then(|| (role, format!("{stem}{number}")))
    };
    PREFIXES.iter().find_map(by_prefix).or_else(|| SUFFIXES.iter().find_map(by_suffix))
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
