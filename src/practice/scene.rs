//! Putting a frame together. Everything is drawn once and kept, so a frame is a few copies.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use image::RgbImage;
use tiny_skia::Pixmap;

use super::art::Skin;
use super::layout::{Layout, PREVIEW, PREVIEWED, Point, Spot, centre_of, spot_of};
use super::panel::{self, Panel, Sign};
use crate::draw::{self, Colour, Lettering, Pen, Shape};
use crate::game::{Board, Cell, Position, Size, Square};

/// Scores and badges have no end of values, so the store of sprites starts afresh at this many.
const MAX_SPRITES: usize = 256;

/// Something on or over the board at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub face: Face,
    pub spot: Spot,
    pub scale: f32,
    pub opacity: f32,
    /// Whether it comes in from behind the board's top edge.
    pub entering: bool,
    pub dimmed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// With its bonus.
    Card(Cell, u32),
    /// The flash of a merge.
    Spark,
    Points(u64),
    /// The frame round a card that has been clicked.
    Selection,
    /// What a card in the hand casts on the board.
    Shadow,
}

impl Piece {
    pub fn new(face: Face, spot: Spot) -> Piece {
        Piece { face, spot, scale: 1.0, opacity: 1.0, entering: false, dimmed: false }
    }

    /// What `board` has on `square`, in its place.
    pub fn on(board: &Board, square: Square) -> Piece {
        Piece::new(Face::Card(board[square], board.bonus(square)), spot_of(square))
    }

