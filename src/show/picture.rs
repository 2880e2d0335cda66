//! A move drawn over a picture of the board.
//!
//! Every mark is a bright line inside a dark one, so it shows on any background, and the two kinds
//! of move differ in shape: two rings and an arrow, or one crossed ring and an arrow off the board.

use image::RgbImage;
use tiny_skia::Pixmap;

use crate::draw::{self, Colour, Lettering, Pen, Shape, text_width};
use crate::game::{Move, Square};
use crate::vision::{Lattice, Rect};

const SWAP: Colour = Colour::hex(0xFFE81A);
const DRAG: Colour = Colour::hex(0xFF5A4A);

/// Sizes, in cells.
const RING: f32 = 0.47;
const LINE: f32 = 0.07;
const EDGE: f32 = 0.028;
const HEAD: f32 = 0.24;
const CAPTION: f32 = 0.24;
const UNREAD: f32 = 0.2;
/// Below this many pixels a caption cannot be read.
const MIN_CAPTION: f32 = 10.0;

type Point = (f32, f32);

/// Draws `played` on `picture`, with `caption` beside the board unless it is empty.
pub fn mark_move(picture: &mut RgbImage, lattice: &Lattice, played: Move, caption: &str) {
    let layer = move_layer(picture.width(), picture.height(), lattice, played, caption);
    draw::paste(picture, &layer, 0, 0);
}

/// The marks of [`mark_move`] alone, on a transparent layer.
pub fn move_layer(width: u32, height: u32, lattice: &Lattice, played: Move, caption: &str) -> Pixmap {
    let mut layer = draw::blank(width, height);
    let cell = lattice.cell(Square::new(0, 0));
    let mut marker = Marker {
        pen: Pen::on(&mut layer),
        lattice,
        pitch: cell.w.min(cell.h),
        bounds: (width as f32, height as f32),
    };
    match played {
        Move::Swap(a, b) => marker.swap(a, b),
        Move::Drag(square) => marker.drag(square),
    }
    if !caption.is_empty() {
        marker.caption(caption, played);
    }
    layer
}

/// Puts a question mark in the corner of each cell that a partial hint plans around.
pub fn mark_unread(layer: &mut Pixmap, lattice: &Lattice, unread: &[Square]) {
    let mut pen = Pen::on(layer);
    for &square in unread {
        let cell = lattice.cell(square);
        let radius = UNREAD * cell.w.min(cell.h);
        let centre = (cell.x + 1.2 * radius, cell.y + 1.2 * radius);
        pen.fill(&Shape::circle(centre, radius), Colour::INK);
        pen.stroke(&Shape::circle(centre, radius), Colour::WHITE, radius / 6.0);
        pen.write("?", centre, Lettering::new(1.2 * radius, Colour::WHITE));
    }
}

struct Marker<'a> {
    pen: Pen<'a>,
    lattice: &'a Lattice,
    pitch: f32,
    /// The picture's width and height.
    bounds: Point,
}

impl Marker<'_> {
    fn swap(&mut self, a: Square, b: Square) {
        let (a, b) = (self.lattice.cell(a).centre(), self.lattice.cell(b).centre());
        // Between neighbours there is no room outside the rings, so the arrow reaches into them.
        let inset = (RING * self.pitch).min(distance(a, b) / 2.0 - 1.5 * HEAD * self.pitch);
        let (from, to) = (towards(a, b, inset), towards(b, a, inset));
        self.trace(&self.ring(a).and(&self.ring(b)), SWAP);
        self.arrow(from, to, &[(from, to), (to, from)], SWAP);
    }

    fn drag(&mut self, square: Square) {
        let (x, y) = self.lattice.cell(square).centre();
        let arm = 0.17 * self.pitch;
        let stroke = |slope: f32| Shape::line([(x - arm, y - slope * arm), (x + arm, y + slope * arm)]);
        self.trace(&self.ring((x, y)).and(&stroke(1.0)).and(&stroke(-1.0)), DRAG);
        let exit = self.exit((x, y));
        let from = towards((x, y), exit, RING * self.pitch);
        self.arrow(from, exit, &[(from, exit)], DRAG);
    }

    /// The nearest place off the board that is in the picture; where the board fills the picture,
    /// the nearest place on its edge that leaves room for an arrow.
    fn exit(&self, from: Point) -> Point {
        let Rect { x, y, w, h } = self.lattice.rect;
        let (width, height) = self.bounds;
        let past = 0.45 * self.pitch;
        let exits = [(x - past, from.1), (x + w + past, from.1), (from.0, y + h + past), (from.0, y - past)];
        let shown = |(x, y): Point| (x.max(0.0).min(width), y.max(0.0).min(height));
        let cost = |exit: Point| {
            let length = distance(from, shown(exit));
            (shown(exit) != exit, length < (RING + HEAD) * self.pitch, length as u32)
        };
        shown(exits.into_iter().min_by_key(|&exit| cost(exit)).unwrap_or(from))
    }

    /// Above the board, else below it, else over its edge on the side away from the move.
    fn caption(&mut self, text: &str, played: Move) {
        let (board, (width, height)) = (self.lattice.rect, self.bounds);
        let size = (CAPTION * self.pitch).max(MIN_CAPTION);
        let lettering = Lettering::new(size, Colour::WHITE).fitting(text, width - 2.0 * size);
        let (w, h) = (text_width(text, lettering.height) + 1.2 * size, 1.6 * size);

        let centres: Vec<Point> = played.squares().iter().map(|&at| self.lattice.cell(at).centre()).collect();
        let (above, below) = (board.y - 1.08 * h, board.y + board.h + 0.08 * h);
        let move_is_high = centres.iter().map(|centre| centre.1 - board.centre().1).sum::<f32>() < 0.0;
        let y = match (above >= 0.0, below + h <= height) {
            (true, _) => above,
            (false, true) => below,
            (false, false) if move_is_high => height - h,
            (false, false) => 0.0,
        };
        // A drag's arrow may leave by the same edge, so the caption keeps to the other half.
        let x = match played {
            Move::Swap(..) => board.centre().0 - w / 2.0,
            Move::Drag(_) if centres[0].0 < board.centre().0 => board.x + board.w - w,
            Move::Drag(_) => board.x,
        };
        let x = x.min(width - w).max(0.0);

        let plate = Shape::rounded([x, y, w, h], h / 2.0);
        self.pen.fill(&plate, Colour::INK);
        self.pen.stroke(&plate, Colour::WHITE, size / 12.0);
        self.pen.write(text, (x + w / 2.0, y + h / 2.0), lettering);
    }

    fn ring(&self, centre: Point) -> Shape {
        Shape::circle(centre, RING * self.pitch)
    }

    fn trace(&mut self, shape: &Shape, colour: Colour) {
        self.pen.stroke(shape, Colour::INK, (LINE + 2.0 * EDGE) * self.pitch);
        self.pen.stroke(shape, colour, LINE * self.pitch);
    }

    /// A line with a head at the end of each of `heads`.
    fn arrow(&mut self, from: Point, to: Point, heads: &[(Point, Point)], colour: Colour) {
        let length = HEAD * self.pitch;
        let barbs = |&(tail, tip): &(Point, Point)| {
            let base = towards(tip, tail, length);
            let (dx, dy) = (0.7 * (tip.1 - base.1), 0.7 * (base.0 - tip.0));
            Shape::line([(base.0 + dx, base.1 + dy), tip, (base.0 - dx, base.1 - dy)])
        };
        let arrow = heads.iter().map(barbs).fold(Shape::line([from, to]), |arrow, head| arrow.and(&head));
        self.trace(&arrow, colour);
    }
}

