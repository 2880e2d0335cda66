//! What the planner can start from.

use std::sync::Arc;

use image::RgbImage;
use serde::Deserialize;

use super::draft::{Assumed, Draft, Origin};
use super::outcome::Outcome;
use super::screenshot::Screenshot;
use super::work::Work;
use crate::advisor::{Missing, WholeGame};
use crate::config::Settings;
use crate::daemon::{Handle, Snapshot};
use crate::files::{
    BoardFile, Fault, GameChoices, MAX_TEXT_BYTES, PictureError, TextFile, decode_picture, replay_moves,
};
use crate::follow::ModeTaken;
use crate::game::{Board, Cell, NotationError, Setup, Size, move_words};
use crate::lang::{Say, Text, text};
use crate::page::cast::Cast;
use crate::page::upload;
use crate::store::KeptPlans;
use crate::store::journal::JournalEntry;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    Live(()),
    /// Rows and columns.
    Empty(usize, usize),
    Kept(String),
    /// The first board of a saved game.
    Game(String),
}

/// A screenshot, a board or plan file in any encoding, or moves for the game `in_hand`.
pub fn file(bytes: Vec<u8>, daemon: &Handle, in_hand: Option<Draft>) -> Result<Work, Text> {
    let error = match decode_picture(&bytes) {
        Ok(picture) => return screenshot(picture, daemon),
        Err(error @ PictureError::NotAPicture) if bytes.len() <= MAX_TEXT_BYTES => error,
        Err(error) => return Err(upload::refusal(&error)),
    };
    let typed = TextFile::new(bytes).text();
    if typed.contains('\0') {
        return Err(error.say());
    }
    let at_line =
        |Fault { line, cause }| text!("line {line}: {cause}", "第 {line} 行：{cause}", cause = cause);
    let file = match BoardFile::parse(&typed) {
        Err(_) if move_words(&typed).iter().take(2).any(|word| ["SWAP", "DRAG"].contains(&word.as_str())) => {
            let draft = in_hand.ok_or_else(|| {
                text!("these are moves; open their board first", "这些是走法；请先打开它们所属的沙盘")
            })?;
            let plan =
                replay_moves(&typed, draft.position().map_err(|error| error.say())?).map_err(at_line)?;
            return Ok(Work::with_pasted(draft, plan));
        }
        file => file.map_err(at_line)?,
    };
    let settings = &daemon.snapshot().settings;
    let mut draft =
        Draft::new(file.board, &file.game, settings, Origin::Text).map_err(|error| error.say())?;
    draft.setup.unsure = file.unsure;
    if file.plan.is_none() {
        draft.recall_drops(settings);
    }
    Ok(Work::new(draft, file.plan.map(Outcome::of_plan)))
}

/// Its reading and its first advice are those of `hint`.
fn screenshot(picture: RgbImage, daemon: &Handle) -> Result<Work, Text> {
    let snapshot = daemon.snapshot();
    let advice = daemon.advise_screenshot(picture.clone());
    let reading = upload::reading_of(&advice)?;
    let upright = advice.framing.picture(picture);
    let shot = Screenshot::new(&upright, reading, advice.guessed, snapshot.templates.clone());
    let seen = GameChoices { steps: reading.steps, drops: reading.drops.clone(), ..GameChoices::default() };
    let mut draft =
        Draft::new(reading.board.clone(), &seen, &snapshot.settings, Origin::Screenshot(Arc::new(shot)))
            .map_err(|error| error.say())?;
    draft.setup.unsure = advice.unsure;
    let best = advice.outcome.ok().map(|(position, advice)| {
        draft.setup = position.setup().clone();
        Outcome::new(position, advice)
    });
    draft.recall_drops(&snapshot.settings);
    Ok(Work::new(draft, best))
}

