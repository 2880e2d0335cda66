//! Whole screenshots under filters, askew, and with holes.

use fastrand::Rng;
use image::RgbImage;

use crate::advisor::{Named, Naming};
use crate::bench::changes::first_set;
use crate::bench::screens::crop;
use crate::draw::{self, Colour, Pen, Shape};
use crate::game::{Board, Cell, Position, Setup, Size, Square, Tier, Tile};
use crate::lang::Say;
use crate::practice::{Scene, Skin};
use crate::vision::{Layout, Orientation, Reader, Rect, Region, Templates, Upright, bounds};

const GRID: [&str; 6] = [
    "B3 A2 C1 C1 B2 C1",
    "B1 C1 B1 A2 C3 A1",
    "C3 XX C1 B1 C2 C3",
    "C1 B1 C2 C2 A4 A2",
    "A3 B2 A1 B2 XX C3",
    "B1 B3 C1 A5 B1 A1",
];

fn drawn(rows: &[&str]) -> (RgbImage, Rect, Board) {
    let board: Board = rows.join("\n").parse().unwrap();
    let scene = Scene::with_pitch(Skin::from_seed(5), Size::USUAL, 56);
    (scene.still(&Position::new(Setup::new(board.clone())).unwrap()), scene.board_rect().into(), board)
}

fn changed(picture: &RgbImage, name: &str) -> RgbImage {
    let change = first_set().into_iter().find(|it| it.name.en.starts_with(name)).unwrap();
    (change.apply)(picture, 0.8, &mut Rng::with_seed(0))
}

fn read(picture: RgbImage, templates: Templates) -> (Upright, Named) {
    let mut naming = Naming::new(&Reader::new(templates, Layout::default()), false);
    let mut upright = naming.taught().find_upright(picture).unwrap();
    let named = naming.without_guessing(&upright).unwrap_or_else(|| naming.guess(&mut upright));
    (upright, named)
}

/// Each cell's tier, and the first cell of its kind. Stones and holes play alike.
fn pattern(board: &Board) -> Vec<String> {
    let cell = |(_, cell): (_, Cell)| match cell {
        Cell::Tile(tile) => {
            format!("{:?} as {}", tile.tier, board.cells().find(|it| it.1 == cell).unwrap().0)
        }
        Cell::Unknown => "??".into(),
        Cell::Stone | Cell::Hole => "block".into(),
    };
    board.cells().map(cell).collect()
}

#[test]
fn tiles_learnt_under_one_filter_have_their_tiers_and_read_a_screen_with_another_or_none() {
    let (picture, _, truth) = drawn(&GRID);
    for [first, later] in
        [["night", "none"], ["dimmed", "vivid"], ["gamma, to 1.9", "pale"], ["correction", "dark corners"]]
    {
        let (_, learnt) = read(changed(&picture, first), Templates::empty());
        assert_eq!(pattern(&learnt.reading.board), pattern(&truth), "{first}");
        let (_, again) = read(changed(&picture, later), learnt.templates);
        assert_eq!(pattern(&again.reading.board), pattern(&truth), "{first}, then {later}");
        // The family of a lone high tile is a guess each time, and is listed as one.
        let is_as_before = |(at, tile): (Square, Tile)| {
            learnt.reading.board[at] == Cell::Tile(tile)
                || (tile.tier == Tier::Orange && again.unsure.contains(&tile))
        };
        assert!(again.reading.board.tiles().all(is_as_before), "{first}, then {later}");
        assert!(later != "none" || again.reading.filter.oddness() < 1.0, "the filter was stored");
    }
}

#[test]
fn a_grey_screen_teaches_nothing_and_is_blamed_and_is_not_misread_once_its_tiles_are_known() {
    let (picture, ..) = drawn(&GRID);
    let grey = image::DynamicImage::from(picture.clone()).grayscale().into_rgb8();
    let (_, named) = read(grey.clone(), Templates::empty());
    assert_eq!((named.reading.board.tiles().count(), named.templates.entries().len()), (0, 0));
    assert!(named.reading.unread().unwrap().say().en.contains("colour filter"));
    let (_, learnt) = read(picture, Templates::empty());
    let seen = read(grey, learnt.templates).1.reading.board;
    assert!(
        seen.cells().all(|(at, cell)| [learnt.reading.board[at], Cell::Unknown].contains(&cell)),
        "{seen}"
    );
    assert!(seen.unknown().len() <= 4, "more than a hint can plan around:\n{seen}");
}

#[test]
fn a_board_askew_in_perspective_or_stretched_is_read_whole() {
    let (picture, _, truth) = drawn(&GRID);
    for name in ["askew", "in perspective", "a photo", "stretched"] {
        let (upright, named) = read(changed(&picture, name), Templates::empty());
        assert_eq!(pattern(&named.reading.board), pattern(&truth), "{name}");
        assert_eq!(upright.turned_from().is_some(), name != "stretched", "{name}");
    }
    assert!(read(picture, Templates::empty()).0.framing.is_as_it_came());
}

#[test]
fn sky_in_a_cards_colour_is_a_hole_and_one_card_makes_a_row() {
    let heart = [
        ".. A2 .. .. B2 ..",
        "B1 C1 B1 A2 C3 A1",
        "C3 A1 C1 B1 C2 C3",
        ".. B1 C2 C2 A1 ..",
        ".. .. A1 B2 .. ..",
        ".. .. .. C1 .. ..",
    ];
    let (mut picture, rect, truth) = drawn(&heart);
    let (mut sky, lattice) =
        (draw::blank(picture.width(), picture.height()), crate::vision::Lattice { rect, size: Size::USUAL });
    for (square, _) in truth.cells().filter(|it| it.1 == Cell::Hole) {
        let (cell, mut pen) = (lattice.cell(square), Pen::on(&mut sky));
        pen.fill(&Shape::rounded(cell.scaled(1.06).into(), 0.0), Colour::hex(0x7FA8EA));
        pen.fill(&Shape::oval(cell.centre(), 0.3 * cell.w, 0.12 * cell.h), Colour::WHITE.faded(0.5));
    }
    draw::paste(&mut picture, &sky, 0, 0);
    let (_, named) = read(picture, Templates::empty());
    assert_eq!(pattern(&named.reading.board), pattern(&truth));
    assert!(named.templates.entries().iter().all(|it| it.cell.tile().is_some()));
}

#[test]
fn a_pause_sign_where_a_turned_counter_would_be_turns_nothing() {
    let (picture, rect, _) = drawn(&GRID);
    let mut wide = RgbImage::new(3 * rect.w as u32, 2 * rect.h as u32);
    image::imageops::replace(&mut wide, &crop(&picture, rect), rect.w as i64, rect.h as i64 / 2);
    let board = Rect { x: rect.w, y: rect.h / 2.0, ..rect };
    let half_turn = Orientation::all().nth(3).unwrap();
    let place = half_turn.rect(Region::COUNTER.beside(board), bounds(&wide));
    let mut layer = draw::blank(wide.width(), wide.height());
    for x in [-0.35, 0.13] {
        let bar = [place.centre().0 + x * place.h, place.y + 0.15 * place.h, 0.2 * place.h, 0.7 * place.h];
        Pen::on(&mut layer).fill(&Shape::rounded(bar, 0.0), Colour::WHITE);
    }
    draw::paste(&mut wide, &layer, 0, 0);
    let reader = Reader::new(Templates::empty(), Layout::default());
    assert_eq!(reader.number_at(&wide, place), Some(11));
    let (upright, named) = read(wide, Templates::empty());
    assert_eq!((upright.framing.orientation, named.reading.steps), (Orientation::UPRIGHT, None));
}
