//! Writes the demo level, assets/village.obj and assets/village.mtl.
//!
//! Run it with `cargo run --no-default-features --example make_village`.

mod village;

use std::path::Path;

fn main() -> std::io::Result<()> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    for (name, text) in village::files() {
        std::fs::write(assets.join(name), text)?;
        println!("wrote assets/{name}");
    }
    Ok(())
}
