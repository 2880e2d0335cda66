//! The whole advisor against drawn frames, on a clock of our own.

use std::collections::BTreeMap;
use std::time::Duration;

use image::{Rgb, RgbImage};

use super::table::TableSource;
use super::*;
use crate::files::GameChoices;
use crate::follow::Cause;
use crate::game::{Board, Cell, Deal, Move, Position, Preset, Square};
use crate::practice::{Scene, Skin, Table};

const WIDTH: u32 = 960;
const HEIGHT: u32 = 450;

struct Rig {
    advisor: Advisor,
    inbox: Inbox,
    events: Receiver<Event>,
    now: Instant,
    table: Table,
    home: tempfile::TempDir,
    notices: Vec<Notice>,
}

fn dealt(seed: u64, steps: u32) -> Position {
    Deal { steps, stones: 3, ..Deal::new(Preset::King.rules()) }.position(seed)
}

impl Rig {
    fn new(game: Position, skin: Skin, templates: Templates) -> Rig {
        let home = tempfile::tempdir().unwrap();
        let mut settings = Settings::default().apart_in(home.path());
        (settings.flags.width, settings.flags.threads) = (Some(8), Some(1));
        let (handle, inbox) = Handle::new();
        let (sender, events) = mpsc::channel();
        // Never asked for a frame: the tests hand frames over themselves.
        let idle = TableSource::new(Table::new(game.clone(), Skin::builtin(), WIDTH, HEIGHT));
        let (folder, _) = crate::store::TemplateFolder::for_learning(&settings).unwrap();
        let advisor = Advisor::new(
            settings,
            (folder, templates),
            Origin::Given(Box::new(idle)),
            handle,
            move |event| drop(sender.send(event)),
        );
        Rig {
            advisor,
            inbox,
            events,
            now: Instant::now(),
            table: Table::new(game, skin, WIDTH, HEIGHT),
            home,
            notices: Vec::new(),
        }
    }

    fn usual(seed: u64, steps: u32) -> Rig {
        Rig::new(dealt(seed, steps), Skin::builtin(), Templates::builtin())
    }

