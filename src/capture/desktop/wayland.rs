//! Whether the desktop is Wayland's.

/// On Wayland only the windows of X11 programs can be captured, and no window can place itself.
pub fn is_wayland() -> bool {
    cfg!(target_os = "linux") && std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty())
}
