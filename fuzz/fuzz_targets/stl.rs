#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = colliscope_fuzz::load("fuzz.stl", bytes));
