//! Hearing of changes to the config file, the templates and the kept plans.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::message::Message;
use crate::config::Settings;

/// An editor empties a file before it writes it, so a change counts once all has been quiet this long.
const QUIET: Duration = Duration::from_millis(150);

/// Sends [`Message::FilesChanged`] until it is dropped. It watches the folders that exist when it is
/// made, so another takes its place after each change.
pub struct FileWatcher {
    _watcher: RecommendedWatcher,
}

impl FileWatcher {
    pub fn start(settings: &Settings, daemon: Sender<Message>) -> notify::Result<FileWatcher> {
        let (sender, changes) = mpsc::channel();
        // By name, since systems differ in how they spell the path of what changed.
        let name = |path: &Path| path.file_name().map(OsString::from);
        let targets = targets(settings);
        let on_the_way: BTreeSet<OsString> =
            targets.iter().flat_map(|path| path.ancestors()).filter_map(name).collect();
        let holders: BTreeSet<OsString> = targets.iter().filter_map(|path| name(path)).collect();
        let matters = move |path: &PathBuf| {
            name(path).is_some_and(|it| on_the_way.contains(&it))
                || path.parent().and_then(name).is_some_and(|it| holders.contains(&it))
        };
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Reading is reported too, our own included.
            let is_news = |event: Event| {
                event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(&matters)
            };
            if event.is_ok_and(is_news) {
                let _ = sender.send(());
            }
        })?;
        folders(settings).iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
        std::thread::spawn(move || {
            while changes.recv().is_ok() {
                while changes.recv_timeout(QUIET).is_ok() {}
                let _ = daemon.send(Message::FilesChanged);
            }
        });
        Ok(FileWatcher { _watcher: watcher })
    }
}

/// The config, where its link leads if it is one, and the folders of plans and templates.
fn targets(settings: &Settings) -> Vec<PathBuf> {
    let templates = settings.templates_folder();
    let named = [settings.path.clone(), settings.plans_folder(), templates.join("digits"), templates];
    named.iter().flat_map(|path| [std::path::absolute(path), path.canonicalize()]).flatten().collect()
}

/// A file is watched through its folder, since editors save by renaming. For a folder that is yet to
/// come, or to be replaced, the nearest one above it is watched.
fn folders(settings: &Settings) -> BTreeSet<PathBuf> {
    let of = |target: PathBuf| {
        let above = target.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned);
        [above, target.is_dir().then_some(target)]
    };
    targets(settings)
        .into_iter()
        .flat_map(of)
        .flatten()
        .filter_map(|folder| folder.canonicalize().ok())
        .collect()
}
