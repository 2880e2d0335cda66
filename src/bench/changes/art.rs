//! Boards dealt in the art of a labelled screenshot, or of a folder of sprites, on that screenshot's scenery.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use image::imageops::{FilterType, flip_horizontal, overlay, replace, resize};
use image::{DynamicImage, RgbImage, Rgba, RgbaImage};

use crate::bench::screens::{Screen, crop};
use crate::draw;
use crate::files::{PictureError, batch};
use crate::game::{Board, Cell, Family, Size, Square, Tier, Tile, regions};
use crate::lang::{Say, Text, text};
use crate::practice::Skin;
use crate::vision::{Rect, Region, bounds, cell_named_by, cut};

/// The pixels across a cell, across its card, and around the card for a sprite to overhang into.
const PITCH: u32 = 76;
const CARD: u32 = 71;
const MARGIN: u32 = 10;
/// What is kept of the screenshot, and where the scenery behind the board is taken from.
const WINDOW: Region = Region(Rect { x: -0.6, y: -0.1, w: 2.36, h: 1.2 });
const SCENERY: Region = Region(Rect { x: 1.02, y: 0.16, w: 0.72, h: 0.8 });
/// Near the real cards' colours and not quite them, so that the reader does not mark its own work.
const COLOURS: [[u8; 3]; 5] =
    [[226, 224, 226], [148, 218, 140], [122, 158, 240], [186, 98, 224], [248, 176, 64]];
/// As in the real game, a sprite grows with its tier until it overhangs its card.
const GROWTH: [f32; 5] = [0.68, 0.84, 0.98, 1.06, 1.12];
/// How often each tier is dealt on an early, a usual and a late board.
const STAGES: [[u8; 5]; 3] = [[18, 2, 0, 0, 0], [10, 5, 3, 1, 1], [6, 6, 4, 3, 1]];

pub struct Art {
    pub name: Text,
    /// For each family and tier, its pictures with their margins.
    cards: BTreeMap<Tile, Vec<RgbaImage>>,
    /// The screen with no board, and where one belongs on it.
    empty: Screen,
}

impl Art {
    /// The screenshot's own cards, and those of a `templates` folder beside it that it lacks.
    pub fn of_screen(screen: &Screen) -> Art {
        let mut cards: BTreeMap<Tile, Vec<RgbaImage>> = BTreeMap::new();
        for (square, tile) in screen.labels.tiles() {
            let card = cut(&screen.picture, screen.lattice().cell(square).scaled(0.94), CARD, CARD);
            let mut picture = RgbaImage::new(CARD + 2 * MARGIN, CARD + 2 * MARGIN);
            replace(&mut picture, &DynamicImage::from(card).into_rgba8(), MARGIN.into(), MARGIN.into());
            cards.entry(tile).or_default().push(picture);
        }
        let scale = PITCH as f32 / screen.lattice().cell(Square::new(0, 0)).w;
        for file in batch::screenshots(&[screen.game().join("templates")], &[]).0 {
            let tile = file.path.file_name().and_then(cell_named_by).and_then(Cell::tile);
            if let Some((tile, sprite)) = tile.zip(image::open(&file.path).ok()) {
                let side = sprite.width() as f32 * scale;
                cards.entry(tile).or_insert_with(|| vec![on_a_card(&sprite.into_rgba8(), side, tile.tier)]);
            }
        }
        Art { name: screen.name(), cards, empty: emptied(screen) }
    }

    /// `folder` has a folder for each family, and in that a picture with a transparent ground for each tier.
    pub fn of_sprites(folder: &Path, screen: &Screen) -> Result<Art, Text> {
        let files = batch::screenshots(&[folder.to_owned()], &[]).0;
        let families = files.chunk_by(|a, b| a.path.parent() == b.path.parent()).zip(Family::all());
        let mut cards = BTreeMap::new();
        for (files, family) in families.filter(|(files, _)| files.len() == Tier::ALL.len()) {
            for (file, tier) in files.iter().zip(Tier::ALL) {
                let sprite =
                    image::open(&file.path).map_err(|error| PictureError::from(error).in_file(&file.path))?;
                let card = on_a_card(&sprite.into_rgba8(), CARD as f32 * GROWTH[tier.index()], tier);
                cards.insert(Tile { family, tier }, vec![card]);
            }
        }
        if cards.len() < 3 * Tier::ALL.len() {
            let cause = text!(
                "it holds too few sprites; give it three or more folders of five pictures each",
                "其中的角色图片太少；请放入至少三个子文件夹，每个五张图片"
            );
            return Err(cause.in_file(folder, None));
        }
        Ok(Art {
            name: Path::new(folder.file_name().unwrap_or_default()).say(),
            cards,
            empty: emptied(screen),
        })
    }

