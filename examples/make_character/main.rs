//! Writes the demo character, assets/character.glb.
//!
//! Run it with `cargo run --no-default-features --example make_character`.

mod glb;
mod humanoid;

use std::path::Path;

fn main() -> std::io::Result<()> {
    std::fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/character.glb"), humanoid::file())?;
    println!("wrote assets/character.glb");
    Ok(())
}
