//! What the reader saw, drawn on the screenshot.

use image::RgbImage;

use crate::draw::{Colour, Lettering, Pen, Shape, blank, paste};
use crate::game::Cell;
use crate::vision::{Layout, Reading, Rect};

const READ: Colour = Colour::hex(0x3DF58C);
const UNREAD: Colour = Colour::hex(0xFF4D5E);
/// A region beside the board in which nothing was read, which is no fault.
const IDLE: Colour = Colour::hex(0xC8C8D2);
/// Shares of a cell's height.
const LINE: f32 = 0.02;
const LETTERS: f32 = 0.14;

/// The screenshot with the grid, each cell's name and confidence, the counter and the preview.
pub fn annotated(mut screenshot: RgbImage, reading: &Reading, layout: &Layout) -> RgbImage {
    let lattice = &reading.lattice;
    let cell_height = lattice.rect.h / lattice.size.rows() as f32;
    let mut frame = |area: Rect, colour: Colour, caption: &str| {
        frame(&mut screenshot, area, colour, caption, cell_height)
    };
    for ((square, cell), confidence) in reading.board.cells().zip(&reading.confidence) {
        let colour = if cell == Cell::Unknown { UNREAD } else { READ };
        frame(lattice.cell(square), colour, &format!("{} {confidence:.2}", reading.board.token(square)));
    }
    let drops = reading
        .drops
        .as_ref()
        .map(|drops| drops.iter().map(|&drop| Cell::from(drop).to_string()).collect::<Vec<_>>().join(" "));
    for (region, name, value) in [
        (layout.counter, "STEPS", reading.steps.map(|steps| steps.to_string())),
        (layout.preview, "DROPS", drops),
    ] {
        let colour = if value.is_some() { READ } else { IDLE };
        frame(region.beside(lattice.rect), colour, &format!("{name} {}", value.as_deref().unwrap_or("-")));
    }
    screenshot
}

/// Outlines `area` and writes on a dark band along its top.
fn frame(picture: &mut RgbImage, area: Rect, colour: Colour, caption: &str, cell_height: f32) {
    let (w, h) = (area.w.min(picture.width() as f32), area.h.min(picture.height() as f32));
    let (line, letters) = ((LINE * cell_height).max(1.0), (LETTERS * cell_height).max(7.0));
    let mut layer = blank(w.ceil().max(1.0) as u32, h.ceil().max(1.0) as u32);
    let mut pen = Pen::on(&mut layer);
    pen.fill(&Shape::rounded([0.0, 0.0, w, 1.7 * letters], 0.0), Colour::INK.faded(0.8));
    pen.stroke(&Shape::rounded([line / 2.0, line / 2.0, w - line, h - line], 0.0), colour, line);
    pen.write(caption, (w / 2.0, 0.9 * letters), Lettering::new(letters, colour).fitting(caption, 0.9 * w));
    paste(picture, &layer, area.x.round() as i32, area.y.round() as i32);
}
