//! This module's types and errors in both languages. An error names the cause and the mend.

use crate::lang::{Say, Text, text};
use crate::vision::find::{Oversized, Side};
use crate::vision::{Against, Contradiction, FindError, LabelsError, Unread};

impl Say for FindError {
    fn say(&self) -> Text {
        match self {
            FindError::NoBoard => text!(
                "no board was found; show the whole board at rest, or say where it is with --rect X,Y,W,H and --size RxC",
                "没有找到沙盘；请让沙盘完整显示并静止，或用 --rect 左,上,宽,高 和 --size 行x列 指定位置"
            ),
            FindError::NoSuchBoard(guide) => match guide.size {
                Some(size) => text!(
                    "no {size} board was found; check the size, or say where it is with --rect X,Y,W,H",
                    "没有找到 {size} 的沙盘；请检查行列数，或用 --rect 左,上,宽,高 指定位置"
                ),
                None => text!(
                    "no board fills the rectangle given; check it, or give the rows and columns with --size RxC",
                    "指定的范围内没有沙盘；请检查范围，或用 --size 行x列 指定行列数"
                ),
            },
            FindError::RectOutside { rect, width, height } => {
                let [x, y, w, h] = rect.rounded();
                text!(
                    "the rectangle {x},{y},{w},{h} is not inside the picture's {width}×{height} pixels; correct it, or leave it out to have the board found",
                    "范围 {x},{y},{w},{h} 超出了 {width}×{height} 像素的图片；请更正，或去掉它以自动寻找沙盘"
                )
            }
            FindError::CutOff(side) => {
                let side = match side {
                    Side::Left => text!("left", "左"),
                    Side::Right => text!("right", "右"),
                    Side::Top => text!("top", "上"),
                    Side::Bottom => text!("bottom", "下"),
                };
                text!(
                    "the board is cut off at the picture's {side} edge; bring all of it into view, or if it does end there, say so with --rect X,Y,W,H",
                    "沙盘的{side}边被画面截断了；请让沙盘完整显示；如果沙盘确实到此为止，请用 --rect 左,上,宽,高 指定",
                    side = side
                )
            }
            FindError::TooLarge(Oversized { rows, cols }) => {
                let most = crate::game::Size::MAX_SIDE;
                text!(
                    "the board is too large: it has {rows} rows and {cols} columns, and the most is {most} of each; to read a part of it, give --rect X,Y,W,H",
                    "沙盘太大：有 {rows} 行 {cols} 列，而行列最多各 {most}；如只需识别一部分，请用 --rect 左,上,宽,高 指定"
                )
            }
            FindError::Askew => text!(
                "the board lies too far askew to be read whole; take a screenshot, or photograph the screen from straight ahead",
                "沙盘过于倾斜，无法完整识别；请改用截图，或正对屏幕拍摄"
            ),
            FindError::CellsTooSmall => text!(
                "the board's cells are too small to read; use a larger picture, or check --rect and --size",
                "沙盘的格子太小，无法识别；请使用更大的图片，或检查 --rect 和 --size"
            ),
        }
    }
}

impl Say for Unread {
    fn say(&self) -> Text {
        let names: Vec<String> = self.squares.iter().map(ToString::to_string).collect();
        let (count, names) = (names.len(), names.join(" "));
        if self.for_colour {
            return text!(
                "the screen's colours hide the tiers of {count} cards; turn off its colour filter, or name them with `zhaohe teach --labels`",
                "屏幕的色彩使 {count} 张卡片的等级无法分辨；请关闭色彩滤镜（护眼、黑白或色彩校正），或用 `zhaohe teach --labels` 标注"
            );
        }
        if self.all {
            return text!(
                "none of the tiles is known ({names}); run `zhaohe teach` on this screenshot, or name their folder with --templates",
                "所有棋子都不认识（{names}）；请用 `zhaohe teach` 学习这张截图，或用 --templates 指定模板文件夹"
            );
        }
        let squares = Text::list(&self.squares).zh;
        let cells = if count == 1 { "cell was" } else { "cells were" };
        text!(
            "{count} {cells} not read: {names}; if nothing covers the board, run `zhaohe teach` on this screenshot",
            "有 {count} 个格子未能识别：{squares}；如果沙盘没有被遮挡，请用 `zhaohe teach` 学习这张截图"
        )
    }
}

impl Say for Contradiction {
    fn say(&self) -> Text {
        let cause = match &self.cause {
            Against::Twin(square, label) => text!(
                "it looks the same as {square}, which is labelled {label}",
                "它和标为 {label} 的{square}看起来一样",
                square = square
            ),
            Against::Template(file) => text!(
                "it looks the same as the template {file}",
                "它和模板 {file} 看起来一样",
                file = std::path::Path::new(file)
            ),
            Against::Lettering(family) => {
                text!("the templates call that family {family}", "模板中这个家族叫 {family}")
            }
            Against::CardColour(tier) => text!("its card is {tier}", "它的卡片颜色是{tier}", tier = tier),
            Against::Stranger(square) => text!(
                "it looks nothing like {square}, which has the same label",
                "它和标注相同的{square}完全不像",
                square = square
            ),
        };
        let outcome = if self.taught {
            text!("it was taught as labelled, so check the contact sheet", "已按标注学习，请核对模板总览图")
        } else {
            text!(
                "that label was not taught; correct it, or add --force",
                "未学习该标注；请更正，或加上 --force"
            )
        };
        let label = self.label;
        text!(
            "{square} is labelled {label}, but {cause}; {outcome}",
            "{square}标为 {label}，但{cause}；{outcome}",
            square = self.square,
            cause = cause,
            outcome = outcome
        )
    }
}

impl Say for LabelsError {
    fn say(&self) -> Text {
        match self {
            LabelsError::AnotherBoard(misfits) => text!(
                "the labels contradict the picture in {misfits} cells, so nothing was taught; check that they are this screenshot's",
                "标注与图片有 {misfits} 格矛盾，因此没有学习；请确认标注对应的是这张截图"
            ),
        }
    }
}
