//! Writes assets/faults.obj, a walled yard with one example of each rule of `colliscope check`.
//!
//! Run it with `cargo run --no-default-features --example make_faults`.

mod yard;

fn main() -> std::io::Result<()> {
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/faults.obj"), yard::text())?;
    println!("wrote assets/faults.obj");
    Ok(())
}
