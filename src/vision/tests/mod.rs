//! The reader on our own art, under covers and beside look-alikes.

mod changes;

use std::sync::Arc;

use fastrand::Rng;
use image::{Rgb, RgbImage};

use crate::advisor::name_board;
use crate::draw::{self, Colour, Pen, Shape};
use crate::game::{Board, Cell, Deal, Preset, Square, Tier};
use crate::practice::{Scene, Skin};
use crate::vision::{Covers, Found, Lattice, Layout, Look, Memo, Reader, Rect, Templates};

struct Shot {
    picture: RgbImage,
    found: Found,
    truth: Board,
}

impl Shot {
    fn dealt(seed: u64) -> Shot {
        let position = Deal::new(Preset::Boss.rules()).position(seed);
        let scene = Scene::with_pitch(Skin::builtin(), position.board().size(), 60);
        let lattice = Lattice { rect: scene.board_rect().into(), size: position.board().size() };
        let found = Found { lattice, holes: Vec::new(), strength: 1.0 };
        Shot { picture: scene.still(&position), found, truth: position.board().clone() }
    }

    /// The pen measures in cells, from the corner of `square`.
    fn paint(&mut self, square: Square, shape: &Shape, colour: Colour) {
        let cell = self.found.lattice.cell(square);
        let mut layer = draw::blank(self.picture.width(), self.picture.height());
        Pen::on(&mut layer).at((cell.x, cell.y), cell.w).fill(shape, colour);
        draw::paste(&mut self.picture, &layer, 0, 0);
    }

    fn change(&mut self, square: Square, change: impl Fn(Rgb<u8>) -> Rgb<u8>) {
        let [x, y, w, h] = self.found.lattice.cell(square).scaled(0.86).rounded().map(|at| at as u32);
        for (x, y) in (y..y + h).flat_map(|y| (x..x + w).map(move |x| (x, y))) {
            self.picture.put_pixel(x, y, change(self.picture[(x, y)]));
        }
    }

    fn squares_of(&self, name: &str) -> Vec<Square> {
        self.truth.size().squares().filter(|&square| self.truth[square].to_string() == name).collect()
    }

    fn read(&self) -> Board {
        Reader::new(Templates::builtin(), Layout::default()).read(&self.picture, &self.found).board
    }

    fn worked_out(&self, templates: Templates) -> Board {
        let reader = Reader::new(templates, Layout::default());
        name_board(&self.picture, &self.found, &reader, &reader.read(&self.picture, &self.found), true)
            .reading
            .board
    }
}

#[test]
fn a_covered_tile_is_that_tile_and_is_never_learnt_as_another() {
    let covers = [
        (Shape::circle((0.2, 0.2), 0.2), Colour::hex(0xDC281E)),
        (Shape::circle((0.9, 0.5), 0.34), Colour::hex(0x202020).faded(0.8)),
        (Shape::rounded([-0.4, 0.25, 1.8, 0.9], 0.1), Colour::hex(0).faded(0.6)),
        (Shape::rounded([-0.4, -0.1, 1.8, 0.45], 0.0), Colour::hex(0x203080)),
        (Shape::rounded([0.0, 0.0, 1.0, 1.0], 0.0), Colour::WHITE.faded(0.4)),
    ];
    for (seed, (shape, colour)) in (0..10).zip(covers.iter().cycle()) {
        let mut shot = Shot::dealt(seed);
        shot.paint(
            Rng::with_seed(seed).choice(shot.truth.size().squares().collect::<Vec<_>>()).unwrap(),
            shape,
            *colour,
        );
        assert_eq!(shot.read().rows(), shot.truth.rows(), "seed {seed}");
        let guessed = shot.worked_out(Templates::empty());
        for ((a, name), (b, other)) in guessed.cells().flat_map(|a| guessed.cells().map(move |b| (a, b))) {
            let is_named = name != Cell::Unknown && other != Cell::Unknown;
            assert!(
                !is_named || (name == other) == (shot.truth[a] == shot.truth[b]),
                "seed {seed}\n{guessed}"
            );
        }
    }
}

#[test]
fn a_tile_that_is_hidden_has_no_name_and_is_no_new_tile() {
    for seed in 0..4 {
        let (mut shot, square) = (Shot::dealt(seed), Square::new(2, seed as usize));
        shot.paint(square, &Shape::circle((0.5, 0.5), 0.47), Colour::hsl(90.0 * seed as f32, 0.7, 0.5));
        assert_eq!(shot.worked_out(Templates::builtin()).unknown(), [square], "seed {seed}");
    }
}

