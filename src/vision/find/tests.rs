use fastrand::Rng;
use image::Rgb;
use image::imageops::replace;

use super::*;
use crate::bench::screens::{Wear, crop};
use crate::draw::{self, Colour, Lettering, Pen, Shape};
use crate::game::{Board, Cell, Deal, Position, Preset, Setup};
use crate::practice::{Scene, Skin};

/// How far a side may be off, in cells: for cards, and for any game.
const EXACT: f32 = 0.03;
const NEAR: f32 = 0.2;

fn boards(picture: &RgbImage, guide: &Guide) -> Vec<Found> {
    super::boards(picture, guide).unwrap()
}

fn size(rows: usize, cols: usize) -> Size {
    Size::new(rows, cols).unwrap()
}

/// How far the worst side is off, in cells. Infinite for no board, or one of another size.
fn error(found: Option<&Found>, truth: Lattice) -> f32 {
    let Some(found) = found.filter(|found| found.lattice.size == truth.size) else { return f32::INFINITY };
    let sides = |Rect { x, y, w, h }| [x, y, x + w, y + h];
    let apart = sides(found.lattice.rect).into_iter().zip(sides(truth.rect)).map(|(a, b)| (a - b).abs());
    apart.fold(0.0, f32::max) / truth.cell(Square::new(0, 0)).w
}

#[track_caller]
fn assert_found(picture: &RgbImage, truth: Lattice, tolerance: f32) -> Found {
    let found = boards(picture, &Guide::default());
    assert!(error(found.first(), truth) <= tolerance, "expected {truth:?}, found {found:?}");
    found[0].clone()
}

/// A dealt board in `practice`, with the cells that `change` replaces.
fn practice(
    size: Size,
    seed: u64,
    pitch: u32,
    change: impl Fn(Square) -> Option<Cell>,
) -> (RgbImage, Lattice) {
    let dealt = Deal { size, ..Deal::new(Preset::King.rules()) }.position(seed);
    let board = Board::from_fn(size, |square| change(square).or(dealt.board().get(square)).unwrap());
    let scene = Scene::with_pitch(Skin::from_seed(seed), size, pitch);
    (
        scene.still(&Position::new(Setup::new(board)).unwrap()),
        Lattice { rect: scene.board_rect().into(), size },
    )
}

/// Gems of five shapes on oblong chequered cells, under a row of portraits.
fn gems(size: Size, seed: u64) -> (RgbImage, Lattice) {
    let mut rng = Rng::with_seed(seed);
    let rect = Rect { x: 31.0, y: 90.0, w: 43.4 * size.cols() as f32, h: 47.2 * size.rows() as f32 };
    let lattice = Lattice { rect, size };
    let mut canvas = draw::blank(rect.w as u32 + 70, rect.h as u32 + 130);
    let mut pen = Pen::on(&mut canvas);
    pen.fill(&Shape::rounded([0.0, 0.0, 1000.0, 1000.0], 0.0), Colour::hex(0x405060));
    for square in size.squares() {
        let cell = lattice.cell(square);
        let ground = Colour::hex([0x181820, 0x343440][(square.row + square.col) % 2]);
        pen.fill(&Shape::rounded(cell.into(), 0.0), ground);
        let kind = rng.u8(..5);
        let gem = Shape::star(cell.centre(), 3 + kind, 19.0, [10.0, 14.0, 9.0, 17.0, 13.0][kind as usize]);
        pen.fill(&gem, Colour::hsl(72.0 * f32::from(kind), 0.8, 0.55));
        if square.row == 0 {
            let (x, y) = (cell.centre().0, cell.centre().1 - cell.h);
            pen.fill(
                &Shape::rounded([x - 20.0, y - 22.0, 40.0, 44.0], 3.0),
                Colour::hsl(rng.f32() * 360.0, 0.4, 0.6),
            );
            for _ in 0..6 {
                let spot = (x + rng.f32() * 24.0 - 12.0, y + rng.f32() * 28.0 - 14.0);
                pen.fill(&Shape::circle(spot, 7.0), Colour::hsl(rng.f32() * 360.0, 0.6, rng.f32()));
            }
        }
    }
    (draw::flatten(&canvas), lattice)
}

