//! Things drawn beside a board that could be taken for it, or for a part of it.

use fastrand::Rng;
use image::RgbImage;
use image::imageops::replace;

use super::{Screen, crop};
use crate::draw::{self, Colour, Lettering, Pen, Shape};
use crate::game::Square;
use crate::vision::{Rect, bounds, cut};

/// The screenshot with a row of framed scraps of `clutter` over its board, one to a column.
pub fn under_portraits(screen: &Screen, clutter: &[RgbImage], rng: &mut Rng) -> (RgbImage, Rect) {
    let cell = screen.lattice().cell(Square::new(0, 0));
    let room = (1.5 * cell.h - screen.rect.y).max(0.0).ceil();
    let mut picture = RgbImage::new(screen.picture.width(), screen.picture.height() + room as u32);
    replace(&mut picture, &screen.picture, 0, room as i64);
    let rect = Rect { y: screen.rect.y + room, ..screen.rect };

    let (width, height) = ((0.92 * cell.w) as u32, (0.92 * cell.h) as u32);
    let mut frame = draw::blank(width, height);
    let outline = Shape::rounded([0.0, 0.0, width as f32, height as f32], 0.1 * cell.w);
    Pen::on(&mut frame).stroke(&outline, Colour::hsl(360.0 * rng.f32(), 0.5, 0.75), 0.12 * cell.w);
    let top = rect.y - cell.h * (0.96 + (0.4 * rng.f32() - 0.15).max(0.0));
    for col in 0..screen.labels.size().cols() {
        let source = rng.choice(clutter).unwrap_or(&screen.picture);
        let Rect { w, h, .. } = bounds(source);
        let side = w.min(h) * (0.5 + 0.5 * rng.f32());
        let scrap = Rect { x: (w - side) * rng.f32(), y: (h - side) * rng.f32(), w: side, h: side };
        let mut portrait = cut(source, scrap, width, height);
        draw::paste(&mut portrait, &frame, 0, 0);
        replace(&mut picture, &portrait, (rect.x + (col as f32 + 0.04) * cell.w) as i64, top as i64);
    }
    (picture, rect)
}

/// The screenshot with a carved frame round its board, which repeats as the cells do.
pub fn in_a_frame(screen: &Screen, rng: &mut Rng) -> (RgbImage, Rect) {
    let (cell, size) = (screen.lattice().cell(Square::new(0, 0)), screen.labels.size());
    let mut layer = draw::blank((screen.rect.w + 3.0 * cell.w) as u32, (screen.rect.h + 3.0 * cell.h) as u32);
    let rect = Rect { x: (1.5 * cell.w).round(), y: (1.5 * cell.h).round(), ..screen.rect };
    let (wood, width, tips) =
        (Colour::hsl(360.0 * rng.f32(), 0.4, 0.45), 0.6 + 0.4 * rng.f32(), rng.u8(4..9));
    let mut pen = Pen::on(&mut layer);
    pen.inked(&Shape::rounded(rect.grown(width * cell.w, width * cell.h).into(), 0.0), wood, 0.05 * cell.w);
    pen.stroke(
        &Shape::rounded(rect.grown(0.12 * cell.w, 0.12 * cell.h).into(), 0.0),
        wood.lighter(0.5),
        0.06 * cell.w,
    );
    let along = |count: usize| {
        [-width / 2.0]
            .into_iter()
            .chain((0..count).map(|at| at as f32 + 0.5))
            .chain([count as f32 + width / 2.0])
    };
    for (x, y) in along(size.rows()).flat_map(|y| along(size.cols()).map(move |x| (x, y))) {
        let boss = Shape::star(
            (rect.x + x * cell.w, rect.y + y * cell.h),
            tips,
            0.3 * width * cell.w,
            0.2 * width * cell.w,
        );
        pen.inked(&boss, wood.darker(0.4), 0.02 * cell.w);
    }
    let mut picture = draw::flatten(&layer);
    replace(&mut picture, &crop(&screen.picture, screen.rect), rect.x as i64, rect.y as i64);
    (picture, rect)
}

