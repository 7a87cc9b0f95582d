#![no_main]

use colliscope_fuzz::{glb, load};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // An edit that changes a length breaks a GLB's header. So JSON, a zero and a binary chunk are given a right one.
    match bytes.iter().position(|&byte| byte == 0).filter(|_| bytes.starts_with(b"{")) {
        Some(end) => load("fuzz.glb", &glb(&bytes[..end], &bytes[end + 1..])),
        None => load("fuzz.glb", bytes),
    };
});
