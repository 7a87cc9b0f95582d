//! The `colliscope` program.

fn main() -> std::process::ExitCode {
    colliscope::run_program()
}
