//! `watch` on a practice window under Xvfb: how soon it answers, what a still screen costs, and its memory.
//!
//! `cargo bench --bench live` measures the first two; `cargo bench --bench live -- FRAMES`, the last.

#[cfg(target_os = "linux")]
mod measure;

// The desktop tests' own helpers, of which this needs only a part.
#[cfg(target_os = "linux")]
#[allow(dead_code)]
#[path = "../../tests/support/http.rs"]
mod http;
#[cfg(target_os = "linux")]
#[allow(dead_code)]
#[path = "../../tests/desktop/player.rs"]
mod player;
#[cfg(target_os = "linux")]
#[allow(dead_code)]
#[path = "../../tests/support/mod.rs"]
mod support;
#[cfg(target_os = "linux")]
#[allow(dead_code)]
#[path = "../../tests/desktop/x11.rs"]
mod x11;

#[cfg(target_os = "linux")]
fn main() {
    match std::env::args().find_map(|word| word.parse().ok()) {
        Some(frames) => measure::memory(frames),
        None => measure::answers(),
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("This benchmark needs Linux, with Xvfb, openbox and xdotool.");
    std::process::exit(1);
}
