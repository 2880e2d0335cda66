//! Ending tidily on Ctrl-C, and when the console is closed.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::daemon::Handle;

/// The first Ctrl-C ends things tidily; a second does not wait.
pub fn quit_on_interrupt(handle: Handle) {
    /// What shells report of a program that Ctrl-C ended.
    const INTERRUPTED: i32 = 130;
    #[cfg(windows)]
    let for_closing = handle.clone();
    let asked = AtomicBool::new(false);
    let installed = ctrlc::set_handler(move || match asked.swap(true, Ordering::Relaxed) {
        false => handle.quit(),
        true => std::process::exit(INTERRUPTED),
    });
    if let Err(error) = installed {
        tracing::debug!("Ctrl-C is left to the system: {error}");
    }
    // The handler that is installed last is asked first.
    #[cfg(windows)]
    quit_on_closing(for_closing);
}

/// When its console is closed, Windows ends a process as soon as a handler returns (Microsoft's page on
/// `HandlerRoutine`), and ctrlc's returns at once. This one waits for the program to end by itself.
#[cfg(windows)]
fn quit_on_closing(handle: Handle) {
    use std::sync::OnceLock;

    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
    use windows_sys::core::BOOL;

    static DAEMON: OnceLock<Handle> = OnceLock::new();
    extern "system" fn on_event(event: u32) -> BOOL {
        let Some(daemon) = DAEMON.get().filter(|_| !matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT)) else {
            return 0;
        };
        daemon.quit();
        loop {
            std::thread::park();
        }
    }
    if DAEMON.set(handle).is_ok() {
        // SAFETY: the handler is a plain function, which lasts as long as the process.
        unsafe { SetConsoleCtrlHandler(Some(on_event), 1) };
    }
}
