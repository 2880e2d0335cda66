//! Reading the files of a game that is over.

use std::path::Path;

use super::settings::for_watching;
use crate::advisor::{AdvisorSettings, GameReader, Waiting};
use crate::capture::recording::Recording;
use crate::config::Settings;
use crate::lang::Text;
use crate::vision::Templates;

/// A player looks at each board for several of these, and a long video is read in a fraction of its length.
const FRAMES_A_SECOND: u32 = 10;

pub enum LeftOut {
    /// In words that name the file.
    Unreadable(Text),
    NoBoard(Waiting),
}

pub fn game_reader(settings: &Settings, templates: Templates) -> GameReader {
    GameReader::new(AdvisorSettings { layout: settings.layout(), ..for_watching(settings, None) }, templates)
}

/// Gives `reader` all that `input` shows, and returns what could not be read. One frame alone is a screenshot.
pub fn read_into(reader: &mut GameReader, input: &Path) -> Vec<LeftOut> {
    let mut frames = match Recording::sampled(input, FRAMES_A_SECOND) {
        Ok(recording) => recording.frames.peekable(),
        Err(failure) => return vec![LeftOut::Unreadable(failure)],
    };
    let (mut is_first, mut failures) = (true, Vec::new());
    while let Some(frame) = frames.next() {
        let is_still = frame.note.still || (std::mem::take(&mut is_first) && frames.peek().is_none());
        match frame.picture {
            Ok(picture) if is_still => {
                failures.extend(reader.push_screenshot(picture).err().map(LeftOut::NoBoard))
            }
            Ok(picture) => reader.push_frame(frame.time, frame.note.looks.as_deref(), picture),
            Err(failure) => failures.push(LeftOut::Unreadable(failure)),
        }
    }
    failures
}
