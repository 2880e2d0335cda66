//! This module's types and errors in both languages. An error names the cause and the mend.

use super::{Cause, ModeTaken};
use crate::lang::{Say, Text, text};

impl Say for Cause {
    fn say(&self) -> Text {
        match self {
            Cause::Move => text!("The move went as the rules predict.", "这一步符合规则。"),
            Cause::Untraced => text!(
                "That cascade was too long to retrace, so its points are an estimate.",
                "这次连锁太长，无法完整还原，得分为估计值。"
            ),
            Cause::Skipped => {
                text!("Several moves went by at once; they have been retraced.", "一次走了多步，已还原。")
            }
            Cause::OddDrops => text!(
                "The drops were not the expected ones, so hints are estimates until the cycle is borne out again.",
                "掉落与预期不符；重新验证循环之前，提示为估计值。"
            ),
            Cause::Surprise => text!(
                "The board changed in a way that the rules do not predict; going on from the screen.",
                "沙盘的变化不符合已知规则；以画面为准继续。"
            ),
        }
    }
}

impl Say for ModeTaken {
    fn say(&self) -> Text {
        let (mode, reason) = match self {
            ModeTaken::KingByDefault => {
                (text!("king", "消除王"), text!("nothing shows another yet", "暂时没有其他模式的迹象"))
            }
            ModeTaken::KingByPreview => {
                (text!("king", "消除王"), text!("the drops are previewed", "画面上有掉落预览"))
            }
            ModeTaken::KingByCycle => (text!("king", "消除王"), text!("the drops repeat", "掉落在循环")),
            ModeTaken::BossBySteps => (
                text!("boss", "魔王等战斗"),
                text!("there are over 50 steps and no preview", "步数超过 50 且没有掉落预览"),
            ),
            ModeTaken::BossByDrops => {
                (text!("boss", "魔王等战斗"), text!("the drops do not repeat", "掉落不循环"))
            }
            ModeTaken::SequelByLanding => {
                (text!("sequel", "二代"), text!("merges land as in the second game", "合成落点与二代相同"))
            }
        };
        text!(
            "Taking the mode for {mode}, since {reason}; if that is wrong, choose the mode.",
            "按“{mode}”计算，因为{reason}；如果不对，请手动选择游戏模式。",
            mode = mode,
            reason = reason
        )
    }
}