#[test]
fn cards_are_found_exactly_with_any_number_of_rows_and_columns() {
    let mut rng = Rng::with_seed(1);
    for (rows, cols) in [(3, 3), (4, 9), (5, 6), (6, 10), (7, 4), (8, 5), (9, 7), (10, 8)] {
        let (picture, truth) = practice(size(rows, cols), rng.u64(..), 40, |_| None);
        let (picture, rect) = Wear::random(&mut rng, 0.7, 1.1).apply(&picture, truth.rect);
        assert_eq!(assert_found(&picture, Lattice { rect, ..truth }, EXACT).holes, []);
    }
}

#[test]
fn a_board_may_be_the_whole_picture() {
    let (picture, truth) = practice(size(5, 4), 2, 44, |_| None);
    assert_found(
        &crop(&picture, truth.rect),
        Lattice { rect: Rect { x: 0.0, y: 0.0, ..truth.rect }, ..truth },
        EXACT,
    );
}

#[test]
fn gems_on_a_chequered_ground_are_found_without_the_portraits_above() {
    for (seed, size) in [size(8, 8), size(5, 6)].into_iter().enumerate() {
        let (picture, truth) = gems(size, seed as u64);
        assert_found(&picture, truth, NEAR);
    }
}

#[test]
fn holes_are_reported_and_a_row_of_stones_belongs_to_the_board() {
    let holes = [Square::new(0, 0), Square::new(0, 5), Square::new(2, 3)];
    let change = |square: Square| match square {
        Square { row: 5, .. } | Square { row: 1, col: 1 } => Some(Cell::Stone),
        _ => holes.contains(&square).then_some(Cell::Hole),
    };
    let (picture, truth) = practice(Size::USUAL, 3, 44, change);
    assert_eq!(assert_found(&picture, truth, NEAR).holes, holes);
}

#[test]
fn a_cell_hidden_by_an_effect_is_no_hole() {
    let (mut picture, truth) = practice(Size::USUAL, 4, 44, |_| None);
    for (square, scale, grey) in
        [(Square::new(1, 1), 1.0, 128), (Square::new(3, 4), 1.2, 255), (Square::new(5, 0), 1.1, 0)]
    {
        let [x, y, w, h] = truth.cell(square).scaled(scale).rounded().map(i64::from);
        replace(&mut picture, &RgbImage::from_pixel(w as u32, h as u32, Rgb([grey; 3])), x, y);
    }
    assert_eq!(assert_found(&picture, truth, EXACT).holes, []);
}

#[test]
fn of_two_boards_both_are_offered_and_a_given_size_chooses() {
    let (large, large_truth) = practice(size(7, 7), 5, 32, |_| None);
    let (small, mut small_truth) = practice(size(4, 5), 6, 40, |_| None);
    let mut picture = RgbImage::new(large.width().max(small.width()), large.height() + small.height());
    replace(&mut picture, &large, 0, 0);
    replace(&mut picture, &small, 0, large.height().into());
    small_truth.rect.y += large.height() as f32;

    let found = boards(&picture, &Guide::default());
    assert!(
        error(found.first(), large_truth) < EXACT && error(found.get(1), small_truth) < EXACT,
        "{found:?}"
    );
    let found = boards(&picture, &Guide { rect: None, size: Some(small_truth.size) });
    assert!(found.iter().all(|found| found.lattice.size == small_truth.size));
    assert!(error(found.first(), small_truth) < EXACT, "{found:?}");
}

#[test]
fn a_given_rectangle_is_kept_and_its_size_inferred() {
    let (picture, truth) = practice(size(4, 8), 7, 40, |_| None);
    let rough = Rect { x: truth.rect.x + 2.0, w: truth.rect.w - 3.0, ..truth.rect };
    let found = boards(&picture, &Guide { rect: Some(rough), size: None });
    assert_eq!(found[0].lattice, Lattice { rect: rough, size: truth.size });
}