/// The screenshot with another grid on its right, such as a bot or a stream shows: a small copy of
/// the board, a diagram of it, or an inventory.
pub fn with_second_grid(screen: &Screen, rng: &mut Rng) -> RgbImage {
    let (size, scale) = (screen.labels.size(), 0.4 + 0.35 * rng.f32());
    let pitch = scale * screen.rect.w / size.cols() as f32;
    let grid = match rng.u8(..3) {
        0 => {
            cut(&screen.picture, screen.rect, (scale * screen.rect.w) as u32, (scale * screen.rect.h) as u32)
        }
        1 => cells(size.cols(), size.rows(), 1.3 * pitch, |pen, square| {
            let name = screen.labels[square].to_string();
            let hue = name.bytes().map(|byte| 77.0 * f32::from(byte)).sum();
            pen.fill(&Shape::rounded([-0.46, -0.46, 0.92, 0.92], 0.0), Colour::hsl(hue, 0.8, 0.55));
            pen.write(&name[..1], (0.0, 0.0), Lettering::new(0.4, Colour::INK));
        }),
        _ => cells(rng.usize(5..=10), rng.usize(5..=10), 0.8 * pitch, |pen, _| {
            let kind = rng.u8(..6);
            pen.inked(&Shape::rounded([-0.42, -0.42, 0.84, 0.84], 0.1), Colour::hex(0x8A7A66), 0.03);
            pen.fill(
                &Shape::star((0.0, 0.0), 3 + kind, 0.34, 0.2),
                Colour::hsl(60.0 * f32::from(kind), 0.7, 0.6),
            );
        }),
    };
    let (margin, (width, height)) = (pitch as u32, screen.picture.dimensions());
    let mut picture =
        RgbImage::new(width + grid.width() + 2 * margin, height.max(grid.height() + 2 * margin));
    replace(&mut picture, &screen.picture, 0, 0);
    replace(&mut picture, &grid, (width + margin).into(), margin.into());
    picture
}

/// A grid whose cells `paint` draws, in cells from their centres.
fn cells(cols: usize, rows: usize, pitch: f32, mut paint: impl FnMut(&mut Pen, Square)) -> RgbImage {
    let mut canvas = draw::blank((cols as f32 * pitch) as u32, (rows as f32 * pitch) as u32);
    for square in (0..rows).flat_map(|row| (0..cols).map(move |col| Square::new(row, col))) {
        let centre = ((square.col as f32 + 0.5) * pitch, (square.row as f32 + 0.5) * pitch);
        paint(&mut Pen::on(&mut canvas).at(centre, pitch), square);
    }
    draw::flatten(&canvas)
}

/// The screenshot's tiles dealt anew over 11 to 14 rows or columns, or both.
pub fn enlarged(screen: &Screen, rng: &mut Rng) -> RgbImage {
    let mut counts = [rng.u32(11..=14), rng.u32(7..=13)];
    rng.shuffle(&mut counts);
    let tiles: Vec<Square> = screen.labels.tiles().map(|(square, _)| square).collect();
    let pitch = screen.lattice().cell(Square::new(0, 0)).w.min(72.0) as u32;
    let mut picture = RgbImage::new((counts[0] + 2) * pitch, (counts[1] + 2) * pitch);
    for (col, row) in (1..=counts[0]).flat_map(|col| (1..=counts[1]).map(move |row| (col, row))) {
        let square = rng.choice(&tiles).copied().unwrap_or(Square::new(0, 0));
        let tile = cut(&screen.picture, screen.lattice().cell(square), pitch, pitch);
        replace(&mut picture, &tile, (col * pitch).into(), (row * pitch).into());
    }
    picture
}

/// The screenshot cut through one of its board's outermost rows or columns, of which 25–70% stays.
pub fn cut_through(screen: &Screen, rng: &mut Rng) -> RgbImage {
    let (board, Rect { w, h, .. }) = (screen.rect, bounds(&screen.picture));
    let (cell, lost) = (screen.lattice().cell(Square::new(0, 0)), 0.3 + 0.45 * rng.f32());
    let (left, top) = (board.x + lost * cell.w, board.y + lost * cell.h);
    let kept = [
        [left, 0.0, w - left, h],
        [0.0, top, w, h - top],
        [0.0, 0.0, board.right() - lost * cell.w, h],
        [0.0, 0.0, w, board.bottom() - lost * cell.h],
    ];
    crop(&screen.picture, kept[rng.usize(..kept.len())].into())
}