pub fn whole_game(game: &WholeGame) -> Work {
    let mut draft = Draft::of(&game.first, Origin::WholeGame(game.missing.clone().into()));
    let is_mode_assumed = game.facts.mode_taken == Some(ModeTaken::KingByDefault);
    draft.assumed.extend(is_mode_assumed.then_some(Assumed::Mode));
    draft.assumed.extend(game.missing.contains(&Missing::Counter).then_some(Assumed::Steps));
    let pictures: Vec<_> = game.pictures().filter(|it| it.cell != Cell::Unknown).collect();
    pictures.into_iter().rev().for_each(|it| draft.hold(it.cell, it.picture.clone()));
    let names = game.templates.names.iter().filter(|_| !game.is_builtin);
    draft.cast.families = Some(names.map(|(family, name)| (family.to_string(), name.to_owned())).collect());
    Work::new(draft, None)
}

pub fn live(snapshot: &Snapshot) -> Result<Work, Text> {
    let Some(view) = &snapshot.view else {
        return Err(text!(
            "no board is in view; start a battle in the game, or start from a screenshot",
            "画面中没有沙盘；请在游戏里开始一局，或改用截图"
        ));
    };
    let (settings, reading) = (&snapshot.settings, &view.reading);
    let seen = GameChoices { steps: reading.steps, drops: reading.drops.clone(), ..GameChoices::default() };
    let mut draft =
        Draft::new(reading.board.clone(), &seen, settings, Origin::Live).map_err(|error| error.say())?;
    if let Some(game) = &snapshot.game {
        if game.mode != draft.setup.rules.preset {
            draft.setup.rules = game.mode.rules();
        }
        (draft.setup.steps, draft.setup.drops) = (game.steps, game.drops.clone());
        draft.setup.unsure = game.questions.iter().map(|question| question.kind).collect();
        if !game.steps_are_assumed {
            draft.assumed.remove(&Assumed::Steps);
        }
    }
    // A hint has what the moves have shown of the rules too, and what is left of the goal.
    let best = snapshot.state.hint().map(|hint| {
        draft.setup = hint.position.setup().clone();
        Outcome::new(hint.position.clone(), hint.advice.clone())
    });
    draft.recall_drops(settings);
    Ok(Work::new(draft, best))
}

pub fn empty(rows: usize, cols: usize, settings: &Settings) -> Result<Work, Text> {
    let size = Size::new(rows, cols).ok_or_else(|| NotationError::Shape { rows, cols }.say())?;
    let draft =
        Draft::new(Board::from_fn(size, |_| Cell::Unknown), &GameChoices::default(), settings, Origin::Empty);
    Ok(Work::new(draft.map_err(|error| error.say())?, None))
}

pub fn kept(id: &str, plans: &KeptPlans) -> Result<Work, Text> {
    let kept = plans.list().0.into_iter().find(|kept| kept.id == id).ok_or_else(|| {
        text!("that plan is no longer kept; choose another", "这个方案已经不在了；请选择其他方案")
    })?;
    Ok(Work::new(Draft::of(kept.plan.start().setup(), Origin::Kept), Some(Outcome::of_plan(kept.plan))))
}

/// The first board, with the rules and the cycle that the whole game has shown.
pub fn game(
    entries: &[JournalEntry],
    (pictures, cast): (Vec<(Cell, RgbImage)>, Cast),
    settings: &Settings,
) -> Result<Work, Text> {
    let (first, last) = entries
        .first()
        .zip(entries.last())
        .ok_or_else(|| text!("this game has no moves; choose another", "这一局没有走法；请选择其他对局"))?;
    let (first, last) = (first.before.setup(), last.before.setup());
    let drops = first.drops.with_cycle(last.drops.cycle().unwrap_or(0));
    let goal = settings.game(&GameChoices::default()).goal;
    let mut draft = Draft::of(&Setup { rules: last.rules, drops, goal, ..first.clone() }, Origin::Game);
    draft.cast.families = cast.families;
    pictures.into_iter().for_each(|(cell, picture)| draft.hold(cell, Arc::new(picture)));
    draft.recall_drops(settings);
    Ok(Work::new(draft, None))
}