#[test]
fn a_rectangle_with_a_size_is_obeyed_whatever_is_there() {
    for (side, rect) in
        [(200, [10.0, 20.0, 90.0, 150.0]), (200, [-50.0, 150.0, 900.0, 1.0]), (8, [0.0, 0.0, 8.0, 8.0])]
    {
        let lattice = Lattice { rect: rect.into(), size: size(5, 3) };
        let found =
            boards(&RgbImage::new(side, side), &Guide { rect: Some(lattice.rect), size: Some(lattice.size) });
        assert_eq!(found, [Found { lattice, holes: Vec::new(), strength: 0.0 }]);
    }
}

#[test]
fn other_things_that_repeat_are_no_board() {
    let mut rng = Rng::with_seed(8);
    let (cards, truth) = practice(Size::USUAL, 8, 40, |_| None);
    let card = crop(&cards, truth.cell(Square::new(2, 2)));
    let mut text = RgbImage::from_pixel(400, 300, Rgb([255; 3]));
    for square in Size::USUAL.squares() {
        let word = Lettering::new(14.0, Colour::INK).label(["A1", "B2", "C1"][rng.usize(..3)]);
        draw::paste(&mut text, &word, 30 + 44 * square.col as i32, 20 + 40 * square.row as i32);
    }
    let pictures = [
        ("scenery", practice(Size::USUAL, 8, 40, |_| Some(Cell::Hole)).0),
        ("a table of letters", text),
        ("wallpaper", RgbImage::from_fn(280, 280, |x, y| card[(x % 40, y % 40)])),
        ("a chessboard", RgbImage::from_fn(320, 320, |x, y| Rgb([((x / 40 + y / 40) % 2 * 200) as u8; 3]))),
        ("stripes", RgbImage::from_fn(320, 320, |x, _| Rgb([(x % 40 * 6) as u8, (x / 40 * 30) as u8, 0]))),
        ("noise", RgbImage::from_fn(300, 300, |_, _| Rgb([rng.u8(..), rng.u8(..), rng.u8(..)]))),
    ];
    for (name, picture) in pictures {
        assert_eq!(boards(&picture, &Guide::default()), [], "{name}");
    }
}

#[test]
fn flat_and_tiny_pictures_have_no_board() {
    let mut rng = Rng::with_seed(9);
    for (width, height) in [(0, 0), (1, 1), (23, 500), (24, 24), (25, 900), (900, 33), (49, 49)] {
        let noise = RgbImage::from_fn(width, height, |_, _| Rgb([rng.u8(..); 3]));
        for picture in [RgbImage::new(width, height), noise] {
            assert_eq!(boards(&picture, &Guide::default()), [], "{width}x{height}");
        }
    }
}

/// Prints how many of `errors` are within `tolerance`, and returns that share.
fn report(what: &str, errors: &[f32], tolerance: f32) -> f32 {
    let within: Vec<f32> = errors.iter().copied().filter(|&error| error <= tolerance).collect();
    let worst = within.iter().copied().fold(0.0, f32::max);
    println!("{what}: {} of {} found, the worst side {worst:.3} cells off", within.len(), errors.len());
    within.len() as f32 / errors.len() as f32
}

fn error_when_worn(wear: Wear, picture: &RgbImage, truth: Lattice) -> f32 {
    let (picture, rect) = wear.apply(picture, truth.rect);
    error(boards(&picture, &Guide::default()).first(), Lattice { rect, ..truth })
}

#[test]
#[ignore = "needs a release build"]
fn practice_boards_of_every_size_are_found_with_stones_and_holes() {
    let mut rng = Rng::with_seed(12);
    let (mut plain, mut gappy) = (Vec::new(), Vec::new());
    for size in (3..=10).flat_map(|rows| (3..=10).map(move |cols| size(rows, cols))) {
        let odd: Vec<_> =
            size.squares().map(|_| [Cell::Stone, Cell::Hole].get(rng.usize(..14)).copied()).collect();
        for (errors, has_odd) in [(&mut plain, false), (&mut gappy, true)] {
            let (picture, truth) =
                practice(size, rng.u64(..), 64, |square| odd[size.index(square)].filter(|_| has_odd));
            errors.push(error_when_worn(Wear::random(&mut rng, 0.4, 1.5), &picture, truth));
        }
    }
    assert_eq!(report("every size", &plain, EXACT), 1.0);
    assert!(report("with stones and holes", &gappy, NEAR) >= 0.95);
}
