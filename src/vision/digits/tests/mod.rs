mod fonts;

use fastrand::Rng;
use image::Rgb;

use super::*;
use crate::bench::screens::Wear;
use crate::draw::{self, Colour, Lettering, Pen, Shape};
use crate::game::{Cell, Deal, Position, Preset, Size, Tier, Tile};
use crate::practice::{Scene, Skin};
use crate::vision::Lattice;

/// Where the counter is in a picture from [`plate`].
const AREA: Rect = Rect { x: 12.0, y: 12.0, w: 176.0, h: 66.0 };
const YELLOW: Colour = Colour::hex(0xFCE16E);
const PINK: Colour = Colour::hex(0xEE6C96);

fn plate(colour: Colour, write: impl FnOnce(&mut Pen)) -> RgbImage {
    let mut canvas = draw::blank(200, 90);
    let mut pen = Pen::on(&mut canvas);
    pen.fill(&Shape::rounded([0.0, 0.0, 200.0, 90.0], 0.0), colour);
    write(&mut pen);
    draw::flatten(&canvas)
}

fn counter(text: &str) -> RgbImage {
    plate(YELLOW, |pen| pen.write(text, AREA.centre(), Lettering::new(40.0, PINK)))
}

/// Square digits made of bars, in the manner of the game's counter.
fn blocky_counter(value: u32) -> RgbImage {
    // The top, middle and bottom, then the upper and lower left, then the upper and lower right.
    const BARS: [[f32; 4]; 7] = [
        [0.0, 0.0, 36.0, 8.0],
        [0.0, 16.0, 36.0, 8.0],
        [0.0, 32.0, 36.0, 8.0],
        [0.0, 0.0, 10.0, 24.0],
        [0.0, 16.0, 10.0, 24.0],
        [26.0, 0.0, 10.0, 24.0],
        [26.0, 16.0, 10.0, 24.0],
    ];
    const LIT: [&[u8]; 10] =
        [b"023456", b"56", b"01245", b"01256", b"1356", b"01236", b"012346", b"056", b"0123456", b"012356"];
    plate(YELLOW, |pen| {
        let mut left = 30.0;
        for digit in value.to_string().bytes() {
            left -= if digit == b'1' { 20.0 } else { 0.0 };
            for [x, y, w, h] in LIT[usize::from(digit - b'0')].iter().map(|bar| BARS[usize::from(bar - b'0')])
            {
                pen.fill(&Shape::rounded([left + x, 25.0 + y, w, h], 0.0), PINK);
            }
            left += 43.0;
        }
    })
}

fn read(picture: &RgbImage) -> Option<u32> {
    Digits::default().read_counter(picture, AREA)
}

#[test]
fn round_and_square_digits_are_read_untaught_through_wear() {
    let mut rng = Rng::with_seed(1);
    for value in (0..10).chain([10, 11, 47, 96, 100, 238, 555, 619, 999]) {
        for picture in [counter(&value.to_string()), blocky_counter(value)] {
            let wear = Wear::random(&mut rng, 0.4, 1.5);
            let (picture, area) = wear.apply(&picture, AREA);
            assert_eq!(Digits::default().read_counter(&picture, area), Some(value), "{wear:?}");
        }
    }
}

#[test]
fn an_outline_is_seen_through_even_when_the_filling_is_the_plates_colour() {
    for (ground, value) in [(Colour::hex(0x5A96DC), 280), (Colour::WHITE, 63), (Colour::WHITE, 0)] {
        let lettering = Lettering::new(40.0, Colour::WHITE).outlined(Colour::INK);
        assert_eq!(
            read(&plate(ground, |pen| pen.write(&value.to_string(), AREA.centre(), lettering))),
            Some(value)
        );
    }
}

#[test]
fn what_is_not_just_a_number_is_not_read() {
    for text in ["", "1234", "4+5", "1:30", "2.5", "-7", "12/5", "X3", "WAR"] {
        assert_eq!(read(&counter(text)), None, "{text}");
    }
    assert_eq!(read(&plate(YELLOW, |pen| pen.fill(&Shape::oval(AREA.centre(), 14.0, 20.0), PINK))), None);
    let mut rng = Rng::with_seed(2);
    assert_eq!(read(&RgbImage::from_fn(200, 90, |_, _| Rgb([rng.u8(..); 3]))), None);
}

#[test]
fn a_number_cut_by_the_areas_side_is_not_read_in_part() {
    let picture = counter("385");
    for w in [82.0, 88.0, 112.0] {
        let read = Digits::default().read_counter(&picture, Rect { w, ..AREA });
        assert!(read.is_none_or(|value| value == 385), "{read:?} at {w}");
    }
}

