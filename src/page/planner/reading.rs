//! A game that the page is sending: the frames of a video, which the browser decodes, or some files.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::advisor::{GameReader, WholeGame};
use crate::daemon::{Handle, LeftOut, read_into};
use crate::files::recording::FrameNote;
use crate::files::{PictureError, decode_picture};
use crate::lang::{Text, text};
use crate::page::upload;

#[derive(Default)]
pub struct GameUpload {
    /// That of the one under way. It is apart from the reader, so that to cancel never waits for a frame.
    id: AtomicU64,
    reader: Mutex<Option<(u64, GameReader)>>,
}

impl GameUpload {
    /// Any that is under way is given up.
    pub fn begin(&self, daemon: &Handle) -> u64 {
        let id = self.id.fetch_add(1, Ordering::Relaxed) + 1;
        *self.reader() = Some((id, daemon.game_reader()));
        id
    }

    pub fn cancel(&self, id: u64) {
        _ = self.id.compare_exchange(id, id + 1, Ordering::Relaxed, Ordering::Relaxed);
        self.reader.try_lock().into_iter().for_each(|mut reader| drop(reader.take_if(|it| it.0 == id)));
    }

    pub fn add_frame(&self, id: u64, at: Duration, bytes: &[u8]) -> Result<(), Text> {
        let (picture, note) = (upload::picture(bytes)?, FrameNote::of(bytes));
        self.with_reader(id, |reader| reader.push_frame(at, note.looks.as_deref(), picture))
    }

    /// A screenshot, an animation or a zipped recording. Gives why it, or some of it, is left out.
    pub fn add_file(&self, id: u64, bytes: &[u8]) -> Result<Option<Text>, Text> {
        match decode_picture(bytes) {
            Err(PictureError::NotAPicture) if bytes.starts_with(b"PK") => {}
            Err(error) => return Ok(Some(upload::refusal(&error))),
            Ok(_) => {}
        }
        let file = tempfile::NamedTempFile::new().and_then(|mut file| file.write_all(bytes).map(|()| file));
        let file = file.map_err(|cause| {
            text!(
                "there is no room for it ({cause}); free some disk space",
                "无法暂存（{cause}）；请腾出一些磁盘空间"
            )
        })?;
        let left_out = self.with_reader(id, |reader| read_into(reader, file.path()))?;
        Ok(left_out.into_iter().next().map(|it| match it {
            LeftOut::NoBoard(reason) => upload::no_board(&reason),
            LeftOut::Unreadable(cause) => without_path(cause, file.path()),
        }))
    }

    /// It can take half a minute, during which it may be cancelled.
    pub fn finish(&self, id: u64) -> Result<WholeGame, Text> {
        let taken = self.reader().take_if(|it| it.0 == id);
        let game = taken.ok_or_else(given_up)?.1.finish().map_err(|reason| upload::no_board(&reason))?;
        if self.id.load(Ordering::Relaxed) == id { Ok(game) } else { Err(given_up()) }
    }

    fn reader(&self) -> MutexGuard<'_, Option<(u64, GameReader)>> {
        self.reader.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_reader<T>(&self, id: u64, with: impl FnOnce(&mut GameReader) -> T) -> Result<T, Text> {
        let mut reader = self.reader();
        reader.take_if(|it| it.0 != self.id.load(Ordering::Relaxed));
        reader.as_mut().filter(|it| it.0 == id).map(|it| with(&mut it.1)).ok_or_else(given_up)
    }
}

fn given_up() -> Text {
    text!(
        "another file has been opened meanwhile; choose this one again",
        "期间打开了别的文件；请重新选择这个文件"
    )
}

/// The page knows the file by its own name.
fn without_path(Text { en, zh }: Text, path: &Path) -> Text {
    let cut = |words: String| {
        words.replace(&*path.to_string_lossy(), "").trim_start_matches([':', '：', ' ', '/']).to_owned()
    };
    Text { en: cut(en), zh: cut(zh) }
}
