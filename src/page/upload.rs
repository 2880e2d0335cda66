//! A hint for an uploaded screenshot. It leaves the game being followed, and the templates, alone.

use serde_json::{Value, json};

use super::state;
use crate::advisor::{Hint, Waiting};
use crate::daemon::{Handle, ScreenshotAdvice};
use crate::files::{BoardFile, decode_picture};
use crate::game::Size;
use crate::lang::{Say, Text, text};
use crate::show::advice;
use crate::vision::{FindError, Orientation, Reading};

pub fn advise(bytes: &[u8], daemon: &Handle) -> Result<Value, Text> {
    let screenshot = decode_picture(bytes).map_err(|error| error.say())?;
    let size = screenshot.dimensions();
    let advice = daemon.advise_screenshot(screenshot);
    let reading = reading_of(&advice)?.clone();
    let ScreenshotAdvice { guessed, orientation, steps_are_assumed, unsure, outcome, .. } = advice;
    let mut file = BoardFile::seen(reading.board.clone(), reading.steps, reading.drops.clone());
    file.unsure = unsure;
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

/// What was read, or why no board was found. The usual words for that speak of flags.
pub fn reading_of(advice: &ScreenshotAdvice) -> Result<&Reading, Text> {
    advice.reading.as_ref().ok_or_else(|| match advice.outcome {
        Err(Waiting::NoBoard(FindError::CutOff(_))) => text!(
            "the board is cut off at the edge of this picture; use one that shows all of it",
            "这张图片里的棋盘被截断了；请使用包含完整棋盘的截图"
        ),
        Err(Waiting::NoBoard(FindError::CellsTooSmall)) => {
            text!(
                "the board's cells are too small to read; use a larger picture",
                "棋盘的格子太小，无法识别；请使用更大的图片"
            )
        }
        Err(Waiting::NoBoard(FindError::TooLarge(_))) => {
            let most = Size::MAX_SIDE;
            text!(
                "the board has more than {most} rows or columns; crop the picture to a part of it",
                "棋盘的行数或列数超过了 {most}；请把图片裁剪到其中一部分"
            )
        }
        _ => text!(
            "no board was found in this picture; use one that shows the whole board",
            "这张图片里没有找到棋盘；请使用包含完整棋盘的截图"
        ),
    })
}
