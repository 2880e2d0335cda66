//! A game with its animation and the player's hand, but no window: time and the pointer are told.

mod surprises;

use std::time::Duration;

use image::RgbImage;

use super::animation::{Animation, LIFTED};
use super::effects::{Clock, Effect, Effects};
use super::hand::{Gesture, Hand};
use super::hesitation::Hesitation;
use super::layout::{Point, Spot, spot_of};
use super::panel::Panel;
use super::scene::{Face, Piece};
use super::{Scene, Skin};
use crate::game::{IllegalMove, Move, Position, Turn};

pub struct Table {
    scene: Scene,
    /// The game's first position, and each that came of a change with no move.
    starts: Vec<Start>,
    /// The game's moves. Undoing replays them, which is cheaper than keeping each position.
    history: Vec<Turn>,
    position: Position,
    preview: bool,
    hand: Hand,
    /// With the panel as it was when the animation began.
    animation: Option<(Animation, Panel)>,
    hesitation: Option<Hesitation>,
    /// Whether the effects have had their chance of a surprise since the last move.
    was_surprised: bool,
    effects: Effects,
    /// All the time that has been told, and the part of it since the last animation ended.
    now: Duration,
    rested: Duration,
}

struct Start {
    position: Position,
    /// The points and the moves that came before it.
    score: u64,
    moves: usize,
}

impl Table {
    /// A game at rest. It has a preview if its drops have a cycle.
    pub fn new(position: Position, skin: Skin, width: u32, height: u32) -> Table {
        Table {
            scene: Scene::new(skin, position.board().size(), width, height),
            starts: vec![Start { position: position.clone(), score: 0, moves: 0 }],
            history: Vec::new(),
            preview: position.drops().cycle().is_some(),
            position,
            hand: Hand::default(),
            animation: None,
            hesitation: None,
            was_surprised: false,
            effects: Effects::default(),
            now: Duration::ZERO,
            rested: Duration::ZERO,
        }
    }

    pub fn set_effects(&mut self, effects: Effects) {
        self.effects = effects;
    }

    pub fn show_preview(&mut self, shown: bool) {
        self.preview = shown;
    }

    /// The game as it will be once the animation is over.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The whole game's. A position's own score goes back only to the last skill or change of line-up.
    pub fn score(&self) -> u64 {
        self.starts.last().map_or(0, |start| start.score) + self.position.score()
    }

    /// The moves that lead to [`Table::position`].
    pub fn history(&self) -> Vec<Move> {
        self.history.iter().map(|turn| turn.played).collect()
    }

    pub fn board_rect(&self) -> [f32; 4] {
        self.scene.board_rect()
    }

    /// Whether every card is in its place: none moving, and none in the hand.
    pub fn at_rest(&self) -> bool {
        !self.is_animating() && self.hand.carried().is_none()
    }

    pub fn is_animating(&self) -> bool {
        self.animation.is_some() || self.hesitation.is_some()
    }

    /// Whether the frame changes with time alone.
    pub(super) fn needs_frames(&self) -> bool {
        self.is_animating() || !self.effects.is_empty()
    }

