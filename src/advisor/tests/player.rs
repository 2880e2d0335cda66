//! Someone who plays on a practice table, and checks each hint against it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::rig::{HEIGHT, Rig, WIDTH, dealt, settings};
use crate::advisor::{Event, Hint, Notice, Waiting};
use crate::game::{Board, Cell, Move, Position};
use crate::practice::{Skin, Table};
use crate::vision::Templates;

pub struct Player {
    pub rig: Rig,
    pub table: Table,
    pub notices: Vec<Notice>,
}

impl Player {
    pub fn new(game: Position, skin: Skin, templates: Templates) -> Player {
        Player {
            rig: Rig::new(settings(), templates),
            table: Table::new(game, skin, WIDTH, HEIGHT),
            notices: Vec::new(),
        }
    }

    pub fn usual(seed: u64, steps: u32) -> Player {
        Player::new(dealt(seed, steps), Skin::builtin(), Templates::builtin())
    }

    /// Shows `image` for `millis` more, and returns the hints that came of it.
    pub fn show(&mut self, image: RgbImage, millis: u64) -> Vec<Arc<Hint>> {
        self.rig.frame(Arc::new(image));
        self.rig.wait(millis);
        while !self.rig.searches.is_empty() {
            self.rig.answer(0);
        }
        let mut hints = Vec::new();
        for event in self.rig.events.drain(..) {
            match event {
                Event::Hint(hint) => hints.push(hint),
                Event::Notice(notice) => self.notices.push(notice),
                _ => {}
            }
        }
        hints
    }

    /// The one hint that the table at rest gets.
    #[track_caller]
    pub fn hint(&mut self) -> Arc<Hint> {
        let mut hints = self.show(self.table.frame(), 1500);
        assert_eq!(
            hints.len(),
            1,
            "waiting: {:?}\n{}",
            self.rig.advisor.state().waiting(),
            self.table.position().board()
        );
        hints.remove(0)
    }

    /// Plays with its animation, through which no hint may stand.
    pub fn play(&mut self, played: Move) {
        self.table.play(played).unwrap();
        loop {
            self.table.advance(Duration::from_millis(130));
            if self.table.at_rest() {
                return;
            }
            assert!(self.show(self.table.frame(), 0).is_empty());
        }
    }

    /// Follows every hint to the end, checking each against the game, and returns the names used.
    pub fn play_out(&mut self) -> BTreeMap<Cell, Cell> {
        let mut last_board = None;
        while self.table.position().steps() > 0 {
            let (hint, truth) = (self.hint(), self.table.position().clone());
            assert_eq!(hint.position.steps(), truth.steps());
            last_board = Some(names(truth.board(), hint.position.board()));
            self.play(hint.turn.played);
        }
        assert!(self.show(self.table.frame(), 1500).is_empty());
        assert_eq!(
            self.rig.advisor.state().waiting(),
            Some(&Waiting::GameOver { score: self.table.position().score() })
        );
        last_board.unwrap()
    }
}

/// What each true cell is called, which must be one name for one kind and keep its tier.
#[track_caller]
fn names(truth: &Board, read: &Board) -> BTreeMap<Cell, Cell> {
    let names: BTreeMap<Cell, Cell> = truth.cells().map(|(square, cell)| (cell, read[square])).collect();
    for (square, cell) in truth.cells() {
        assert_eq!(read[square], names[&cell], "\n{truth}\n{read}");
        assert_eq!(
            read[square].tile().map(|tile| tile.tier),
            cell.tile().map(|tile| tile.tier),
            "\n{truth}\n{read}"
        );
        assert_eq!(names.values().filter(|&&name| name == read[square]).count(), 1, "\n{truth}\n{read}");
    }
    names
}
