//! A ray against a node's eight boxes at once, on processors that have AVX2.
//!
//! It does the operations of [`Beam::rate`] in the same order. So the walk is the same, box for box, and the
//! processor changes no answer.

#![allow(unsafe_code, reason = "instructions that are chosen at run time have no safe form")]

use std::arch::x86_64::*;

use super::traverse::Rated;
use super::{Node, Tree, Twig};
use crate::Mesh;
use crate::spatial::{Beam, Observer, Search};

/// Walks the tree if the processor has AVX2, and says whether it did.
#[inline(always)]
pub(super) fn try_walk(
    tree: &Tree,
    mesh: &Mesh,
    beam: &Beam,
    search: &mut impl Search,
    observer: &mut impl Observer,
) -> bool {
    let is_present = is_x86_feature_detected!("avx2");
    if is_present {
        // SAFETY: the processor has AVX2.
        unsafe { walk(tree, mesh, beam, search, observer) };
    }
    is_present
}

#[target_feature(enable = "avx2")]
fn walk<S: Search>(tree: &Tree, mesh: &Mesh, beam: &Beam, search: &mut S, observer: &mut impl Observer) {
    tree.walk(
        mesh,
        search,
        observer,
        |search: &S, node: &Node| rate(beam, node, search.limit()),
        |search: &S, twig: &Twig| rate_twig(beam, twig, search.limit()),
    );
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn rate(beam: &Beam, Node { boxes: [low, high], .. }: &Node, limit: f32) -> Rated {
    rate_planes(beam, limit, |side, axis| {
        _mm256_set_m128(bytemuck::cast(high.0[side][axis]), bytemuck::cast(low.0[side][axis]))
    })
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn rate_twig(beam: &Beam, twig: &Twig, limit: f32) -> Rated {
    let (costs, within) = rate_planes(beam, limit, |side, axis| {
        let (origin, step) = twig.frame(axis);
        let steps = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(twig.planes[side][axis])));
        _mm256_add_ps(_mm256_mul_ps(_mm256_cvtepi32_ps(steps), _mm256_set1_ps(step)), _mm256_set1_ps(origin))
    });
    (costs, within & twig.occupied())
}

/// `planes` gives the lower or the upper ones on an axis.
#[inline]
#[target_feature(enable = "avx2")]
fn rate_planes(beam: &Beam, limit: f32, planes: impl Fn(usize, usize) -> __m256) -> Rated {
    let time = |side: bool, axis: usize, start: f32, scale: f32| {
        _mm256_mul_ps(_mm256_sub_ps(planes(side.into(), axis), _mm256_set1_ps(start)), _mm256_set1_ps(scale))
    };
    let entry = |k: usize| time(beam.backward[k], k, beam.leading[k], beam.entry_scale[k]);
    let exit = |k: usize| time(!beam.backward[k], k, beam.trailing[k], beam.exit_scale[k]);
    let entry = _mm256_max_ps(_mm256_max_ps(entry(0), entry(1)), _mm256_max_ps(entry(2), _mm256_setzero_ps()));
    let exit = _mm256_min_ps(_mm256_min_ps(exit(0), exit(1)), _mm256_min_ps(exit(2), _mm256_set1_ps(limit)));
    (bytemuck::cast(entry), _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(entry, exit)).cast_unsigned())
}
