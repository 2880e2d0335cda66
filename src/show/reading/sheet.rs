//! Every template on one sheet: a row for each family, so that a wrong link stands out.

use image::{Rgb, RgbImage, imageops};

use crate::draw::{Colour, Lettering, paste};
use crate::game::Cell;
use crate::vision::{Look, Template, bounds, cut};

const PAPER: Rgb<u8> = Rgb([0x22, 0x1a, 0x2e]);
const GAP: u32 = 12;
const CAPTION: u32 = 26;
const LETTERS: f32 = 13.0;
/// A family with more looks than this goes on in the next row.
const COLUMNS: usize = 10;

/// A guessed name is gold and ends in a question mark.
pub fn contact_sheet(entries: &[Template]) -> RgbImage {
    let family = |entry: &Template| entry.cell.tile().map(|tile| tile.family);
    let rows: Vec<&[Template]> =
        entries.chunk_by(|a, b| family(a) == family(b)).flat_map(|looks| looks.chunks(COLUMNS)).collect();
    let columns = rows.iter().map(|row| row.len()).max().unwrap_or(0) as u32;
    let (across, down) = (Look::SIDE + GAP, Look::SIDE + CAPTION + GAP / 2);
    let mut sheet = RgbImage::from_pixel(GAP + columns * across, GAP + rows.len() as u32 * down, PAPER);
    for (row, entries) in (0..).zip(rows) {
        for (column, entry) in (0..).zip(entries) {
            draw_entry(&mut sheet, entry, GAP + column * across, GAP + row * down);
        }
    }
    sheet
}

fn draw_entry(sheet: &mut RgbImage, entry: &Template, x: u32, y: u32) {
    let (width, height) = entry.picture.dimensions();
    let [width, height] = [width, height].map(|side| (side * Look::SIDE / width.max(height)).max(1));
    let picture = cut(&entry.picture, bounds(&entry.picture), width, height);
    imageops::replace(
        sheet,
        &picture,
        (x + (Look::SIDE - width) / 2).into(),
        (y + (Look::SIDE - height) / 2).into(),
    );

    let name = if entry.cell == Cell::Hole { "HOLE".to_owned() } else { entry.cell.to_string() };
    let (caption, colour) = if entry.confirmed { (name, Colour::WHITE) } else { (name + " ?", Colour::GOLD) };
    let label = Lettering::new(LETTERS, colour).label(&caption);
    let centred = |start: u32, room: u32, length: u32| start as i32 + (room as i32 - length as i32) / 2;
    paste(
        sheet,
        &label,
        centred(x, Look::SIDE, label.width()),
        centred(y + Look::SIDE, CAPTION, label.height()),
    );
}
