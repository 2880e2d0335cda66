//! The pictures that the project ships: the built-in templates, and screenshots to test with.

use image::RgbImage;
use image::imageops::crop_imm;

use super::{Scene, Skin};
use crate::game::{Board, Cell, Drops, Family, MAX_FAMILIES, Position, Setup, Size, Square, Tier, Tile};

/// The side by which the reader knows a template for a whole cell.
const TEMPLATE_PITCH: u32 = 96;

/// Each tile of the first eight families, and the stone: a whole cell, cut from a screenshot.
pub fn templates() -> Vec<(Cell, RgbImage)> {
    let scene = Scene::with_pitch(Skin::builtin(), Size::USUAL, TEMPLATE_PITCH);
    let [left, top, ..] = scene.board_rect().map(|pixels| pixels as u32);
    let square = Square::new(3, 3);
    let (x, y) = (left + square.col as u32 * TEMPLATE_PITCH, top + square.row as u32 * TEMPLATE_PITCH);

    let tiles =
        Family::all().take(MAX_FAMILIES).flat_map(|family| Tier::ALL.map(|tier| Tile { family, tier }));
    let cut = |cell: Cell| {
        let board = Board::from_fn(Size::USUAL, |at| if at == square { cell } else { Cell::Hole });
        let still = scene.still(&Position::new(Setup::new(board)).expect("one tile is no match"));
        (cell, crop_imm(&still, x, y, TEMPLATE_PITCH, TEMPLATE_PITCH).to_image())
    };
    tiles.map(Cell::Tile).chain([Cell::Stone]).map(cut).collect()
}

/// A screenshot, and the truth about it.
pub struct Screen {
    /// Such as `animals/01`: a folder for each skin, as there would be for each game.
    pub name: &'static str,
    pub picture: RgbImage,
    pub board_rect: [f32; 4],
    pub board: Board,
    pub steps: u32,
    /// The drops in the preview, if there is one.
    pub preview: Option<Vec<Option<Tile>>>,
}

struct Recipe {
    name: &'static str,
    skin_seed: Option<u64>,
    picture: (u32, u32),
    steps: u32,
    preview: &'static str,
    grid: &'static str,
}

const RECIPES: [Recipe; 6] = [
    Recipe {
        name: "animals/01",
        skin_seed: None,
        picture: (800, 480),
        steps: 50,
        preview: "A1 C1 B1 A1",
        grid: "
            C2   A2+3 B2   B1   D3 D1
            B1   B1   B3+5 D1   A1 D1
            A3   A1   B3+7 B3+5 C1 B1
            B1   B3   D1   C1   B1 C1
            A2+1 C1   C2+8 D2   B1 B1
            A3   C2+8 A1   D1   A1 B2+12",
    },
    Recipe {
        name: "animals/02",
        skin_seed: None,
        picture: (720, 420),
        steps: 17,
        preview: "D1 D1 A1 C1",
        grid: "
            C1    A2+2 C5 B3+8 A5   D1
            C3+4  D2   B1 A3   C3   B5
            B2+12 XX   D1 D1   A3+6 C1
            B5+2  D5   C2 C2   XX   B1
            B2    D4   B1 C2   C1   C3+5
            XX    A3   C2 C3   C3   C5",
    },
    Recipe {
        name: "animals/03",
        skin_seed: None,
        picture: (780, 480),
        steps: 128,
        preview: "H1 E1 F1 G1",
        grid: "
            ..   C2+6 G1   E3   A1   H2 C1   C2   ..
            A5   D1   C1   C2+8 A1   F1 B2   D2   F1
            G4   G3   F5   E1   F4+3 E4 C1   F1   C2+1
            H4   C2+6 ..   F3   A1   F2 C1   G1   D2
            H5+1 G1   C2   E3   XX   E2 G1   E2   E1
            A1   H1   A3+4 G1   E1   H3 D2   C3+2 E1
            H2   B1   C1   F2+9 A1   F2 C1   E2   B4
            ..   D1   G2   H3   G1   D4 H3+6 B1   ..",
    },
    Recipe {
        name: "animals/04",
        skin_seed: None,
        picture: (420, 560),
        steps: 3,
        preview: "",
        grid: "
            C1   B1    G2   E4
            C2+2 C2    E4   C1
            C1   E2    C3   E1
            G1   B2+12 B2   B1
            B2+9 G1    G2+3 E1",
    },
    Recipe {
        name: "monsters/01",
        skin_seed: Some(7),
        picture: (720, 440),
        steps: 96,
        preview: "B1 A1 C1 C1",
        grid: "
            C1 C2+7 D1 C2+3 D3+3 C2
            B2 D1   A1 B1   XX   D3
            D2 C1   D1 D1   B2+1 A1
            D3 D1   C1 B2   B1   A1
            C1 A2+1 XX D1   B1   C1
            B2 B1   A2 A2   C2+1 B1",
    },
    Recipe {
        name: "monsters/02",
        skin_seed: Some(7),
        picture: (700, 360),
        steps: 40,
        preview: "",
        grid: "
            A1   D1   D1   B2 D1   A1 D1
            A2+6 B1   D1   B1 C2   A1 B1
            B1   D1   B2+4 XX C2+4 B1 B1
            A2   C2+1 C1   A1 A2+8 B1 D2+1
            A2+2 C2   A1   C1 A2   D1 A2+9",
    },
];

pub fn screens() -> Vec<Screen> {
    RECIPES.iter().map(Recipe::screen).collect()
}

impl Recipe {
    fn screen(&self) -> Screen {
        const WRITTEN_HERE: &str = "the recipes are written out above";
        let board: Board = self.grid.parse().expect(WRITTEN_HERE);
        let tile = |token: &str| token.parse::<Cell>().expect(WRITTEN_HERE).tile();
        let preview: Vec<_> = self.preview.split_whitespace().map(tile).collect();
        let setup = Setup {
            steps: self.steps,
            drops: Drops::repeating(preview.clone()),
            ..Setup::new(board.clone())
        };
        let skin = self.skin_seed.map_or_else(Skin::builtin, Skin::from_seed);
        let scene = Scene::new(skin, board.size(), self.picture.0, self.picture.1);
        Screen {
            name: self.name,
            picture: scene.still(&Position::new(setup).expect(WRITTEN_HERE)),
            board_rect: scene.board_rect(),
            board,
            steps: self.steps,
            preview: Some(preview).filter(|drops| !drops.is_empty()),
        }
    }
}
