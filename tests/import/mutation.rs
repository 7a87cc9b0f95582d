//! Valid files, damaged at random: each opens soundly or is refused by name.

use std::fs;

use colliscope::NormalSource;
use colliscope::import::load_bytes;
use fastrand::Rng;

use crate::in_repository;

const SPLINTERS: [&[u8]; 12] =
    [b"-", b"0", b"/", b",", b"\\\n", b"\r", b"#", b" nan ", b"e38", b"4294967295", b" 2 1 ", b"\xff\xff\xff\x7f"];

fn damage(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let start = rng.usize(..=bytes.len());
    let end = rng.usize(start..=bytes.len().min(start + 24));
    let replacement = match rng.u8(..5) {
        0 => return bytes.truncate(start),
        1 => Vec::new(),
        2 => bytes[start..end].repeat(rng.usize(2..30)),
        3 => bytes[start..end].iter().map(|&byte| if rng.u8(..8) == 0 { rng.u8(..) } else { byte }).collect(),
        _ => [rng.choice(SPLINTERS).unwrap(), &bytes[start..end]].concat(),
    };
    bytes.splice(start..end, replacement);
}

#[test]
fn damaged_files_never_panic() {
    let folders = ["tests/cases/obj", "fuzz/seeds/stl", "fuzz/seeds/ply"];
    let (mut opened, mut refused) = (0, 0);
    for folder in folders.map(in_repository) {
        let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        for file in &files {
            let (name, valid) = (file.file_name().unwrap().to_str().unwrap(), fs::read(file).unwrap());
            for seed in 0..3000 / files.len() as u64 {
                let (mut rng, mut bytes) = (Rng::with_seed(seed), valid.clone());
                (0..rng.u8(1..4)).for_each(|_| damage(&mut rng, &mut bytes));
                match load_bytes(name, &bytes) {
                    Ok(model) => {
                        opened += 1;
                        for index in model.mesh.parts().iter().flat_map(|part| part.triangle_indices()) {
                            assert!(model.mesh.triangle(index).centroid().is_finite(), "{name}, seed {seed}");
                            assert!(model.mesh.normal(index, NormalSource::File).is_finite(), "{name}, seed {seed}");
                        }
                    }
                    Err(error) => {
                        refused += 1;
                        assert!(error.to_string().starts_with(name), "{error}");
                    }
                }
            }
        }
    }
    assert!(opened > 500 && refused > 500, "{opened} opened and {refused} were refused");
}