fn distance(a: Point, b: Point) -> f32 {
    (b.0 - a.0).hypot(b.1 - a.1)
}

/// The point `length` from `from` on the way to `to`.
fn towards(from: Point, to: Point, length: f32) -> Point {
    let share = length / distance(from, to).max(f32::EPSILON);
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Size;

    fn lattice(x: f32, y: f32) -> Lattice {
        Lattice { rect: Rect { x, y, w: 300.0, h: 300.0 }, size: Size::USUAL }
    }

    fn painted(layer: &Pixmap, Rect { x, y, w, h }: Rect) -> usize {
        let pixels =
            (y as u32..(y + h) as u32).flat_map(|row| (x as u32..(x + w) as u32).map(move |col| (col, row)));
        pixels.filter(|&(col, row)| layer.pixel(col, row).unwrap().alpha() > 0).count()
    }

    #[test]
    fn a_swap_marks_its_cells_and_the_way_between_and_leaves_the_cards_visible() {
        let lattice = lattice(50.0, 50.0);
        let layer = move_layer(400, 400, &lattice, "swap r2c1 r2c5".parse().unwrap(), "");
        let on = |row, col| painted(&layer, lattice.cell(Square::new(row, col)));
        assert!((500..1250).contains(&on(1, 0)) && (500..1250).contains(&on(1, 4)));
        assert!(on(1, 2) > 200);
        assert_eq!(on(0, 2) + on(4, 4), 0);
    }

    #[test]
    fn an_unread_cell_is_marked_within_itself() {
        let (lattice, mut layer) = (lattice(50.0, 50.0), draw::blank(400, 400));
        mark_unread(&mut layer, &lattice, &[Square::new(2, 3)]);
        let inside = painted(&layer, lattice.cell(Square::new(2, 3)));
        assert!(inside > 250 && inside == painted(&layer, [0.0, 0.0, 400.0, 400.0].into()));
    }

    #[test]
    fn a_drag_points_off_the_nearest_edge_that_is_in_the_picture() {
        let drag = "drag r2c1".parse().unwrap();
        let layer = move_layer(400, 400, &lattice(50.0, 50.0), drag, "");
        assert!(painted(&layer, [25.0, 100.0, 15.0, 50.0].into()) > 50);
        let layer = move_layer(400, 400, &lattice(0.0, 50.0), drag, "");
        assert!(painted(&layer, [0.0, 25.0, 50.0, 15.0].into()) > 50);
    }

    #[test]
    fn the_caption_shows_even_when_the_board_fills_the_picture() {
        let layer = move_layer(300, 300, &lattice(0.0, 0.0), "swap r1c1 r1c2".parse().unwrap(), "~12,345");
        assert!(painted(&layer, [0.0, 270.0, 300.0, 30.0].into()) > 1000);
    }

    #[test]
    fn marks_are_both_darker_and_lighter_than_any_background() {
        for grey in [0, 128, 255] {
            let mut picture = RgbImage::from_pixel(400, 400, image::Rgb([grey; 3]));
            mark_move(&mut picture, &lattice(50.0, 50.0), "swap r1c1 r6c6".parse().unwrap(), "");
            let contrasting = picture.pixels().filter(|pixel| pixel[1].abs_diff(grey) > 90).count();
            assert!(contrasting > 1000, "{contrasting} pixels stand out from {grey}");
        }
    }
}
