//! A folder that screenshots are saved into: each new picture once, in the order of their arrival.
//!
//! Notifications say when to look and who came first; what is there is always taken from a listing.
//! So a rename, a lost event or a folder that is replaced needs no case of its own.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::error::{BadPicture, CaptureError};
use super::frame::Frame;
use super::source::Source;
use crate::files::{
    PictureError, has_picture_extension, has_unsupported_extension, has_video_extension, load_picture,
};

/// Only a queue of notifications is looked at this often, which costs nothing.
const PACE: Duration = Duration::from_millis(25);
/// Network shares and emulators' shared folders send no notifications.
const RELIST: Duration = Duration::from_secs(1);
/// A file is opened once it has been left alone for this long: a screenshot tool writes it in one burst.
const SETTLE: Duration = Duration::from_millis(40);
/// A file that does not decode is tried again this often, in case its writer has it locked.
const RETRY: Duration = Duration::from_millis(250);
/// One that is left alone and still does not decode is reported, and holds up the others no longer.
const GIVE_UP: Duration = Duration::from_secs(2);

/// What tells one version of a file from another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stamp {
    modified: Option<SystemTime>,
    bytes: u64,
}

struct Waiting {
    name: OsString,
    changed: Instant,
    next_try: Instant,
}

pub struct Folder {
    path: PathBuf,
    watch: Option<(RecommendedWatcher, Receiver<notify::Result<Event>>)>,
    /// The pictures of the last listing; `None` until there has been one.
    listed: Option<HashMap<OsString, Stamp>>,
    next_listing: Instant,
    queue: VecDeque<Waiting>,
    error: Option<CaptureError>,
}

impl Folder {
    pub fn new(path: &Path) -> Folder {
        let (path, next_listing) = (path.to_owned(), Instant::now());
        Folder { path, watch: None, listed: None, next_listing, queue: VecDeque::new(), error: None }
    }

    fn grab_at(&mut self, now: Instant) -> Result<Option<Frame>, CaptureError> {
        let touched = self.touched();
        if !touched.is_empty() || !self.queue.is_empty() || now >= self.next_listing {
            self.next_listing = now + RELIST;
            self.refresh(&touched, now);
        }
        let frame = self.next_picture(now);
        self.error.clone().map_or(Ok(frame), Err)
    }

    /// The names that notifications have mentioned since the last call, earliest first.
    fn touched(&mut self) -> Vec<OsString> {
        let events = self.watch.iter().flat_map(|(_, events)| events.try_iter().flatten());
        // Reading is reported too, our own included.
        let paths = events.filter(|event| !event.kind.is_access()).flat_map(|event| event.paths);
        paths.filter_map(|path| path.file_name().map(OsString::from)).collect()
    }

    fn refresh(&mut self, touched: &[OsString], now: Instant) {
        if self.watch.is_none() {
            self.watch = watch(&self.path);
        }
        let pictures = match list(&self.path) {
            Ok(pictures) => pictures,
            Err(cause) => {
                self.error = Some(match cause.kind() {
                    io::ErrorKind::NotFound => CaptureError::NoFolder(self.path.clone()),
                    kind => CaptureError::UnreadableFolder(self.path.clone(), kind),
                });
                (self.watch, self.listed) = (None, None);
                self.queue.clear();
                return;
            }
        };
        let mut news: Vec<_> =
            pictures.iter().filter(|(name, stamp)| self.is_new(name, stamp, &pictures)).collect();
        // A copy may keep an old date, so dates only order what no notification has.
        let turn = |name| touched.iter().position(|other| other == name);
        news.sort_by_cached_key(|&(name, stamp)| (turn(name), stamp.modified, name));
        if self.listed.is_none() {
            news.drain(..news.len().saturating_sub(1));
            self.error = news.is_empty().then(|| CaptureError::EmptyFolder(self.path.clone()));
        } else if news.iter().any(|(name, _)| turn(name).is_none()) {
            // Perhaps the folder was replaced, and the old one is still being watched.
            self.watch = watch(&self.path);
        }
        self.queue.retain(|waiting| pictures.contains_key(&waiting.name));
        for (name, _) in news {
            let fresh = Waiting { name: name.clone(), changed: now, next_try: now + SETTLE };
            match self.queue.iter_mut().find(|waiting| waiting.name == *name) {
                Some(waiting) => *waiting = fresh,
                None => self.queue.push_back(fresh),
            }
        }
        self.listed = Some(pictures);
    }

    /// A picture that has been shown and then renamed is not new.
    fn is_new(&self, name: &OsString, stamp: &Stamp, present: &HashMap<OsString, Stamp>) -> bool {
        let Some(listed) = &self.listed else { return true };
        let shown = |old: &OsString| self.queue.iter().all(|waiting| waiting.name != *old);
        let renamed =
            || listed.iter().any(|(old, was)| was == stamp && !present.contains_key(old) && shown(old));
        listed.get(name) != Some(stamp) && !renamed()
    }

    fn next_picture(&mut self, now: Instant) -> Option<Frame> {
        let waiting = self.queue.front_mut().filter(|waiting| now >= waiting.next_try)?;
        let file = self.path.join(&waiting.name);
        let loaded = load_picture(&file);
        let may_be_unfinished =
            !matches!(loaded, Ok(_) | Err(PictureError::Unsupported(_) | PictureError::Video));
        if may_be_unfinished && now < waiting.changed + GIVE_UP {
            waiting.next_try = now + RETRY;
            return None;
        }
        self.queue.pop_front();
        match loaded {
            Ok(image) => {
                self.error = None;
                Some(Frame { image: Arc::new(image), placement: None })
            }
            Err(cause) => {
                self.error = Some(CaptureError::BadPicture(BadPicture { file, cause: Arc::new(cause) }));
                None
            }
        }
    }
}

impl Source for Folder {
    fn grab(&mut self) -> Result<Option<Frame>, CaptureError> {
        self.grab_at(Instant::now())
    }

    fn pace(&self) -> Duration {
        PACE
    }

    fn is_live(&self) -> bool {
        false
    }
}

/// Without a watcher, listings alone find the pictures a little later.
fn watch(folder: &Path) -> Option<(RecommendedWatcher, Receiver<notify::Result<Event>>)> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).ok()?;
    watcher.watch(folder, RecursiveMode::NonRecursive).ok()?;
    Some((watcher, events))
}

fn list(folder: &Path) -> io::Result<HashMap<OsString, Stamp>> {
    let picture = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let is_shown = has_picture_extension(Path::new(&name)) || has_video_extension(Path::new(&name));
        if !is_shown || name.as_encoded_bytes().starts_with(b".") {
            return None;
        }
        let about = fs::metadata(entry.path()).ok().filter(fs::Metadata::is_file)?;
        Some((name, Stamp { modified: about.modified().ok(), bytes: about.len() }))
    };
    let mut pictures: HashMap<_, _> = fs::read_dir(folder)?.flatten().filter_map(picture).collect();
    // With HDR on, Windows saves each screenshot twice: as JPEG XR and as PNG.
    let has_png_twin =
        |name: &Path| has_unsupported_extension(name) && folder.join(name).with_extension("png").is_file();
    pictures.retain(|name, _| !has_png_twin(Path::new(name)));
    Ok(pictures)
}

#[cfg(test)]
mod tests;
