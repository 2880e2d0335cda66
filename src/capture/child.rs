//! Running another program for its output: with no console, with a time limit, and away from our folder.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::cancel::Cancel;

/// How soon a time limit or a cancellation is noticed.
const POLL: Duration = Duration::from_millis(20);
/// A server that the program starts can inherit its pipes and hold them open. Once the program itself
/// has ended, this much silence counts as the end of its output.
const FINAL_SILENCE: Duration = Duration::from_millis(500);
/// More than the raw pixels of the largest picture that is read: 64 megapixels of 4 bytes.
const MOST_BYTES: usize = 260 << 20;
/// The size of a pipe's buffer on Linux.
const CHUNK_BYTES: usize = 1 << 16;
/// Chunks that may wait to be collected, so that an endless output cannot fill the memory.
const QUEUED_CHUNKS: usize = 64;

#[derive(Default)]
pub struct Output {
    pub succeeded: bool,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Pipe {
    Stdout,
    Stderr,
}

/// A command that opens no console, and runs in the root folder. adb leaves a server running in its
/// working folder, which Windows then refuses to move or delete.
pub fn command(program: &Path) -> io::Result<Command> {
    let is_on_the_path = program.parent().is_none_or(|folder| folder.as_os_str().is_empty());
    let mut command =
        Command::new(if is_on_the_path { program.into() } else { std::path::absolute(program)? });
    // Our own drive may be one that the player wants to unplug; the temporary folder's is the system's.
    command
        .current_dir(std::path::absolute(std::env::temp_dir())?.ancestors().last().unwrap_or(Path::new("/")));
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    Ok(command)
}

/// What the program printed; `None` if it had to be stopped.
pub fn run(
    program: &Path,
    arguments: &[&str],
    limit: Duration,
    cancel: &Cancel,
) -> io::Result<Option<Output>> {
    if cancel.is_set() {
        return Ok(None);
    }
    let mut command = command(program)?;
    let mut child =
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let output = collect(&mut child, limit, cancel);
    if output.is_none() {
        child.kill().ok();
        child.wait().ok();
    }
    Ok(output)
}

fn collect(child: &mut Child, limit: Duration, cancel: &Cancel) -> Option<Output> {
    let (sender, chunks) = mpsc::sync_channel(QUEUED_CHUNKS);
    forward(child.stdout.take()?, Pipe::Stdout, sender.clone());
    forward(child.stderr.take()?, Pipe::Stderr, sender);
    let (start, mut heard) = (Instant::now(), Instant::now());
    let mut output = Output::default();
    while start.elapsed() < limit
        && !cancel.is_set()
        && output.stdout.len() + output.stderr.len() < MOST_BYTES
    {
        let closed = match chunks.recv_timeout(POLL) {
            Ok((pipe, chunk)) => {
                match pipe {
                    Pipe::Stdout => output.stdout.extend(chunk),
                    Pipe::Stderr => output.stderr.extend(chunk),
                }
                heard = Instant::now();
                continue;
            }
            Err(silence) => silence == RecvTimeoutError::Disconnected,
        };
        match child.try_wait().ok()? {
            Some(status) if closed || heard.elapsed() > FINAL_SILENCE => {
                return Some(Output { succeeded: status.success(), ..output });
            }
            Some(_) => {}
            None if closed => thread::sleep(Duration::from_millis(1)),
            None => heard = Instant::now(),
        }
    }
    None
}

fn forward(mut from: impl Read + Send + 'static, pipe: Pipe, to: SyncSender<(Pipe, Vec<u8>)>) {
    thread::spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(length @ 1..) = from.read(&mut buffer)
            && to.send((pipe, buffer[..length].to_vec())).is_ok()
        {}
    });
}