#[test]
fn any_rectangle_is_safe_to_ask_about() {
    let (picture, digits) = (counter("5"), Digits::default());
    for rect in [
        [500.0, 0.0, 90.0, 60.0],
        [-90.0, -90.0, 91.0, 91.0],
        [9.0, 9.0, -5.0, 0.0],
        [f32::NAN; 4],
        [0.0, 0.0, 1e30, 1.0],
    ] {
        assert_eq!(
            (digits.read_counter(&picture, rect.into()), digits.read_badge(&picture, rect.into())),
            (None, None)
        );
    }
}

#[test]
fn badges_are_read_on_every_colour_of_card_and_nowhere_else() {
    let mut setup = Deal::new(Preset::King.rules()).position(3).setup().clone();
    for (index, square) in Size::USUAL.squares().enumerate() {
        let tile = setup.board.get(square).and_then(Cell::tile).unwrap();
        let bonus = if index % 3 == 0 { 0 } else { index as u32 };
        setup.board.put(square, Cell::Tile(Tile { tier: Tier::ALL[index % 5], ..tile }), bonus);
    }
    let position = Position::new(setup).unwrap();
    let scene = Scene::with_pitch(Skin::builtin(), Size::USUAL, 96);
    let (picture, lattice) =
        (scene.still(&position), Lattice { rect: scene.board_rect().into(), size: Size::USUAL });
    let read = |square| Digits::default().read_badge(&picture, lattice.cell(square)).unwrap_or(0);
    let read: Vec<u32> = Size::USUAL.squares().map(read).collect();
    let shown = position.board().bonus_rows().concat();
    let missed: Vec<_> = read.into_iter().zip(shown).filter(|(read, shown)| read != shown).collect();
    assert!(missed.len() <= 1 && missed.iter().all(|&(read, _)| read == 0), "{missed:?}");
}

#[test]
fn long_badges_are_read_whole_or_not_at_all() {
    let (mut rng, mut right) = (Rng::with_seed(0), 0);
    let scene = Scene::with_pitch(Skin::builtin(), Size::USUAL, 96);
    for seed in 0..4 {
        let mut setup = Deal::new(Preset::King.rules()).position(seed).setup().clone();
        for square in Size::USUAL.squares() {
            let bonus = [10, 11, 101, 150, rng.u32(10..100), rng.u32(100..1000)][square.col];
            setup.board.put(square, setup.board[square], bonus);
        }
        let picture = scene.still(&Position::new(setup.clone()).unwrap());
        let (picture, rect) =
            Wear::random(&mut rng, 0.6, 1.3).untinted().apply(&picture, scene.board_rect().into());
        for square in Size::USUAL.squares() {
            let read =
                Digits::default().read_badge(&picture, Lattice { rect, size: Size::USUAL }.cell(square));
            assert!(
                read.is_none_or(|read| read == setup.board.bonus(square)),
                "{read:?} at {square}, seed {seed}"
            );
            right += usize::from(read.is_some());
        }
    }
    assert!(2 * right >= 4 * Size::USUAL.area(), "{right}");
}

/// A seven with a bar through it and a foot, which no built-in shape has.
fn odd_seven() -> RgbImage {
    plate(YELLOW, |pen| {
        pen.stroke(&Shape::line([(85.0, 27.0), (113.0, 27.0), (96.0, 63.0)]), PINK, 6.0);
        pen.stroke(&Shape::line([(88.0, 45.0), (116.0, 45.0)]), PINK, 5.0);
    })
}

#[test]
fn a_learned_look_is_read_and_survives_as_a_picture() {
    let mut digits = Digits::default();
    assert_eq!(digits.read_counter(&odd_seven(), AREA), None);
    assert!(digits.learn(&odd_seven(), AREA, 7));

    let looks = digits.looks().iter().filter_map(|look| DigitLook::of_picture(look.digit(), &look.picture()));
    assert_eq!(Digits::knowing(looks.collect()).read_counter(&odd_seven(), AREA), Some(7));
}

#[test]
fn a_value_that_the_picture_contradicts_is_not_learned() {
    let mut digits = Digits::default();
    for wrong in [49, 84, 4, 480] {
        assert!(!digits.learn(&counter("48"), AREA, wrong), "{wrong}");
    }
    assert!(!digits.learn(&odd_seven(), AREA, 77) && !digits.learn(&counter(""), AREA, 0));
    assert!(digits.learned.is_empty());
}

#[test]
fn learning_keeps_a_bounded_number_of_looks() {
    let mut digits = Digits::default();
    for step in 0..60 {
        let (rx, pen_width) = (10.0 + (step % 6) as f32 * 1.6, 2.5 + (step / 6) as f32);
        let zero = plate(YELLOW, |pen| {
            pen.stroke(
                &Shape::rounded([80.0, 24.0, 2.0 * rx, 42.0], (step % 4) as f32 * 3.3),
                PINK,
                pen_width,
            )
        });
        digits.learn(&zero, AREA, 0);
    }
    assert_eq!(digits.learned.len(), DigitLook::MOST);
}
