//! A hint for a screenshot dropped on the page. It leaves the game being followed, and the templates, alone.

use serde_json::{Value, json};

use super::state;
use crate::advisor::{Hint, Lesson, View};
use crate::config::Settings;
use crate::files::{BoardFile, decode_picture};
use crate::game::Position;
use crate::lang::{Say, Text, text};
use crate::show::advice;
use crate::solver::{Aids, solve};
use crate::vision::{Guide, Layout, Reader, Reading, Templates};

pub fn advise(bytes: &[u8], settings: &Settings, templates: Templates) -> Result<Value, Text> {
    let screenshot = decode_picture(bytes).map_err(|error| error.say())?;
    // Corners marked on the live frame say nothing of another picture.
    let reader = Reader::new(templates, Layout { guide: Guide::default(), ..settings.layout() });
    let no_board = |_| {
        text!(
            "no board was found in this picture; use one that shows the whole board",
            "这张图片里没有找到棋盘；请使用包含完整棋盘的截图"
        )
    };
    let found = reader.find(&screenshot).map_err(no_board)?;
    let view = View { reading: reader.read(&screenshot, &found), found };
    let lesson = view.reading.unread().and_then(|_| Lesson::draft(&screenshot, &view, &reader));
    let lesson = lesson.filter(|lesson| lesson.stands_alone(None, None));
    let guessed = lesson.is_some();
    let reading = match lesson {
        Some(lesson) => Reading { board: lesson.observation.board, ..view.reading },
        None => view.reading,
    };

    let mut file = BoardFile::seen(reading.board.clone(), reading.steps, reading.drops.clone());
    file.game.rules = Some(settings.game(&file.game).rules);
    let (hint, message) = match hint(&reading, &file, settings) {
        Ok(hint) => {
            let caveat = text!(
                "These tiles were never taught, so which are of one family is a guess.",
                "这些棋子没有学习过，种类之间的对应关系是推测的。"
            );
            (Some(state::of_hint(&hint)), guessed.then_some(caveat))
        }
        Err(cause) => (None, Some(cause)),
    };
    Ok(json!({
        "size": screenshot.dimensions(),
        "view": state::of_reading(&reading),
        "hint": hint,
        "message": message,
        "board_file": file.to_string(),
    }))
}

fn hint(reading: &Reading, file: &BoardFile, settings: &Settings) -> Result<Hint, Text> {
    if let Some(unread) = reading.unread() {
        return Err(unread.say());
    }
    let setup = settings.game(&file.game).setup(file.board.clone()).map_err(|error| error.say())?;
    let position = Position::new(setup).map_err(|error| error.say())?;
    let advice = solve(&position, &settings.options(), &Aids::default()).map_err(|error| error.say())?;
    Hint::new(position.clone(), 0, advice).ok_or_else(|| advice::no_move(&position))
}
