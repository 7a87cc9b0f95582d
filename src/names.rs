//! Choosing parts by name.

use wildmatch::WildMatch;

use crate::{Mesh, text};

/// A set of name patterns, in any letter case.
///
/// A plain pattern matches any name that contains it. One with `*` or `?` is a glob over the whole name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NameFilter {
    patterns: Vec<(String, WildMatch)>,
}

impl NameFilter {
    /// A filter that matches a name when any of the patterns does.
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let compile = |pattern: &str| {
            let glob = if pattern.contains(['*', '?']) { pattern.to_owned() } else { format!("*{pattern}*") };
            (pattern.to_owned(), WildMatch::new(&glob.to_lowercase()))
        };
        Self { patterns: patterns.into_iter().map(|pattern| compile(pattern.as_ref())).collect() }
    }

    /// Whether there are no patterns, so that nothing matches.
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Whether any pattern matches the name.
    pub fn matches(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.patterns.iter().any(|(_, glob)| glob.matches(&name))
    }

    /// Whether a pattern is this very name, or is a glob that matches it. That is how a parent is named, since a word
    /// in the name of a scene's root would otherwise take in the whole scene.
    pub(crate) fn matches_whole(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.patterns.iter().any(|pattern| matches_whole(pattern, &name))
    }

    /// The patterns that match none of these names whole.
    pub(crate) fn without_matches_of<'a>(&self, names: impl Iterator<Item = &'a str>) -> Self {
        let mut patterns = self.patterns.clone();
        for name in names.take_while(|_| !self.is_empty()).map(str::to_lowercase) {
            patterns.retain(|pattern| !matches_whole(pattern, &name));
        }
        Self { patterns }
    }

    /// A warning for each pattern that matches no part.
    pub(crate) fn unmatched_warnings(&self, option: &str, mesh: &Mesh) -> Vec<String> {
        let names = || mesh.parts().iter().map(|part| part.name.as_str());
        (self.patterns.iter())
            .filter(|(_, glob)| !names().any(|name| glob.matches(&name.to_lowercase())))
            .map(|(pattern, _)| {
                let pattern = text::printable(pattern);
                format!("{option} \"{pattern}\" matches no part; the parts are {}", text::some_of(names(), 8))
            })
            .collect()
    }
}

fn matches_whole((pattern, glob): &(String, WildMatch), lower_case: &str) -> bool {
    glob.matches(lower_case) && (pattern.contains(['*', '?']) || pattern.to_lowercase() == lower_case)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_patterns_match_anywhere_and_globs_match_the_whole_name() {
        assert!(NameFilter::new(["WALL"]).matches("far_wall_2"));
        assert!(NameFilter::new(["x", "wall?"]).matches("Wall1"));
        assert!(!NameFilter::new(["wall?"]).matches("far_wall1"));
        assert!(!NameFilter::default().matches("Wall"));
    }
}
