//! Logs, to standard error and to a rotating file. Whoever logs never waits for either.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tracing::Level;
use tracing_appender::non_blocking::{NonBlocking, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::{self, format::FmtSpan};
use tracing_subscriber::prelude::*;

const FILE: &str = "zhaohe.log";
/// About a hundred games.
const FILE_BYTES: usize = 2 << 20;
const OLDER_FILES: usize = 2;
/// The lines that wait for a blocked stream before newer ones are dropped: a few megabytes.
const BACKLOG: usize = 16_384;
/// The file goes into reports, so it takes only the parts that log no other window's title.
const FILE_TARGETS: [&str; 4] =
    ["zhaohe::advisor", "zhaohe::daemon", "zhaohe::store", "zhaohe::cli::logging"];

/// Dropping it writes what is still waiting, for a second at most.
pub struct Logs {
    stderr: NonBlocking,
    guards: Vec<(NonBlocking, WorkerGuard)>,
}

impl Logs {
    /// With a `folder`, every decision is logged there too, whatever the `verbosity`.
    pub fn start(verbosity: u8, folder: Option<&Path>) -> Logs {
        let mut guards = Vec::new();
        let mut queue = |writer: Box<dyn Write + Send>| {
            let (queue, guard) = NonBlockingBuilder::default().buffered_lines_limit(BACKLOG).finish(writer);
            guards.push((queue.clone(), guard));
            queue
        };
        let stderr = queue(Box::new(io::stderr()));
        let level = [Level::WARN, Level::DEBUG, Level::TRACE][usize::from(verbosity).min(2)];
        // The windowing library warns of things that no player can mend.
        let shown = Targets::new().with_default(level).with_target("winit", Level::ERROR);
        let timings = if level == Level::TRACE { FmtSpan::CLOSE } else { FmtSpan::NONE };
        let to_stderr = fmt::layer().with_span_events(timings).with_writer(stderr.clone()).with_filter(shown);
        let to_file = folder.and_then(rotating_file).map(|file| {
            let kept = Targets::new().with_targets(FILE_TARGETS.map(|target| (target, Level::DEBUG)));
            fmt::layer().with_writer(queue(Box::new(file))).with_filter(kept)
        });
        // A program that embeds `run` may have a subscriber of its own, and then keeps its panic hook too.
        if tracing_subscriber::registry().with(to_stderr).with(to_file).try_init().is_ok() && folder.is_some()
        {
            std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
            tracing::info!(version = env!("CARGO_PKG_VERSION"), os = std::env::consts::OS, "started");
        }
        Logs { stderr, guards }
    }

    /// Standard error, through the same queue as the logs.
    pub fn stderr(&self) -> NonBlocking {
        self.stderr.clone()
    }
}

impl Drop for Logs {
    fn drop(&mut self) {
        // Where the queue is full, a guard would complain of that on standard output, among the results.
        let is_blocked = |queue: &NonBlocking| queue.error_counter().dropped_lines() > 0;
        self.guards.drain(..).filter(|(queue, _)| is_blocked(queue)).for_each(std::mem::forget);
    }
}

/// `None` if the file cannot be written, which the store will have more to say of.
fn rotating_file(folder: &Path) -> Option<FileRotate<AppendCount>> {
    let path = folder.join(FILE);
    std::fs::create_dir_all(folder)
        .and_then(|()| File::options().create(true).append(true).open(&path))
        .ok()?;
    let limit = ContentLimit::BytesSurpassed(FILE_BYTES);
    Some(FileRotate::new(path, AppendCount::new(OLDER_FILES), limit, Compression::None, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_files_stay_within_their_bound() {
        let folder = tempfile::tempdir().unwrap();
        let (mut file, line) = (rotating_file(folder.path()).unwrap(), [b'x'; 1 << 16]);
        (0..200).for_each(|_| file.write_all(&line).unwrap());
        let sizes: Vec<u64> =
            folder.path().read_dir().unwrap().map(|it| it.unwrap().metadata().unwrap().len()).collect();
        assert_eq!(sizes.len(), OLDER_FILES + 1);
        assert!(sizes.iter().all(|&size| size as usize <= FILE_BYTES + line.len()), "{sizes:?}");
    }
}