    /// All that `board` holds but for the squares in `except`.
    pub fn all_on(board: &Board, except: &[Square]) -> Vec<Piece> {
        let shown = board.cells().filter(|(square, cell)| *cell != Cell::Hole && !except.contains(square));
        shown.map(|(square, _)| Piece::on(board, square)).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sprite {
    Piece(Face),
    Dimmed(Face),
    Preview(Cell),
    Sign(Sign),
}

/// Draws boards of one size, in one skin, as pictures of one size.
pub struct Scene {
    skin: Skin,
    layout: Layout,
    backdrop: RgbImage,
    sprites: Mutex<HashMap<Sprite, Arc<Pixmap>>>,
}

impl Scene {
    pub fn new(skin: Skin, size: Size, width: u32, height: u32) -> Scene {
        let layout = Layout::new(size, width, height);
        let mut scenery = skin.scenery(width, height);
        panel::draw_plaques(&mut scenery, &layout);
        Scene { skin, layout, backdrop: draw::flatten(&scenery), sprites: Mutex::default() }
    }

    /// The smallest scene whose cells are `pitch` pixels.
    pub fn with_pitch(skin: Skin, size: Size, pitch: u32) -> Scene {
        let (width, height) = Layout::picture_size(size, pitch);
        Scene::new(skin, size, width, height)
    }

    /// The board's cells as `[x, y, w, h]`, each with half of the gaps around it.
    pub fn board_rect(&self) -> [f32; 4] {
        self.layout.board()
    }

    /// A game at rest. It has a preview if its drops have a cycle.
    pub fn still(&self, position: &Position) -> RgbImage {
        let panel = Panel::of(position, position.drops().cycle().is_some());
        self.compose(&Piece::all_on(position.board(), &[]), &panel)
    }

    pub(super) fn skin(&self) -> Skin {
        self.skin
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The panel, and `pieces` from the back to the front.
    pub(super) fn compose(&self, pieces: &[Piece], panel: &Panel) -> RgbImage {
        let mut frame = self.backdrop.clone();
        let signs = [
            Some(Sign::Steps(panel.steps)),
            Some(Sign::Score(panel.score)),
            panel.preview.map(|_| Sign::Tray),
            panel.game_over.then_some(Sign::GameOver),
        ];
        for sign in signs.into_iter().flatten() {
            place(&mut frame, &self.sprite(Sprite::Sign(sign)), centre_of(sign.place(&self.layout)), 0);
        }
        let [x, y, w, h] = self.layout.beside(PREVIEW);
        for (slot, &cell) in panel.preview.iter().flatten().enumerate() {
            let centre = (x + (slot as f32 + 0.5) * w / PREVIEWED as f32, y + h / 2.0);
            place(&mut frame, &self.sprite(Sprite::Preview(cell)), centre, 0);
        }
        for piece in pieces {
            let mut sprite = self.sprite(if piece.dimmed {
                Sprite::Dimmed(piece.face)
            } else {
                Sprite::Piece(piece.face)
            });
            if piece.scale != 1.0 || piece.opacity != 1.0 {
                sprite = Arc::new(draw::resized(&sprite, piece.scale, piece.opacity));
            }
            let ceiling = if piece.entering { self.layout.board()[1] as i32 } else { 0 };
            place(&mut frame, &sprite, self.layout.point(piece.spot), ceiling);
        }
        frame
    }

    fn sprite(&self, sprite: Sprite) -> Arc<Pixmap> {
        let mut sprites = self.sprites.lock().unwrap_or_else(PoisonError::into_inner);
        if sprites.len() >= MAX_SPRITES {
            sprites.clear();
        }
        Arc::clone(sprites.entry(sprite).or_insert_with(|| Arc::new(self.draw(sprite))))
    }

    fn draw(&self, sprite: Sprite) -> Pixmap {
        let pitch = self.layout.pitch();
        match sprite {
            Sprite::Sign(sign) => sign.sprite(&self.layout),
            Sprite::Dimmed(face) => {
                let mut sprite = self.draw(Sprite::Piece(face));
                for pixel in sprite.data_mut().chunks_mut(4) {
                    pixel[..3].iter_mut().for_each(|channel| *channel = (f32::from(*channel) * 0.55) as u8);
                }
                sprite
            }
            Sprite::Preview(cell) => {
                let [_, _, w, h] = self.layout.beside(PREVIEW);
                self.skin.card(cell, 0, Layout::card_side(h.min(w / PREVIEWED as f32)))
            }
            Sprite::Piece(Face::Card(cell, bonus)) => self.skin.card(cell, bonus, Layout::card_side(pitch)),
            Sprite::Piece(Face::Points(points)) => {
                Lettering::new(0.34 * pitch, Colour::GOLD).outlined(Colour::INK).label(&format!("+{points}"))
            }
            Sprite::Piece(Face::Spark) => effect(pitch, |pen| {
                pen.fill(&Shape::star((0.0, 0.0), 8, 0.6, 0.3), Colour::GOLD);
                pen.fill(&Shape::star((0.0, 0.0), 8, 0.42, 0.22), Colour::WHITE);
            }),
            Sprite::Piece(Face::Shadow) => effect(pitch, |pen| {
                pen.fill(&Shape::rounded([-0.55, -0.52, 1.14, 1.14], 0.1), Colour::INK.faded(0.45));
            }),
            Sprite::Piece(Face::Selection) => effect(pitch, |pen| {
                let frame = Shape::rounded([-0.5, -0.5, 1.0, 1.0], 0.08);
                pen.stroke(&frame, Colour::INK, 0.1);
                pen.stroke(&frame, Colour::GOLD, 0.07);
            }),
        }
    }
}

/// A sprite a little larger than a cell, drawn in cells from its centre.
fn effect(pitch: f32, paint: impl FnOnce(&mut Pen)) -> Pixmap {
    let side = pitch + 2.0 * (0.15 * pitch).ceil();
    let mut sprite = draw::blank(side as u32, side as u32);
    paint(&mut Pen::on(&mut sprite).at((side / 2.0, side / 2.0), pitch));
    sprite
}

fn place(frame: &mut RgbImage, sprite: &Pixmap, (x, y): Point, ceiling: i32) {
    let corner = |centre: f32, side: u32| (centre - side as f32 / 2.0).round() as i32;
    draw::paste_below(frame, sprite, corner(x, sprite.width()), corner(y, sprite.height()), ceiling);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Deal, Preset, Setup};
    use crate::practice::layout::COUNTER;

    #[test]
    fn a_picture_of_any_shape_can_be_drawn() {
        for (rows, cols) in [(3, 10), (10, 3)] {
            let deal =
                Deal { size: Size::new(rows, cols).unwrap(), steps: 0, ..Deal::new(Preset::King.rules()) };
            for (width, height) in [(1, 1), (2, 300), (3000, 2), (97, 61)] {
                let still = Scene::new(Skin::builtin(), deal.size, width, height).still(&deal.position(0));
                assert_eq!(still.dimensions(), (width, height));
            }
        }
    }

    #[test]
    fn the_counter_changes_nothing_outside_its_region() {
        for size in ["3x10", "6x6", "10x3"].map(|size| size.parse().unwrap()) {
            let scene = Scene::new(Skin::builtin(), size, 800, 400);
            let [few, many] = [1, 888].map(|steps| {
                let setup = Setup { steps, ..Setup::new(Board::from_fn(size, |_| Cell::Stone)) };
                scene.still(&Position::new(setup).unwrap())
            });
            let changed = few.enumerate_pixels().filter(|&(x, y, pixel)| pixel != many.get_pixel(x, y));
            let changed: Vec<Point> = changed.map(|(x, y, _)| (x as f32, y as f32)).collect();
            let [left, top, w, h] = scene.layout.beside(COUNTER);
            assert!(changed.len() > 20, "{size}");
            assert!(
                changed.iter().all(|(x, y)| (left..left + w).contains(x) && (top..top + h).contains(y)),
                "{size}"
            );
        }
    }
}
