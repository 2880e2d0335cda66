//! The helper process, which is this executable started with [`HELPER_ARGUMENT`].
//!
//! The library prints to standard output and standard error (Alas reads its errors there), so answers
//! can use neither. They are written to the pipe that stands in for standard input, and requests are
//! read from the one that stands in for standard error, where the library's writes just fail.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::library::Connection;
use super::protocol::{Answer, HELPER_ARGUMENT};

/// How long the library is given to disconnect once the advisor has gone. It may be hung.
const WIND_DOWN: Duration = Duration::from_secs(1);

/// If this process was started as a helper, serves until the advisor goes.
pub fn serve_if_asked() -> Option<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().collect();
    let [_, first, library, root, index] = &arguments[..] else { return None };
    if first != HELPER_ARGUMENT {
        return None;
    }
    let served = serve(Path::new(library), &root.to_string_lossy(), index.to_str()?.parse().ok()?);
    Some(if served.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn serve(library: &Path, root: &str, index: i32) -> io::Result<()> {
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Diagnostics::Debug::{
            SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
        };
        // A crash must end the helper at once, not open a dialog over the game.
        // SAFETY: the call takes no pointer.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    }
    let (mut answers, mut from_advisor) = (as_file(io::stdin())?, as_file(io::stderr())?);
    let (request, requests) = mpsc::channel();
    thread::spawn(move || {
        while from_advisor.read_exact(&mut [0]).is_ok() && request.send(()).is_ok() {}
        drop(request);
        thread::sleep(WIND_DOWN);
        std::process::exit(1);
    });
    let connection = Connection::open(library, root, index);
    let mut last = None;
    for () in requests {
        let answer = connection.as_ref().map_or_else(Answer::clone, Connection::picture);
        if matches!(answer, Answer::Picture { .. }) && last.as_ref() == Some(&answer) {
            Answer::Unchanged.write(&mut answers)?;
        } else {
            last.insert(answer).write(&mut answers)?;
        }
    }
    Ok(())
}

#[cfg(unix)]
fn as_file(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn as_file(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
