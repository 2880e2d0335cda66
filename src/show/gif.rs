//! A plan as an animated GIF: for each step, the board with the move marked on it.

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::RgbImage;

use super::picture::mark_move;
use crate::game::{Move, Position};
use crate::practice::{Scene, Skin};
use crate::vision::Lattice;

/// In hundredths of a second: time to find two cards and swap them, and to take in the result.
const STEP_DELAY: u16 = 200;
const END_DELAY: u16 = 500;

/// Cells are drawn smaller in a long plan, to keep to about this many pixels of board in all.
const PIXEL_BUDGET: usize = 24_000_000;
const MAX_PITCH: u32 = 48;
/// Below this the creatures cannot be told apart.
const MIN_PITCH: u32 = 20;

/// How many frames the palette is fitted to.
const SAMPLED_FRAMES: usize = 8;
/// The one index that is no colour: the pixel stays as it was in the frame before.
const UNCHANGED: u8 = u8::MAX;

/// A frame for each of `moves`, and one of the end. It stops before a move that is illegal.
pub fn plan(position: &Position, moves: &[Move]) -> Vec<u8> {
    let mut trial = position.clone();
    let legal = moves.iter().take_while(|&&played| trial.play(played).is_ok()).count();
    let film = Film::new(position, &moves[..legal]);

    let stride = (legal / (SAMPLED_FRAMES - 1)).max(1);
    let mut palette = Palette::fitting(film.shots().step_by(stride).map(|shot| film.frame(&shot)));
    let (width, height) = film.scene.still(position).dimensions();
    let (width, height) = (width as u16, height as u16);

    const IN_MEMORY: &str = "a GIF can be written to memory";
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette.colours()).expect(IN_MEMORY);
    encoder.set_repeat(Repeat::Infinite).expect(IN_MEMORY);
    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    for shot in film.shots() {
        let change = |(pixel, shown): (&image::Rgb<u8>, &mut u8)| {
            let index = palette.index_of(pixel.0);
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        };
        let frame = Frame {
            width,
            height,
            buffer: film.frame(&shot).pixels().zip(&mut shown).map(change).collect(),
            transparent: Some(UNCHANGED),
            dispose: DisposalMethod::Keep,
            delay: if shot.number < legal { STEP_DELAY } else { END_DELAY },
            ..Frame::default()
        };
        encoder.write_frame(&frame).expect(IN_MEMORY);
    }
    encoder.into_inner().expect(IN_MEMORY)
}

/// Draws the frames one at a time, so that a long plan takes no more memory than its file.
struct Film<'a> {
    start: &'a Position,
    moves: &'a [Move],
    scene: Scene,
}

/// The game after `number` moves.
struct Shot {
    number: usize,
    position: Position,
}

impl<'a> Film<'a> {
    fn new(start: &'a Position, moves: &'a [Move]) -> Film<'a> {
        let size = start.board().size();
        let affordable = (PIXEL_BUDGET / (size.area() * (moves.len() + 1))).isqrt() as u32;
        let scene = Scene::with_pitch(Skin::builtin(), size, affordable.clamp(MIN_PITCH, MAX_PITCH));
        Film { start, moves, scene }
    }

    fn shots(&self) -> impl Iterator<Item = Shot> {
        std::iter::successors(Some(Shot { number: 0, position: self.start.clone() }), |shot| {
            let mut position = shot.position.clone();
            position.play(*self.moves.get(shot.number)?).ok()?;
            Some(Shot { number: shot.number + 1, position })
        })
    }

    fn frame(&self, shot: &Shot) -> RgbImage {
        let mut frame = self.scene.still(&shot.position);
        if let Some(&next) = self.moves.get(shot.number) {
            let lattice = Lattice { rect: self.scene.board_rect().into(), size: self.start.board().size() };
            mark_move(&mut frame, &lattice, next, &format!("{}/{}", shot.number + 1, self.moves.len()));
        }
        frame
    }
}

/// One palette for all frames, so that what stands still does not shimmer and need not be stored.
struct Palette {
    quantiser: NeuQuant,
    /// The index for each colour met so far, at six bits a channel.
    known: Vec<Option<u8>>,
}

impl Palette {
    fn fitting(frames: impl Iterator<Item = RgbImage>) -> Palette {
        /// Every tenth pixel is the quantiser's own advice.
        const SAMPLING: i32 = 10;
        let mut rgba = Vec::new();
        for frame in frames {
            rgba.extend(frame.pixels().flat_map(|pixel| [pixel[0], pixel[1], pixel[2], u8::MAX]));
        }
        Palette {
            quantiser: NeuQuant::new(SAMPLING, usize::from(UNCHANGED), &rgba),
            known: vec![None; 1 << 18],
        }
    }

    fn colours(&self) -> Vec<u8> {
        self.quantiser.color_map_rgb()
    }

    fn index_of(&mut self, [r, g, b]: [u8; 3]) -> u8 {
        let key = [r, g, b].iter().fold(0, |key, channel| key << 6 | usize::from(channel >> 2));
        *self.known[key].get_or_insert_with(|| self.quantiser.index_of(&[r, g, b, u8::MAX]) as u8)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::AnimationDecoder;
    use image::codecs::gif::GifDecoder;

    use super::*;
    use crate::game::{Deal, Preset, Size};

    fn game(steps: u32) -> (Position, Vec<Move>) {
        let start = Deal { steps, ..Deal::new(Preset::King.rules()) }.position(4);
        let (mut position, mut rng, mut moves) = (start.clone(), fastrand::Rng::with_seed(1), Vec::new());
        while let Some(played) = rng.choice(position.legal_moves()) {
            position.play(played).unwrap();
            moves.push(played);
        }
        (start, moves)
    }

    fn decoded(bytes: Vec<u8>) -> Vec<image::Frame> {
        GifDecoder::new(Cursor::new(bytes)).unwrap().into_frames().collect_frames().unwrap()
    }

    #[test]
    fn each_frame_shows_its_board_and_move_and_the_last_the_end() {
        let (start, moves) = game(6);
        let (film, frames) = (Film::new(&start, &moves), decoded(plan(&start, &moves)));
        assert_eq!(frames.len(), moves.len() + 1);
        for (shot, frame) in film.shots().zip(&frames) {
            let drawn = film.frame(&shot);
            let pairs = drawn.pixels().zip(frame.buffer().pixels());
            let wrong =
                pairs.filter(|(a, b)| b[3] != u8::MAX || (0..3).any(|c| a[c].abs_diff(b[c]) > 60)).count();
            assert!(wrong < 100, "{wrong} pixels of frame {} are wrong", shot.number);
            assert_eq!(drawn != film.scene.still(&shot.position), shot.number < moves.len());
        }
    }

    #[test]
    fn a_plan_with_no_legal_move_is_one_picture() {
        let (start, _) = game(3);
        assert_eq!(decoded(plan(&start, &[])).len(), 1);
        assert_eq!(decoded(plan(&start, &["drag r9c9".parse().unwrap()])).len(), 1);
    }

    #[test]
    fn only_a_long_plan_is_drawn_smaller() {
        let pitch = |side: usize, length: usize| {
            let deal = Deal { size: Size::new(side, side).unwrap(), ..Deal::new(Preset::King.rules()) };
            let moves = vec!["drag r1c1".parse().unwrap(); length];
            Film::new(&deal.position(0), &moves).scene.board_rect()[2] as u32 / side as u32
        };
        assert_eq!([pitch(6, 60), pitch(10, 60), pitch(10, 2000)], [MAX_PITCH, MAX_PITCH, MIN_PITCH]);
    }
}
