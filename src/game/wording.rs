//! This module's types and errors in both languages. An error names the cause and the mend.

use std::fmt;

use crate::game::{
    Cell, DropsError, IllegalMove, MAX_CYCLE, MAX_STEPS, Move, NotationError, Preset, SetupError, Square,
    Tier, Tile,
};
use crate::lang::{Say, Text, text};

impl Say for Square {
    fn say(&self) -> Text {
        let (row, col) = (self.row + 1, self.col + 1);
        text!("r{row}c{col}", "第{row}行第{col}列")
    }
}

impl Say for Tier {
    fn say(&self) -> Text {
        match self {
            Tier::White => text!("white", "白"),
            Tier::Green => text!("green", "绿"),
            Tier::Blue => text!("blue", "蓝"),
            Tier::Purple => text!("purple", "紫"),
            Tier::Orange => text!("orange", "橙"),
        }
    }
}

impl Say for Tile {
    fn say(&self) -> Text {
        let name = self.to_string();
        text!("{tier} {name}", "{tier}色 {name}", tier = self.tier)
    }
}

impl Say for Cell {
    fn say(&self) -> Text {
        match self {
            Cell::Tile(tile) => tile.say(),
            Cell::Stone => text!("a stone", "石头"),
            Cell::Hole => text!("a hole", "空位"),
            Cell::Unknown => text!("an unknown tile", "未知棋子"),
        }
    }
}

impl Say for Move {
    fn say(&self) -> Text {
        match *self {
            Move::Swap(a, b) => text!("swap {a} {b}", "交换 {a} 和 {b}", a = a, b = b),
            Move::Drag(square) => text!("drag {square}", "拖出 {square}", square = square),
        }
    }
}

impl Say for Preset {
    fn say(&self) -> Text {
        match self {
            Preset::King => text!("King of Clearing", "消除王"),
            Preset::Boss => text!("Boss battle", "魔王等战斗"),
            Preset::Sequel => text!("The second game", "召唤与合成2"),
        }
    }
}

impl Say for NotationError {
    fn say(&self) -> Text {
        match self {
            NotationError::Cell(typed) => text!(
                "{typed:?} is not a cell; write a family and a tier from 1 to 5 (A1, C2+3), XX for a stone, .. for a hole or ?? for unknown",
                "{typed:?} 不是有效的格子；请写家族字母加 1 到 5 的等级（A1、C2+3），石头写 XX，空位写 ..，未知写 ??"
            ),
            NotationError::Drop(typed) => text!(
                "{typed:?} is not a drop; write a tile such as A1, or ?? for unknown",
                "{typed:?} 不是有效的掉落；请写 A1 这样的棋子，未知写 ??"
            ),
            NotationError::Square(typed) => text!(
                "{typed:?} is not a place on the board; write r2c5 for row 2, column 5",
                "{typed:?} 不是有效的位置；第2行第5列请写 r2c5"
            ),
            NotationError::Move(typed) => text!(
                "{typed:?} is not a move; write `swap r2c5 r6c1` or `drag r4c4`",
                "{typed:?} 不是有效的走法；请写“swap r2c5 r6c1”（交换）或“drag r4c4”（拖出）"
            ),
            NotationError::Size(typed) => text!(
                "{typed:?} is not a size; write rows by columns, such as 6x6",
                "{typed:?} 不是有效的尺寸；请写行数x列数，例如 6x6"
            ),
            NotationError::Ragged { row, cells, expected } => {
                let row = row + 1;
                text!(
                    "row {row} has {cells} cells where the others have {expected}; make the rows equally long, with .. for a hole",
                    "第{row}行有 {cells} 格，其他行有 {expected} 格；请让每行格数相同，空位写 .."
                )
            }
            NotationError::Shape { rows, cols } => text!(
                "the board is {rows}x{cols}; it needs 3 to 10 rows and 3 to 10 columns",
                "沙盘是 {rows} 行 {cols} 列；行数和列数都须在 3 到 10 之间"
            ),
        }
    }
}

impl Say for DropsError {
    fn say(&self) -> Text {
        match self {
            DropsError::CycleTooLong(cycle) => text!(
                "a cycle of {cycle} is too long; the most is {MAX_CYCLE}, and 0 means that drops never repeat",
                "掉落循环 {cycle} 太长；最大为 {MAX_CYCLE}，0 表示不循环"
            ),
            DropsError::Contradiction { cycle, first: (i, first), second: (j, second) } => text!(
                "drops repeat every {cycle}, but drop {i} is {first} and drop {j} is {second}; correct one, or change `cycle` (0 for never)",
                "掉落每 {cycle} 个循环一次，但第 {i} 个是 {first}，第 {j} 个却是 {second}；请改正其一，或修改 cycle（0 表示不循环）"
            ),
        }
    }
}

impl Say for SetupError {
    fn say(&self) -> Text {
        match self {
            SetupError::HoldsMatch { tile, squares } => text!(
                "the board already holds a match of {tile} at {squares}; the game would have merged it, so check those cells or wait for the board to rest",
                "沙盘上已有可合成的 {tile}：{squares}；游戏会自动合成它们，请检查这些格子，或等沙盘静止",
                squares = Text::list(squares)
            ),
            SetupError::TooManySteps(steps) => text!(
                "{steps} steps are too many; the most is {MAX_STEPS}",
                "步数 {steps} 太多；最多 {MAX_STEPS} 步"
            ),
        }
    }
}

impl Say for IllegalMove {
    fn say(&self) -> Text {
        match *self {
            IllegalMove::NoStepsLeft => text!(
                "no steps are left; end the moves here, or give the game more `steps`",
                "剩余步数为 0；请到此为止，或增加 steps"
            ),
            IllegalMove::OffBoard(square) => text!(
                "{square} is off the board; rows count from the top and columns from the left, both from 1",
                "{square}不在沙盘上；行从上数、列从左数，都从 1 开始",
                square = square
            ),
            IllegalMove::Immovable(square, cell) => text!(
                "{square} is {cell}, which cannot be moved; choose a known tile",
                "{square}是{cell}，不能移动；请选择已知的棋子",
                square = square,
                cell = cell
            ),
            IllegalMove::SameTiles(tile) => text!(
                "both cells hold {tile}; swap tiles that differ in family or tier",
                "两格都是 {tile}；只能交换家族或等级不同的棋子"
            ),
            IllegalMove::NoDrag => text!(
                "these rules have no drag; swap instead, or set `drag: true` in the rules",
                "当前规则不能拖出；请改用交换，或在 rules 中设置 drag: true"
            ),
        }
    }
}

/// The library's public errors display in English.
macro_rules! public_errors {
    ($($error:ty),+) => {$(
        impl fmt::Display for $error {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.say().en)
            }
        }

        impl std::error::Error for $error {}
    )+};
}
public_errors!(NotationError, SetupError, IllegalMove);
