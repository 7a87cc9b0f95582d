//! Unreal's marks for colliders and levels of detail.

use crate::level::plan::Form;

const PREFIXES: [(&str, Form); 5] = [
    ("ucx_", Form::Hull),
    ("mcdcx_", Form::Hull),
    ("ubx_", Form::Box),
    ("usp_", Form::Sphere),
    ("ucp_", Form::Capsule),
];

/// What a collider is made into, and the name of the mesh that it is for.
pub(super) fn without_prefix(name: &str) -> Option<(Form, &str)> {
    PREFIXES.iter().find_map(|&(prefix, form)| {
        let (start, stem) = name.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then_some((form, stem))
    })
}

/// `Crate` and 1 for `Crate_LOD1`.
pub(super) fn level_of_detail(name: &str) -> Option<(&str, u32)> {
    let (stem, last) = name.rsplit_once('_')?;
    let (word, number) = last.split_at_checked(3)?;
    Some((stem, number.parse().ok().filter(|_| word.eq_ignore_ascii_case("lod"))?))
}
