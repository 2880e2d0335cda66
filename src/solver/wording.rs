//! This module's types and errors in both languages. An error names the cause and the mend.

use crate::game::MAX_FAMILIES;
use crate::lang::{Say, Text, text};
use crate::solver::SolveError;

impl Say for SolveError {
    fn say(&self) -> Text {
        match self {
            SolveError::TooManyFamilies(count) => text!(
                "the board and its drops hold {count} families, and at most {MAX_FAMILIES} can be solved; check that each family has one letter",
                "沙盘和掉落里共有 {count} 个家族，最多只能求解 {MAX_FAMILIES} 个；请检查同一家族是否用了同一个字母"
            ),
        }
    }
}
