//! A hint for a screenshot dropped on the page. It leaves the game being followed, and the templates, alone.

use serde_json::{Value, json};

use super::state;
use crate::advisor::{Hint, Waiting};
use crate::daemon::{Handle, ScreenshotAdvice};
use crate::files::{BoardFile, decode_picture};
use crate::lang::{Say, Text, text};
use crate::show::advice;
use crate::vision::{FindError, Orientation};

pub fn advise(bytes: &[u8], daemon: &Handle) -> Result<Value, Text> {
    let screenshot = decode_picture(bytes).map_err(|error| error.say())?;
    let size = screenshot.dimensions();
    let ScreenshotAdvice { reading, guessed, orientation, steps_are_assumed, outcome, .. } =
        daemon.advise_screenshot(screenshot);
    let Some(reading) = reading else {
        return Err(match outcome {
            // The usual words for this one speak of flags.
            Err(Waiting::NoBoard(FindError::NoBoard)) | Ok(_) => text!(
                "no board was found in this picture; use one that shows the whole board",
                "这张图片里没有找到棋盘；请使用包含完整棋盘的截图"
            ),
            Err(reason) => reason.say(),
        });
    };
    let mut file = BoardFile::seen(reading.board.clone(), reading.steps, reading.drops.clone());
    file.game.rules = Some(daemon.snapshot().settings.game(&file.game).rules);
    if let Ok((position, _)) = &outcome {
        file.game.rules.iter_mut().for_each(|rules| rules.preset = position.rules().preset);
    }
    let hint = outcome.map_err(|reason| reason.say()).and_then(|(position, advice)| {
        Hint::new(position.clone(), 0, advice).ok_or_else(|| advice::no_move(&position))
    });
    Ok(json!({
        "size": size,
        "turned": orientation != Orientation::UPRIGHT,
        "steps_assumed": steps_are_assumed,
        "view": state::of_reading(&reading),
        "hint": hint.as_ref().ok().map(state::of_hint),
        "message": hint.err().or(guessed.then(advice::guessed)),
        "board_file": file.to_string(),
    }))
}