    /// A board with stones and holes, and a clean one of the same kinds to be taught from.
    pub fn deal(&self, rng: &mut Rng) -> [Screen; 2] {
        let mut families: Vec<Family> = self.cards.keys().map(|tile| tile.family).collect();
        families.dedup();
        rng.shuffle(&mut families);
        families.truncate(rng.usize(3..=5));
        let kinds: Vec<Tile> =
            self.cards.keys().copied().filter(|it| families.contains(&it.family)).collect();
        let (size, stage, shape) = (Size::USUAL, STAGES[rng.usize(..STAGES.len())], rng.u8(..5));
        let is_hole = |Square { row, col }, rng: &mut Rng| match (shape, col.min(5 - col)) {
            (0, side) => side == 0 && row.min(5 - row) == 0,
            (1, side) => side + 2 < row.min(4) || (row == 0 && side != 1),
            (2, _) => rng.u8(..10) == 0,
            _ => false,
        };
        let mut board = Board::from_fn(size, |_| Cell::Hole);
        let stones = rng.u8(..4);
        for square in size.squares() {
            let weighed = kinds.iter().flat_map(|&tile| vec![tile; stage[tile.tier.index()].into()]);
            let mut tiles: Vec<Cell> = weighed.map(Cell::Tile).collect();
            rng.shuffle(&mut tiles);
            if !is_hole(square, rng) {
                let stone = (rng.u8(..30) < stones).then_some(Cell::Stone);
                let fits = |&cell: &Cell| {
                    board.put(square, cell, 0);
                    regions(&board).is_empty()
                };
                stone.into_iter().chain(tiles).find(fits);
            }
        }
        let mut shown = kinds.iter().map(|&tile| Cell::Tile(tile)).chain([Cell::Stone]).cycle();
        let lesson = Board::from_fn(size, |_| shown.next().unwrap_or(Cell::Stone));
        let stone = if rng.bool() { Skin::hard(rng.u64(..)) } else { Skin::from_seed(rng.u64(..)) };
        [board, lesson].map(|labels| self.draw(labels, stone, rng))
    }

    fn draw(&self, labels: Board, stone: Skin, rng: &mut Rng) -> Screen {
        let mut screen = Screen { labels, ..self.empty.clone() };
        let (lattice, stone) = (screen.lattice(), stone.card(Cell::Stone, 0, CARD));
        let corner = |square: Square, side: u32| {
            let (x, y) = lattice.cell(square).centre();
            [x, y].map(|at| (at - side as f32 / 2.0).round() as i32)
        };
        if rng.bool() {
            let [x, y, ..] = lattice.rect.rounded();
            let mirrored = flip_horizontal(&crop(&screen.picture, lattice.rect));
            replace(&mut screen.picture, &mirrored, x.into(), y.into());
        }
        for (square, _) in screen.labels.cells().filter(|it| it.1 == Cell::Stone) {
            let [x, y] = corner(square, stone.width());
            draw::paste(&mut screen.picture, &stone, x, y);
        }
        let mut canvas = DynamicImage::from(screen.picture).into_rgba8();
        for (square, tile) in screen.labels.tiles() {
            let [x, y] = corner(square, CARD + 2 * MARGIN);
            rng.choice(&self.cards[&tile])
                .into_iter()
                .for_each(|it| overlay(&mut canvas, it, x.into(), y.into()));
        }
        Screen { picture: DynamicImage::from(canvas).into_rgb8(), ..screen }
    }
}

fn on_a_card(sprite: &RgbaImage, width: f32, tier: Tier) -> RgbaImage {
    let mut picture = RgbaImage::from_fn(CARD + 2 * MARGIN, CARD + 2 * MARGIN, |x, y| {
        let inset = [x, y].map(|at| at.min(CARD + 2 * MARGIN - 1 - at)).into_iter().min().unwrap_or(0);
        let [red, green, blue] =
            COLOURS[tier.index()].map(|level| if inset == MARGIN { level / 3 * 2 } else { level });
        Rgba([red, green, blue, if inset < MARGIN { 0 } else { 255 }])
    });
    let height = width * sprite.height() as f32 / sprite.width() as f32;
    let sprite = resize(sprite, (width as u32).max(1), (height as u32).max(1), FilterType::Lanczos3);
    let (x, y) = (MARGIN as f32 + (CARD as f32 - width) / 2.0, (MARGIN + CARD) as f32 - height);
    overlay(&mut picture, &sprite, x as i64, y as i64);
    picture
}

fn emptied(screen: &Screen) -> Screen {
    let (whole, side) = (bounds(&screen.picture), 6 * PITCH);
    let window = WINDOW.beside(screen.rect).within(whole).unwrap_or(whole);
    let (across, down) = (side as f32 / screen.rect.w, side as f32 / screen.rect.h);
    let mut picture: RgbImage =
        cut(&screen.picture, window, (window.w * across) as u32, (window.h * down) as u32);
    let (x, y) = (((screen.rect.x - window.x) * across).round(), ((screen.rect.y - window.y) * down).round());
    // A little more than the board, so that nothing of its outermost cards is left.
    let scenery = cut(&screen.picture, SCENERY.beside(screen.rect), side + 8, side + 8);
    replace(&mut picture, &scenery, x as i64 - 4, y as i64 - 4);
    Screen { picture, rect: Rect { x, y, w: side as f32, h: side as f32 }, ..screen.clone() }
}