    /// Starts a move, cutting short the animation of the one before.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        self.play_from(played, None)
    }

    fn play_from(&mut self, played: Move, hand: Option<Spot>) -> Result<(), IllegalMove> {
        let (board, panel) = (self.position.board().clone(), self.panel());
        let turn = self.position.play(played)?;
        self.stop();
        self.was_surprised = false;
        let stalls = self.effects.has(Effect::Stall);
        self.animation = Some((Animation::of_turn(&board, &turn, hand, stalls), panel));
        self.history.push(turn);
        Ok(())
    }

    pub fn advance(&mut self, time: Duration) {
        self.now = self.now.saturating_add(time);
        self.rested = if self.is_animating() { Duration::ZERO } else { self.rested.saturating_add(time) };
        self.animation.take_if(|(animation, _)| !animation.advance(time));
        self.hesitation.take_if(|hesitation| !hesitation.advance(time));
        self.surprise_if_due();
    }

    pub fn frame(&self) -> RgbImage {
        let (pieces, panel) = self.showing();
        let clock =
            Clock { now: self.now, rested: self.at_rest().then_some(self.rested), turns: &self.history };
        self.effects.frame(pieces, self.scene.layout(), clock, |pieces| self.scene.compose(pieces, &panel))
    }

    fn showing(&self) -> (Vec<Piece>, Panel) {
        let Some((animation, before)) = &self.animation else {
            let held = self.hesitation.as_ref().map(|hesitation| hesitation.pieces(self.position.board()));
            return (held.unwrap_or_else(|| self.pieces_at_hand()), self.panel());
        };
        // The counter and the preview change in mid-swap, so that neither the first frames nor the
        // last ones show a board that looks finished beside the other board's numbers.
        let moment = animation.moment();
        let panel = if moment.just_begun { *before } else { self.panel() };
        let panel = Panel { score: before.score + moment.earned, game_over: false, ..panel };
        (moment.pieces, panel)
    }

    fn panel(&self) -> Panel {
        Panel { score: self.score(), ..Panel::of(&self.position, self.preview) }
    }

    fn pieces_at_hand(&self) -> Vec<Piece> {
        let (board, carried) = (self.position.board(), self.hand.carried());
        let mut pieces = Piece::all_on(board, carried.map(|(square, _)| square).as_slice());
        pieces.extend(self.hand.chosen().map(|square| Piece::new(Face::Selection, spot_of(square))));
        if let Some((square, spot)) = carried {
            pieces.extend([
                Piece::new(Face::Shadow, spot),
                Piece { spot, scale: LIFTED, ..Piece::on(board, square) },
            ]);
        }
        pieces
    }

    pub(super) fn resize(&mut self, width: u32, height: u32) {
        self.scene = Scene::new(self.scene.skin(), self.position.board().size(), width, height);
    }

    /// The button goes down. Cards cannot be picked up while they move, or once the game is over.
    pub(super) fn press(&mut self, pointer: Point) {
        let (layout, playable) = (self.scene.layout(), !self.is_animating() && self.position.steps() > 0);
        let card = layout
            .square(pointer)
            .filter(|&square| playable && self.position.board()[square].tile().is_some());
        self.hand.press(layout.spot(pointer), card);
    }

    pub(super) fn point_at(&mut self, pointer: Point) {
        self.hand.follow(self.scene.layout().spot(pointer));
    }

    /// The button comes up. Returns the move that this made, if it made one.
    pub(super) fn release(&mut self, pointer: Point) -> Result<Option<Move>, IllegalMove> {
        self.point_at(pointer);
        match self.hand.release(self.scene.layout().square(pointer)) {
            None => Ok(None),
            Some(Gesture::Clicked(first, second)) => {
                // Where the two cannot be swapped, the player has changed their mind about the first.
                self.hand = Hand::choosing(second);
                let swap = Move::Swap(first, second);
                self.play(swap).map(|()| Some(swap))
            }
            Some(Gesture::Dropped { square, spot, wish }) => {
                // The card goes home, unless a legal move takes it elsewhere.
                self.animation =
                    Some((Animation::of_return(self.position.board(), square, spot), self.panel()));
                wish.map(|wish| self.play_from(wish, Some(spot)).map(|()| wish)).transpose()
            }
        }
    }

    /// Lets go of any card without making a move.
    pub(super) fn empty_hand(&mut self) {
        self.hand = Hand::default();
    }

    /// Takes back the last move, if there is one.
    pub(super) fn undo(&mut self) {
        self.history.pop();
        self.starts.retain(|start| start.moves <= self.history.len());
        let start = self.starts.last().expect("no move comes before the first start");
        self.position = start.position.clone();
        for &Turn { played, .. } in &self.history[start.moves..] {
            self.position.play(played).expect("the same move was legal in the same position before");
        }
        self.was_surprised = true;
        self.stop();
    }

    pub(super) fn restart(&mut self) {
        self.starts.truncate(1);
        self.position = self.starts[0].position.clone();
        self.history.clear();
        self.stop();
    }

    /// Puts every card in its place at once.
    fn stop(&mut self) {
        (self.hand, self.animation, self.hesitation) = (Hand::default(), None, None);
    }

    /// Starts another game on a board of the same size.
    pub(super) fn start_game(&mut self, position: Position) {
        self.starts[0].position = position;
        self.restart();
    }
}

#[cfg(test)]
mod tests;
