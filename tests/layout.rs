//! Imports run one way: each module uses only those that come before it.

use std::path::{Path, PathBuf};

/// A module of `viewer` counts as one of its own.
const ORDER: &str = "arrays text sorting progress files disjoint_sets world geometry mesh names spatial query level boxes character \
    import recording export ground steering deviation check \
    terminal camera draw render settings demo saved scene overlay app cli";

/// What the crate's root re-exports, and from where.
const AT_ROOT: [(&str, &str); 4] = [
    ("mesh", "Mesh MeshError NormalSource Part"),
    ("names", "NameFilter"),
    ("progress", "Cancelled Progress"),
    ("world", "Agent Units Up World"),
];

fn rank(name: &str) -> Option<usize> {
    let exporter = AT_ROOT.iter().find(|(_, items)| items.split(' ').any(|item| item == name));
    ORDER.split_whitespace().position(|module| module == exporter.map_or(name, |(module, _)| module))
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The first name of each path that starts at the crate's root, or at `viewer`.
fn roots(code: &str) -> Vec<&str> {
    let first_name = |path| str::split(path, |letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
    let paths = code.split("crate::").skip(1).map(|rest| rest.strip_prefix("viewer::").unwrap_or(rest));
    paths
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list[..list.find('}').unwrap()].split(',').map(str::trim).map(first_name).collect(),
            None => vec![first_name(rest)],
        })
        .collect()
}

#[test]
fn no_module_uses_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut backward, mut imports) = (Vec::new(), 0);
    for path in sources(&root) {
        let steps: Vec<&str> = path.strip_prefix(&root).unwrap().iter().map(|step| step.to_str().unwrap()).collect();
        let module = steps[usize::from(steps[0] == "viewer")].trim_end_matches(".rs");
        let is_test = steps.iter().any(|step| step.starts_with("tests"));
        if is_test || ["lib", "main", "mod"].contains(&module) || path.extension().is_none_or(|it| it != "rs") {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("give {module} a place in the order"));
        let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for name in roots(&lines.join("\n")) {
            imports += 1;
            if rank(name).is_some_and(|used| used > own) {
                backward.push(format!("{} uses {name}", path.display()));
            }
        }
    }
    assert!(imports > 500, "only {imports} imports were read");
    assert_eq!(backward, [""; 0]);
}