    /// Shows `image` for `millis`, and returns the hints that came of it.
    fn show(&mut self, image: RgbImage, millis: u64) -> Vec<Arc<Hint>> {
        let mut frame = Some(Frame { image: image.into(), placement: None });
        for _ in 0..millis.div_ceil(20) {
            self.now = self.now.max(Instant::now()) + Duration::from_millis(20);
            self.advisor.grabbed(Ok(frame.take()), false, self.now);
            while self.advisor.is_thinking() {
                self.inbox.0.recv().unwrap()(&mut self.advisor);
            }
        }
        let mut hints = Vec::new();
        for event in self.events.try_iter() {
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
    fn hint(&mut self) -> Arc<Hint> {
        let mut hints = self.show(self.table.frame(), 1500);
        assert_eq!(
            hints.len(),
            1,
            "waiting: {:?}\n{}",
            self.advisor.waiting(),
            self.table.position().board()
        );
        hints.remove(0)
    }

    /// Plays with its animation, through which no hint may stand.
    fn play(&mut self, played: Move) {
        self.table.play(played).unwrap();
        loop {
            self.table.advance(Duration::from_millis(130));
            if self.table.at_rest() {
                return;
            }
            assert!(self.show(self.table.frame(), 20).is_empty());
        }
    }

    /// Follows every hint to the end, checking each against the game, and returns the names used.
    fn play_out(&mut self) -> BTreeMap<Cell, Cell> {
        let mut last_board = None;
        while self.table.position().steps() > 0 {
            let (hint, truth) = (self.hint(), self.table.position().clone());
            assert_eq!(hint.position.steps(), truth.steps());
            last_board = Some(names(truth.board(), hint.position.board()));
            self.play(hint.turn.played);
        }
        assert!(self.show(self.table.frame(), 1500).is_empty());
        assert_eq!(self.advisor.waiting(), Some(&Waiting::GameOver { score: self.table.position().score() }));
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

fn paint(image: &mut RgbImage, [x, y, w, h]: [f32; 4], colour: impl Fn(Rgb<u8>) -> Rgb<u8>) {
    for row in y as u32..(y + h) as u32 {
        for col in x as u32..(x + w) as u32 {
            image.put_pixel(col, row, colour(*image.get_pixel(col, row)));
        }
    }
}

#[test]
fn a_game_is_advised_to_its_end_and_its_journal_replays() {
    let mut rig = Rig::usual(1, 12);
    assert!(rig.play_out().iter().all(|(cell, name)| cell == name));
    assert!(rig.notices.iter().any(|notice| matches!(notice, Notice::CycleKnown(_))));

    let [path] = &journal::list(&rig.home.path().join("journals"))[..] else { panic!("not one journal") };
    let entries = journal::load(path).unwrap();
    assert!(entries.iter().all(|entry| entry.followed_hint() == Some(true) && entry.cause == Cause::Move));
    assert_eq!(entries.last().unwrap().score_after, rig.table.position().score());

    // The same board again: nothing has to be learnt twice.
    rig.table = Table::new(dealt(1, 12), Skin::builtin(), WIDTH, HEIGHT);
    let hint = rig.hint();
    assert!(hint.advice.exact && hint.score == 0);
    assert_eq!(hint.position.drops(), rig.table.position().drops());
}

#[test]
fn an_unseen_skin_with_stones_is_learnt_from_nothing_and_named_consistently() {
    for seed in [3] {
        let mut rig = Rig::new(dealt(seed, 50), Skin::from_seed(seed), Templates::empty());
        let names = rig.play_out();
        assert_eq!(names[&Cell::Stone], Cell::Stone);
        let mut families = BTreeMap::new();
        for (cell, name) in names.iter().filter_map(|(cell, name)| cell.tile().zip(name.tile())) {
            assert_eq!(
                *families.entry(cell.family).or_insert(name.family),
                name.family,
                "seed {seed}: {names:?}"
            );
        }
    }
}

#[test]
fn merges_correct_links_that_were_guessed_wrong() {
    let mut templates = Templates::empty();
    for entry in Templates::builtin().entries() {
        let is_green = entry.cell.to_string().ends_with('2');
        templates.add(entry.cell, &crate::vision::Look::of(&entry.picture), !is_green);
    }
    let cell = |name: &str| name.parse::<Cell>().unwrap();
    templates.exchange(cell("A2"), cell("B2"));
    templates.exchange(cell("B2"), cell("C2"));
    let mut rig = Rig::new(dealt(2, 15), Skin::builtin(), templates);
    assert!(rig.play_out().iter().all(|(cell, name)| cell == name));
    assert!(["A2", "B2", "C2"].into_iter().all(|name| rig.advisor.templates().is_confirmed(cell(name))));
}

#[test]
fn a_card_that_never_moves_when_it_should_becomes_a_stone() {
    let mut templates = Templates::builtin();
    let odd: Cell = "Q1".parse().unwrap();
    let stone = templates.entries().iter().find(|entry| entry.cell == Cell::Stone).unwrap().clone();
    templates.remove(&stone.file);
    templates.add(odd, &crate::vision::Look::of(&stone.picture), false);
    let mut rig = Rig::new(dealt(1, 9), Skin::builtin(), templates);
    let truth = rig.table.position().clone();
    let above_a_tile = |&(square, cell): &(Square, Cell)| {
        cell == Cell::Stone
            && truth.board().get(Square::new(square.row + 1, square.col)).and_then(Cell::tile).is_some()
    };
    let (square, _) = truth.board().cells().find(above_a_tile).unwrap();
    assert_eq!(rig.hint().position.board()[square], odd);
    rig.play(Move::Drag(Square::new(square.row + 1, square.col)));
    assert!(rig.hint().position.board().same_cells(rig.table.position().board()));
}

#[test]
fn nothing_is_advised_or_learnt_under_a_dialog_and_the_hint_then_resumes() {
    let mut rig = Rig::usual(5, 20);
    let first = rig.hint();
    rig.play(first.turn.played);
    let (taught, [x, y, w, h]) = (rig.advisor.templates().entries().len(), rig.table.board_rect());
    let dimmed = |pixel: Rgb<u8>| Rgb(pixel.0.map(|channel| channel / 3));
    let covers: [&dyn Fn(&mut RgbImage); 4] = [
        &|image| paint(image, [x + 0.2 * w, y + 0.3 * h, 0.6 * w, 0.4 * h], |_| Rgb([235, 230, 220])),
        &|image| paint(image, [x - 9.0, y + h * 2.0 / 3.0, w + 18.0, h / 3.0 + 5.0], |_| Rgb([40, 40, 60])),
        &|image| paint(image, [x + 0.4 * w, y + 0.4 * h, 0.2 * w, 0.2 * h], |_| Rgb([250, 200, 40])),
        &|image| paint(image, [0.0, 0.0, WIDTH as f32, HEIGHT as f32], dimmed),
    ];
    // First over a board not yet seen, then over one that has its hint.
    for hints_after in [1, 0] {
        for (number, cover) in covers.iter().enumerate() {
            let mut image = rig.table.frame();
            cover(&mut image);
            assert!(rig.show(image, 2000).is_empty() && rig.advisor.hint().is_none(), "cover {number}");
        }
        assert_eq!(rig.show(rig.table.frame(), 1500).len(), hints_after);
        assert_eq!(rig.advisor.hint().unwrap().score, rig.table.position().score());
    }
    assert_eq!(rig.advisor.templates().entries().len(), taught);
}

#[test]
fn a_lost_source_is_said_once_and_the_game_goes_on_at_another_size() {
    let mut rig = Rig::usual(6, 20);
    let hint = rig.hint();
    (0..3).for_each(|_| rig.advisor.grabbed(Err(Lost::Minimised), false, rig.now));
    assert_eq!(rig.events.try_iter().filter(|event| matches!(event, Event::Waiting(_))).count(), 1);
    rig.play(hint.turn.played);
    let truth = rig.table.position().clone();
    let hints = rig.show(Scene::new(Skin::builtin(), truth.board().size(), 1200, 700).still(&truth), 500);
    assert_eq!((hints[0].score, hints[0].position.steps()), (truth.score(), truth.steps()));
}

#[test]
fn an_unhinted_move_is_scored_and_its_cost_is_in_the_journal() {
    let mut rig = Rig::usual(7, 2);
    rig.advisor.settings.flags.game = GameChoices {
        drops: Some(rig.table.position().drops().listed().collect()),
        ..GameChoices::default()
    };
    let hint = rig.hint();
    let idle = |played: &Move| hint.position.clone().play(*played).is_ok_and(|turn| turn.points() == 0);
    for _ in 0..2 {
        rig.play(hint.position.legal_moves().into_iter().find(idle).unwrap());
        rig.show(rig.table.frame(), 500);
    }
    let entries = journal::load(&journal::list(&rig.home.path().join("journals"))[0]).unwrap();
    assert_eq!(entries.iter().map(|entry| entry.lost).sum::<u64>(), hint.projected());
}
