//! Made-up families to stand beside the taught ones, as in the folder of a player of long standing.

use std::collections::BTreeSet;

use image::imageops::{flip_horizontal, huerotate};

use crate::game::{Board, Cell, Family, Position, Setup, Size, Square, Tier, Tile};
use crate::practice::{Scene, Skin};
use crate::vision::{Lattice, Look, Template, Templates};

/// Turns of hue, in degrees, that make a taught family's look-alikes.
const RECOLOURINGS: [i32; 5] = [60, 120, 180, 240, 300];
/// A skin that no fixture has.
const SKIN: u64 = 60;

/// `templates` with other families, until there are `count`: the taught ones recoloured, both as
/// they are and mirrored, and then creatures of `practice` in every tier.
pub fn among(count: usize, mut templates: Templates) -> Templates {
    let taught = templates.entries().to_vec();
    let family = |entry: &Template| entry.cell.tile().map(|tile| tile.family);
    let known: BTreeSet<Family> = taught.iter().filter_map(family).collect();
    let mut unused = templates.unused_families().take(count.saturating_sub(known.len()));
    let mut add = |family, tier, look: &Look| templates.add(Cell::Tile(Tile { family, tier }), look, true);

    let changes = [false, true].into_iter().flat_map(|mirrored| RECOLOURINGS.map(|turn| (mirrored, turn)));
    let copies = changes.flat_map(|change| known.iter().map(move |&original| (original, change)));
    for ((original, (mirrored, turn)), copy) in copies.take(count / 2).zip(&mut unused) {
        for (entry, tile) in taught.iter().filter_map(|entry| Some((entry, entry.cell.tile()?))) {
            if tile.family == original {
                let picture = huerotate(&*entry.picture, turn);
                add(copy, tile.tier, &Look::of(&if mirrored { flip_horizontal(&picture) } else { picture }));
            }
        }
    }

    // A column for each tier. Only the middle row is cut out, and stones keep the rest from matching it.
    let size = Size::new(3, Tier::ALL.len()).expect("a board may have five columns");
    let scene = Scene::with_pitch(Skin::from_seed(SKIN), size, Look::SIDE);
    let lattice = Lattice { rect: scene.board_rect().into(), size };
    for family in unused {
        let board = Board::from_fn(size, |Square { row, col }| match row {
            1 => Cell::Tile(Tile { family, tier: Tier::ALL[col] }),
            _ => Cell::Stone,
        });
        let picture = scene.still(&Position::new(Setup::new(board)).expect("no two tiles are equal"));
        for (col, tier) in Tier::ALL.into_iter().enumerate() {
            add(family, tier, &Look::cut(&picture, lattice.cell(Square::new(1, col))));
        }
    }
    templates
}
