//! A hint for an uploaded screenshot. It leaves the game being followed, and the templates, alone.

use image::RgbImage;
use serde_json::{Value, json};

use super::state;
use crate::advisor::{Hint, Waiting};
use crate::daemon::{Handle, ScreenshotAdvice};
use crate::files::{BoardFile, PictureError, decode_picture};
use crate::game::Size;
use crate::lang::{Say, Text, text};
use crate::show::advice;
use crate::vision::{FindError, Reading};

pub fn advise(bytes: &[u8], daemon: &Handle) -> Result<Value, Text> {
    let screenshot = picture(bytes)?;
    let size = screenshot.dimensions();
    let advice = daemon.advise_screenshot(screenshot);
    let reading = reading_of(&advice)?.clone();
    let ScreenshotAdvice { guessed, framing, steps_are_assumed, unsure, outcome, .. } = advice;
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
        "turned": !framing.is_as_it_came(),
        "steps_assumed": steps_are_assumed,
        "view": state::of_reading(&reading),
        "hint": hint.as_ref().ok().map(state::of_hint),
        "message": hint.err().or(guessed.then(advice::guessed)),
        "board_file": file.to_string(),
    }))
}

pub fn reading_of(advice: &ScreenshotAdvice) -> Result<&Reading, Text> {
    advice.reading.as_ref().ok_or_else(|| no_board(advice.outcome.as_ref().err().unwrap_or(&Waiting::Moving)))
}

/// Why a picture gave no board. The usual words for that speak of flags.
pub fn no_board(reason: &Waiting) -> Text {
    match reason {
        Waiting::NoBoard(FindError::CutOff(_)) => text!(
            "the board is cut off at the edge of the picture; use one that shows all of it",
            "画面里的沙盘被截断了；请使用包含完整沙盘的画面"
        ),
        Waiting::NoBoard(FindError::CellsTooSmall) => {
            text!(
                "the board's cells are too small to read; use a larger picture",
                "沙盘的格子太小，无法识别；请使用更大的画面"
            )
        }
        Waiting::NoBoard(FindError::TooLarge(_)) => {
            let most = Size::MAX_SIDE;
            text!(
                "the board has more than {most} rows or columns; crop the picture to a part of it",
                "沙盘的行数或列数超过了 {most}；请把图片裁剪到其中一部分"
            )
        }
        Waiting::NoBoard(FindError::Askew) => FindError::Askew.say(),
        Waiting::Unread(unread) if unread.for_colour => text!(
            "the screen's colours hide the cards' tiers; use a picture taken with its colour filter off",
            "屏幕的色彩使卡片的等级无法分辨；请使用关闭色彩滤镜后的画面"
        ),
        Waiting::Unread(_) | Waiting::Unplayable(_) => text!(
            "the board is covered or in mid-move; use a picture in which it is at rest",
            "沙盘被遮挡，或正在变化；请使用沙盘静止时的画面"
        ),
        _ => text!(
            "no board was found in this picture; use one that shows the whole board",
            "这个画面里没有找到沙盘；请使用包含完整沙盘的画面"
        ),
    }
}

pub fn picture(bytes: &[u8]) -> Result<RgbImage, Text> {
    decode_picture(bytes).map_err(|error| refusal(&error))
}

/// Videos are decoded by the browser, so one that comes as a picture has been given another name.
pub fn refusal(error: &PictureError) -> Text {
    match error {
        PictureError::Video => text!(
            "it is a video; give it a name that ends in .mp4, and drop it on the Planner",
            "这是视频；请把文件名改为以 .mp4 结尾，再拖进“规划”页"
        ),
        _ => error.say(),
    }
}