#[test]
fn a_hat_or_a_hue_makes_another_kind() {
    let hat = |shot: &mut Shot, square| {
        shot.paint(square, &Shape::polygon([(0.33, 0.42), (0.67, 0.42), (0.5, 0.15)]), Colour::hex(0xC81EA0))
    };
    let hue =
        |shot: &mut Shot, square| shot.change(square, |Rgb([red, green, blue])| Rgb([green, red, blue]));
    for (seed, change) in (0..4).zip([&hat as &dyn Fn(&mut Shot, Square), &hue].into_iter().cycle()) {
        let mut shot = Shot::dealt(seed);
        let whites = shot.squares_of("A1");
        let (changed, plain) = whites.split_at(whites.len() / 2);
        changed.iter().for_each(|&square| change(&mut shot, square));
        assert_eq!(shot.read().unknown(), changed, "seed {seed}");
        for templates in [Templates::builtin(), Templates::empty()] {
            let board = shot.worked_out(templates);
            let is_one_kind = |squares: &[Square]| {
                squares.iter().all(|&at| board[at].tile().is_some() && board[at] == board[squares[0]])
            };
            assert!(
                is_one_kind(changed) && is_one_kind(plain) && board[changed[0]] != board[plain[0]],
                "seed {seed}\n{board}"
            );
        }
    }
}

#[test]
fn an_untaught_tile_passes_neither_for_its_own_family_nor_for_its_own_tier() {
    for seed in 0..4 {
        let mut shot = Shot::dealt(seed);
        let greens = shot.truth.tiles().filter(|(_, tile)| tile.tier == Tier::Green);
        let Some(lacking) = greens.map(|(_, tile)| Cell::Tile(tile)).next() else { continue };
        let mut templates = Templates::builtin();
        templates.remove(format!("{lacking}.png"));
        let read = Reader::new(templates, Layout::default()).read(&shot.picture, &shot.found).board;
        shot.squares_of(&lacking.to_string()).into_iter().for_each(|at| shot.truth.put(at, Cell::Unknown, 0));
        assert_eq!(read.rows(), shot.truth.rows(), "seed {seed}");
    }
}

#[test]
fn a_purple_card_that_its_sprite_nearly_fills_is_no_stone() {
    let (mut shot, mut rng) = (Shot::dealt(0), Rng::with_seed(0));
    let square = Square::new(3, 3);
    shot.paint(square, &Shape::rounded([0.04, 0.04, 0.92, 0.92], 0.0), Colour::hex(0xBE70DE));
    for _ in 0..90 {
        let colour = Colour::hex(rng.choice([0x201820, 0x8A3020, 0xE8DCC8, 0x505868]).unwrap());
        shot.paint(square, &Shape::circle((0.14 + 0.72 * rng.f32(), 0.14 + 0.72 * rng.f32()), 0.1), colour);
    }
    let cell: Rect = shot.found.lattice.cell(square);
    assert_eq!(Look::cut(&shot.picture, cell).tier_among_cards(), Some(Tier::Purple));
    assert_eq!(shot.worked_out(Templates::empty())[square].tile().map(|tile| tile.tier), Some(Tier::Purple));
}

#[test]
fn a_card_under_writing_or_a_key_is_named_by_its_lines_and_never_as_another() {
    let (mut named, mut all) = (0, 0);
    for seed in 0..12 {
        let (mut shot, mut rng) = (Shot::dealt(seed), Rng::with_seed(seed));
        for square in rng.choose_multiple(shot.truth.size().squares(), 3) {
            let (x, y) = (0.35 + 0.3 * rng.f32(), 0.45 + 0.2 * rng.f32());
            shot.paint(square, &Shape::circle((x, y), 0.22), Colour::hex(0x101010).faded(0.55));
            shot.paint(square, &Shape::star((x, y), 4, 0.2, 0.05), Colour::WHITE);
            shot.paint(square, &Shape::rounded([0.1, y - 0.2, 0.8, 0.05], 0.0), Colour::WHITE);
            all += 1;
        }
        let read = shot.read();
        assert!(
            read.cells().all(|(at, cell)| [shot.truth[at], Cell::Unknown].contains(&cell)),
            "seed {seed}"
        );
        named += 3 - read.unknown().len();
    }
    assert!(10 * named >= 9 * all, "{named} of {all}");
}

#[test]
fn frames_read_with_a_memo_read_as_they_do_alone() {
    let (reader, mut memo) = (Reader::new(Templates::builtin(), Layout::default()), Memo::default());
    let mut shot = Shot::dealt(0);
    for step in 0..6 {
        match step {
            1 | 4 => {
                shot.paint(Square::new(step, 2), &Shape::circle((0.5, 0.5), 0.47), Colour::hex(0x203040))
            }
            2 => shot = Shot::dealt(1),
            3 => shot.picture.iter_mut().for_each(|level| *level = (f32::from(*level) * 0.8) as u8),
            _ => {}
        }
        let frame = Arc::new(shot.picture.clone());
        let (next, alone) =
            (reader.read_next(Covers::ANY, &frame, &shot.found, &mut memo), reader.read(&frame, &shot.found));
        assert_eq!(
            (&next.board, next.steps, &next.drops),
            (&alone.board, alone.steps, &alone.drops),
            "step {step}"
        );
        assert_eq!(next.board.unknown().len(), usize::from([1, 4, 5].contains(&step)), "step {step}");
    }
}
