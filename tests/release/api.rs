//! The library as another program uses it. A field added to one of these structs, or a variant added
//! to an enum that is matched whole, stops this file from compiling.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::str::FromStr;

use zhaohe::game::{
    Board, Cell, Family, IllegalMove, Move, NotationError, Position, Setup, SetupError, Square, Tier, Tile,
    Turn,
};

const ROWS: &str = "A1 A1 B1\nB1 C1 A1\nC1 XX C1\n";

/// Fails to compile unless each type has these traits.
macro_rules! implement {
    ($($name:ty),+: $($bounds:tt)+) => {{
        fn has<T: $($bounds)+>() {}
        $(has::<$name>();)+
    }};
}

const _: fn() = || {
    implement!(Board, Cell, Family, IllegalMove, Move, NotationError, Position, Setup, SetupError, Square, Tier, Tile, Turn:
        Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static);
    implement!(Cell, Family, Move, Square, Tier, Tile: Copy + Ord + Hash);
    implement!(Board: Hash);
    implement!(IllegalMove: Copy);
    implement!(Board, Cell, Family, Move, Square, Tile: Display);
    implement!(Board, Cell, Move, Square: FromStr<Err = NotationError>);
    implement!(IllegalMove, NotationError, SetupError: Error);
};

const _: fn() -> ExitCode = zhaohe::run;
const _: fn(&Board, Square) -> Option<Cell> = Board::get;
const _: fn(Cell) -> Option<Tile> = Cell::tile;
const _: fn(Board) -> Setup = Setup::new;
const _: fn(Setup) -> Result<Position, SetupError> = Position::new;
const _: fn(&Position) -> &Board = Position::board;
const _: fn(&Position) -> u32 = Position::steps;
const _: fn(&Position) -> u64 = Position::score;
const _: fn(&Position) -> Vec<Move> = Position::legal_moves;
const _: fn(&mut Position, Move) -> Result<Turn, IllegalMove> = Position::play;
const _: fn(&Turn) -> u64 = Turn::points;
const CORNER: Square = Square::new(0, 0);

fn start(rows: &str) -> Result<Position, SetupError> {
    Position::new(Setup::new(rows.parse().unwrap()))
}

#[test]
fn cells_are_built_by_literal_and_matched_whole() {
    let spell = |cell: Cell| match cell {
        Cell::Tile(Tile { family, tier }) => {
            let colour = match tier {
                Tier::White => "white",
                Tier::Green => "green",
                Tier::Blue => "blue",
                Tier::Purple => "purple",
                Tier::Orange => "orange",
            };
            format!("{colour} {family} of tier {}", tier as u8)
        }
        Cell::Stone => "stone".to_owned(),
        Cell::Hole => "hole".to_owned(),
        Cell::Unknown => "unknown".to_owned(),
    };
    let cells = ["AB4", "XX", "..", "??"].map(|token| token.parse::<Cell>().unwrap());
    assert_eq!(cells.map(spell), ["purple AB of tier 4", "stone", "hole", "unknown"]);

    let orange = Tile { family: cells[0].tile().unwrap().family, tier: Tier::Orange };
    assert_eq!(Cell::from(Some(orange)).to_string(), "AB5");
    assert_eq!(Cell::from(None), Cell::Unknown);
}

#[test]
fn a_board_is_read_indexed_and_written() {
    let board: Board = ROWS.parse().unwrap();
    assert_eq!(board.to_string(), ROWS);
    assert_eq!(board[Square { row: 2, col: 1 }], Cell::Stone);
    assert_eq!((board.get(CORNER), board.get(Square::new(3, 0))), ("A1".parse().ok(), None));
    let cells = board.cells();
    assert_eq!((cells.clone().count(), cells.map(|(square, _)| square).next()), (9, Some(CORNER)));
}

#[test]
fn a_move_is_played() {
    let mut position = start(ROWS).unwrap();
    let is_drag = |played: &&Move| match played {
        Move::Swap(_, _) => false,
        Move::Drag(_) => true,
    };
    assert_eq!(position.legal_moves().iter().filter(is_drag).count(), 8);
    let swap = Move::Swap(Square::new(0, 2), "r2c3".parse().unwrap());
    assert_eq!(swap.to_string().parse(), Ok(swap));
    assert_eq!(position.play(swap).unwrap().points(), 30);
    assert_eq!((position.score(), position.steps()), (30, 49));
    assert_eq!(position.board()[Square::new(0, 2)].to_string(), "A2");
}

#[test]
fn errors_keep_their_variants_and_display_in_english() {
    let ragged = "A1 B1 C1\nA1 B1\nB1 C1 A1".parse::<Board>();
    assert_eq!(ragged, Err(NotationError::Ragged { row: 1, cells: 2, expected: 3 }));
    assert_eq!("A1".parse::<Board>(), Err(NotationError::Shape { rows: 1, cols: 1 }));
    assert_eq!("A9".parse::<Cell>(), Err(NotationError::Cell("A9".to_owned())));
    assert_eq!("c1".parse::<Square>(), Err(NotationError::Square("c1".to_owned())));
    assert_eq!("jump".parse::<Move>(), Err(NotationError::Move("jump".to_owned())));

    let tile = "A1".parse::<Cell>().unwrap().tile().unwrap();
    let squares = (0..3).map(|col| Square { row: 0, col }).collect();
    assert_eq!(start("A1 A1 A1\nB1 C1 B1\nC1 B1 C1"), Err(SetupError::HoldsMatch { tile, squares }));

    let refusal = |played: &str| start(ROWS).unwrap().play(played.parse().unwrap()).unwrap_err();
    assert_eq!(refusal("drag r9c1"), IllegalMove::OffBoard(Square::new(8, 0)));
    assert_eq!(refusal("drag r3c2"), IllegalMove::Immovable(Square::new(2, 1), Cell::Stone));
    assert_eq!(refusal("swap r1c1 r1c2"), IllegalMove::SameTiles(tile));

    let others: [(&dyn Error, &str); 5] = [
        (&NotationError::Drop("Z9".to_owned()), "Z9"),
        (&NotationError::Size("wide".to_owned()), "wide"),
        (&SetupError::TooManySteps(1000_u32), "999"),
        (&IllegalMove::NoStepsLeft, "steps"),
        (&IllegalMove::NoDrag, "drag"),
    ];
    for (error, word) in others {
        assert!(error.to_string().contains(word), "no {word:?} in {error}");
    }
}
