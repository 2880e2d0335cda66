//! Using what was taught to choose among the boards that were found, and to correct the one chosen.

use image::RgbImage;

use super::find::{Found, Guide, Side};
use super::matching::{Leeway, Matches};
use super::{Lattice, Rect, Templates, bounds};
use crate::game::{Cell, Square};

/// Templates speak for a board only if they name this share of its cells.
const RECOGNISED: f32 = 0.3;
/// A later candidate must have this many times the named cells of an earlier one to beat it.
const CLEARLY_MORE: f32 = 1.1;
/// A row or column beside the board joins it if this share of it is named.
const JOINS: f32 = 0.6;
/// The middle share of its cells that must be inside the picture.
const SHOWN: f32 = 0.6;

/// The best of the finder's `candidates`, which come best first. What the `guide` fixes stays.
pub fn choose(
    screenshot: &RgbImage,
    candidates: Vec<Found>,
    guide: &Guide,
    templates: &Templates,
) -> Option<Found> {
    let recogniser = Recogniser { screenshot, templates };
    let mut best: Option<(Found, Vec<NamedTile>)> = None;
    for candidate in candidates {
        let to_beat = best.as_ref().map_or(0.0, |(_, named)| named.len() as f32 * CLEARLY_MORE);
        if candidate.lattice.size.area() as f32 <= to_beat {
            continue;
        }
        let named = recogniser.recognise(&candidate.lattice);
        if best.is_none() || named.len() as f32 > to_beat {
            best = Some((candidate, named));
        }
    }
    let (mut found, named) = best?;
    if named.is_empty() || guide.rect.is_some() {
        return Some(found);
    }
    found.lattice = through(&found.lattice, &named);
    if guide.size.is_none() {
        recogniser.grow(&mut found);
    }
    Some(found)
}

/// A tile that was named, and where its cell's centre is by the tile.
struct NamedTile {
    square: Square,
    centre: (f32, f32),
}

struct Recogniser<'a> {
    screenshot: &'a RgbImage,
    templates: &'a Templates,
}

impl Recogniser<'_> {
    /// Empty unless enough of the board is named.
    fn recognise(&self, lattice: &Lattice) -> Vec<NamedTile> {
        let cells: Vec<Rect> = lattice.size.squares().map(|square| lattice.cell(square)).collect();
        let centres = lattice.size.squares().zip(self.tiles_in(&cells, Leeway::WIDE));
        let named: Vec<_> =
            centres.filter_map(|(square, centre)| Some(NamedTile { square, centre: centre? })).collect();
        if named.len() as f32 >= RECOGNISED * cells.len() as f32 { named } else { Vec::new() }
    }

    /// For each cell that shows a taught tile, the centre that the tile gives it.
    fn tiles_in(&self, cells: &[Rect], leeway: Leeway) -> Vec<Option<(f32, f32)>> {
        let with_leeway: Vec<_> = cells.iter().map(|&cell| (cell, leeway)).collect();
        let matches = self.templates.match_cells(self.screenshot, &with_leeway);
        let centre = |(matches, &cell): (&Matches, &Rect)| {
            let tile = matches.certain().filter(|found| found.name != Cell::Hole)?;
            Some(tile.pose.applied_to(cell).centre())
        };
        matches.iter().zip(cells).map(centre).collect()
    }

    /// Adds the rows and columns of taught tiles that the finder left out.
    ///
    /// None is ever taken away: a row that cannot be read may be under a dialog, and a board
    /// without it would be read whole and be wrong.
    fn grow(&self, found: &mut Found) {
        for side in Side::ALL {
            while let Some(larger) =
                found.extended(side).filter(|it| self.adds_tiles(found.lattice, it.lattice))
            {
                *found = larger;
            }
        }
    }

    fn adds_tiles(&self, lattice: Lattice, grown: Lattice) -> bool {
        let is_new = |cell: &Rect| !lattice.rect.contains(cell.scaled(0.5));
        let line: Vec<Rect> = grown.size.squares().map(|square| grown.cell(square)).filter(is_new).collect();
        if !line.iter().all(|cell| bounds(self.screenshot).contains(cell.scaled(SHOWN))) {
            return false;
        }
        let named = self.tiles_in(&line, Leeway::AT_REST).iter().flatten().count();
        named as f32 >= JOINS * line.len() as f32
    }
}

/// The lattice whose cells' centres come nearest to the tiles'.
fn through(lattice: &Lattice, tiles: &[NamedTile]) -> Lattice {
    let Rect { x, y, w, h } = lattice.cell(Square::new(0, 0));
    let columns: Vec<_> = tiles.iter().map(|tile| (tile.square.col, tile.centre.0)).collect();
    let rows: Vec<_> = tiles.iter().map(|tile| (tile.square.row, tile.centre.1)).collect();
    let ((x, w), (y, h)) = (line_through(&columns).unwrap_or((x, w)), line_through(&rows).unwrap_or((y, h)));
    let size = lattice.size;
    Lattice { rect: Rect { x, y, w: w * size.cols() as f32, h: h * size.rows() as f32 }, size }
}

/// The first cell's edge and the pitch, from cells' indices and centres. Medians (Theil–Sen) keep
/// a few falling tiles from bending it.
fn line_through(centres: &[(usize, f32)]) -> Option<(f32, f32)> {
    let median = |mut values: Vec<f32>| {
        values.sort_by(f32::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let pairs =
        centres.iter().flat_map(|a| centres.iter().filter(move |b| b.0 >= a.0 + 2).map(move |b| (a, b)));
    let pitch = median(pairs.map(|(a, b)| (b.1 - a.1) / (b.0 - a.0) as f32).collect())?;
    let edge =
        median(centres.iter().map(|&(index, centre)| centre - (index as f32 + 0.5) * pitch).collect())?;
    Some((edge, pitch))
}
