use fastrand::Rng;
use image::imageops::replace;

use super::*;
use crate::bench::screens::{Wear, crop};
use crate::draw::{self, Colour, Lettering, Pen, Shape};
use crate::game::{Deal, Position, Preset, Size};
use crate::practice::{Scene, Skin};
use crate::vision::{Lattice, Layout, Region, Templates};

const PITCH: u32 = 48;

fn screen(skin: Skin, seed: u64) -> (RgbImage, Lattice, Position) {
    let position = Deal::new(Preset::King.rules()).position(seed);
    let scene = Scene::with_pitch(skin, Size::USUAL, PITCH);
    (scene.still(&position), Lattice { rect: scene.board_rect().into(), size: Size::USUAL }, position)
}

fn reader(templates: Templates) -> Reader {
    Reader::new(templates, Layout::default())
}

fn paint(picture: &mut RgbImage, strokes: impl FnOnce(&mut Pen)) {
    let mut layer = draw::blank(picture.width(), picture.height());
    strokes(&mut Pen::on(&mut layer));
    draw::paste(picture, &layer, 0, 0);
}

#[test]
fn a_turned_screenshot_is_set_upright_by_its_tiles_alone_or_by_its_counter_alone() {
    for (seed, way) in (0..).zip(Orientation::all()) {
        let (picture, lattice, position) = screen(Skin::builtin(), seed);
        let (reader, bare) = (reader(Templates::builtin()), crop(&picture, lattice.rect.grown(12.0, 12.0)));
        let upright = reader.find_upright(way.picture(bare)).unwrap();
        assert_eq!(upright.framing.orientation, way.inverse());
        assert!(reader.read(&upright.picture, &upright.found).board.same_cells(position.board()), "{way:?}");

        let untaught = self::reader(Templates::empty()).find_upright(way.picture(picture.clone())).unwrap();
        assert!(untaught.picture == picture, "{way:?}");
    }
}

#[test]
fn a_board_that_the_picture_cuts_is_refused_on_any_side() {
    for (seed, side) in (0..8).zip(Side::ALL.into_iter().cycle()) {
        let (picture, Lattice { rect, .. }, _) = screen(Skin::from_seed(seed), seed);
        let (Rect { w, h, .. }, lost) = (bounds(&picture), PITCH as f32 * if seed < 4 { 0.4 } else { 0.7 });
        let kept = match side {
            Side::Left => [rect.x + lost, 0.0, w, h],
            Side::Top => [0.0, rect.y + lost, w, h],
            Side::Right => [0.0, 0.0, rect.right() - lost, h],
            Side::Bottom => [0.0, 0.0, w, rect.bottom() - lost],
        };
        let found = reader(Templates::empty()).find(&crop(&picture, kept.into()));
        assert_eq!(found, Err(FindError::CutOff(side)), "seed {seed}");
    }
}

#[test]
fn a_row_under_a_banner_stays_in_the_board() {
    for seed in 0..6 {
        let (mut picture, Lattice { rect, size }, _) = screen(Skin::from_seed(seed), seed);
        let pitch = PITCH as f32;
        let (top, opacity) =
            [(rect.y + 0.15 * pitch, 0.6), (rect.y - 0.1 * pitch, 1.0), (rect.bottom() - 0.6 * pitch, 1.0)]
                [seed as usize % 3];
        paint(&mut picture, |pen| {
            pen.fill(
                &Shape::rounded([0.0, top, rect.right() + 9.0, 0.7 * pitch], 0.0),
                Colour::INK.faded(opacity),
            );
            pen.write(
                "LEVEL UP! WELL DONE",
                (rect.centre().0, top + 0.35 * pitch),
                Lettering::new(15.0, Colour::WHITE),
            );
        });
        assert_eq!(reader(Templates::empty()).find(&picture).unwrap().lattice.size, size, "seed {seed}");
    }
}

#[test]
fn a_board_of_more_than_ten_rows_or_columns_is_refused_as_too_large() {
    for (seed, (rows, cols)) in (0..).zip([(13, 10), (8, 11), (12, 12)]) {
        let ((picture, lattice, _), mut rng) = (screen(Skin::from_seed(seed), seed), Rng::with_seed(seed));
        let mut large = RgbImage::new((cols as u32 + 2) * PITCH, (rows as u32 + 2) * PITCH);
        for (row, col) in (1..=rows as u32).flat_map(|row| (1..=cols as u32).map(move |col| (row, col))) {
            let card = crop(&picture, lattice.cell(Square::new(rng.usize(..6), rng.usize(..6))));
            replace(&mut large, &card, (col * PITCH).into(), (row * PITCH).into());
        }
        assert_eq!(
            reader(Templates::empty()).find(&large),
            Err(FindError::TooLarge(Oversized { rows, cols }))
        );
    }
}

#[test]
fn the_counter_is_read_though_its_region_is_off_or_the_screen_has_another_shape() {
    let (picture, lattice, _) = screen(Skin::builtin(), 0);
    let found = Found { lattice, holes: Vec::new(), strength: 0.0 };
    let mut rng = Rng::with_seed(0);
    for _ in 0..8 {
        let Rect { x, y, w, h } = Region::COUNTER.0;
        let counter = Region(Rect { x: x + 0.16 * (rng.f32() - 0.5), y: y + 0.06 * (rng.f32() - 0.5), w, h });
        let (worn, rect) = Wear::random(&mut rng, 1.0, 1.5).apply(&picture, lattice.rect);
        let reader =
            Reader::new(Templates::empty(), Layout { counter, counter_is_marked: true, ..Layout::default() });
        let found = Found { lattice: Lattice { rect, ..lattice }, ..found.clone() };
        assert_eq!(reader.read(&worn, &found).steps, Some(50), "{counter:?}");
    }

    let mut narrow = crop(&picture, Rect { w: lattice.rect.x + 1.5 * lattice.rect.w, ..bounds(&picture) });
    let corner = Region(Rect { x: 1.38, y: -0.05, w: 0.43, h: 0.2 }).beside(lattice.rect);
    replace(&mut narrow, &crop(&picture, corner), lattice.rect.right() as i64 + 10, corner.y as i64);
    assert_eq!(reader(Templates::empty()).read(&narrow, &found).steps, Some(50));
    let marked = Reader::new(Templates::empty(), Layout { counter_is_marked: true, ..Layout::default() });
    assert_eq!(marked.read(&narrow, &found).steps, None);
}
