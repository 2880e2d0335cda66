//! What players' screens, settings and cameras do to a picture. None of it uses the reader's own model of that.

use fastrand::Rng;
use image::imageops::{FilterType, blur, resize, unsharpen};
use image::{Rgb, RgbImage};
use imageproc::geometric_transformations::{Border, Interpolation, warp_with};

use crate::lang::{Text, text};

/// Red, green and blue from 0 to 1.
type Levels = [f32; 3];

pub struct Change {
    pub name: Text,
    /// Given a strength from 0.3 to 1.
    pub apply: fn(&RgbImage, f32, &mut Rng) -> RgbImage,
}

fn change(name: Text, apply: fn(&RgbImage, f32, &mut Rng) -> RgbImage) -> Change {
    Change { name, apply }
}

/// The changes that the reader was developed on.
pub fn first_set() -> Vec<Change> {
    vec![
        change(text!("none", "无"), |it, _, _| it.clone()),
        change(text!("night light, to 2,900 K", "夜间模式，最低 2900 K"), |it, by, _| {
            gains(it, [1.0, 1.0 - 0.3 * by, 1.0 - 0.6 * by])
        }),
        change(text!("cool tint", "冷色调"), |it, by, _| {
            gains(it, [1.0 - 0.3 * by, 1.0 - 0.12 * by, 1.0])
        }),
        change(text!("dimmed, to 35%", "调暗，最低 35%"), |it, by, _| gains(it, [1.0 - 0.65 * by; 3])),
        change(text!("brightened, by 30%", "调亮，至多 30%"), |it, by, _| {
            gains(it, [1.0 + 0.3 * by; 3])
        }),
        change(text!("gamma, to 1.9", "伽马，最高 1.9"), |it, by, _| {
            levels(it, |level| level.powf(1.0 + 0.9 * by))
        }),
        change(text!("gamma, to 0.55", "伽马，最低 0.55"), |it, by, _| {
            levels(it, |level| level.powf(1.0 - 0.45 * by))
        }),
        change(text!("vivid, to 180%", "鲜艳，最高 180%"), |it, by, _| {
            colours(it, |it, _| saturated(it, 1.0 + 0.8 * by))
        }),
        change(text!("pale, to 45%", "褪色，最低 45%"), |it, by, _| {
            colours(it, |it, _| saturated(it, 1.0 - 0.55 * by))
        }),
        change(text!("Display P3 taken for sRGB", "Display P3 被当作 sRGB"), |it, _, _| {
            colours(it, |it, _| {
                in_light(it, [[0.822, 0.178, 0.0], [0.033, 0.967, 0.0], [0.017, 0.072, 0.911]])
            })
        }),
        change(text!("HDR taken for SDR", "HDR 被当作 SDR"), |it, by, _| {
            const BT_2020: [Levels; 3] =
                [[0.627, 0.329, 0.043], [0.069, 0.920, 0.011], [0.016, 0.088, 0.896]];
            colours(it, |it, _| {
                in_light(it, BT_2020).map(|level| (1.0 - 0.4 * by) * level.powf(1.0 - 0.4 * by))
            })
        }),
        change(text!("correction for green blindness", "绿色弱视校正"), |it, by, _| {
            corrected(it, by, [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]])
        }),
        change(text!("dark corners", "四角发暗"), |it, by, _| {
            colours(it, |it, [x, y]| it.map(|level| level * (1.0 - 0.4 * by * (x * x + y * y).min(1.5))))
        }),
        change(text!("a fade to one side", "向一侧变暗"), |it, by, rng| {
            let (down, across) = (7.0 * rng.f32()).sin_cos();
            colours(it, |it, [x, y]| {
                it.map(|level| level * (0.8 + 0.25 * by * (x * across + y * down)).min(1.05))
            })
        }),
        change(text!("stretched, by 60%", "拉伸，至多 60%"), |it, by, rng| {
            let factor = (1.0 + 0.6 * by).powi(if rng.bool() { 1 } else { -1 });
            resize(it, (it.width() as f32 * factor) as u32, it.height(), FilterType::CatmullRom)
        }),
        change(text!("askew, by 8°", "倾斜，至多 8°"), |it, by, rng| {
            slanted(it, 8.0 * signed(by, rng), [0.0; 2])
        }),
        change(text!("in perspective", "透视"), |it, by, rng| {
            slanted(it, 0.0, [0.14 * signed(by, rng), 0.08 * signed(by, rng)])
        }),
        change(text!("a photo of the screen", "拍屏"), |it, by, rng| {
            let lit = colours(it, |it, [x, y]| {
                let stripes = 1.0 + 0.05 * by * (150.0 * x + 60.0 * y).sin();
                [0, 1, 2].map(|at| 0.08 * by + it[at] * [0.8, 0.8, 0.87][at] * stripes * (1.0 - 0.12 * x))
            });
            blur(&slanted(&lit, 4.0 * signed(by, rng), [0.08 * signed(by, rng), 0.04 * signed(by, rng)]), 0.8)
        }),
    ]
}

/// Changes that were kept apart, to try the reader on what it was not developed on.
pub fn second_set() -> Vec<Change> {
    vec![
        change(text!("amber laid over it", "叠加琥珀色"), |it, by, _| {
            veiled(it, [1.0, 0.6, 0.1], 0.4 * by)
        }),
        change(text!("eye-care green", "护眼绿"), |it, by, _| {
            gains(it, [1.0 - 0.25 * by, 1.0 - 0.07 * by, 1.0 - 0.22 * by])
        }),
        change(text!("paper mode", "纸质模式"), |it, by, _| {
            veiled(&colours(it, |it, _| saturated(it, 1.0 - 0.4 * by)), [0.85, 0.78, 0.6], 0.3 * by)
        }),
        change(text!("more contrast", "提高对比度"), |it, by, _| {
            levels(it, |level| level + by * (level * level * (3.0 - 2.0 * level) - level))
        }),
        change(text!("video levels taken twice", "视频色阶重复转换"), |it, by, rng| {
            let range = (1.0 - 0.2 * by).powi(if rng.bool() { 1 } else { -1 });
            levels(it, |level| 0.5 + range * (level - 0.5))
        }),
        change(text!("correction for red blindness", "红色弱视校正"), |it, by, _| {
            corrected(it, by, [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]])
        }),
        change(text!("warm and dim", "偏暖且调暗"), |it, by, _| {
            levels(&gains(it, [0.7, 0.7 - 0.15 * by, 0.7 - 0.3 * by]), |level| level.powf(1.0 + 0.25 * by))
        }),
        change(text!("glare", "反光"), |it, by, rng| {
            let (u, v) = (rng.f32() - 0.5, 2.0 * rng.f32() - 1.0);
            let glare = move |[x, y]: [f32; 2]| 0.3 * by * (-(x - u).powi(2) - (y - v).powi(2)).exp();
            colours(it, |it, place| it.map(|level| level + (1.0 - level) * glare(place)))
        }),
        change(text!("sharpened", "锐化"), |it, by, _| unsharpen(it, 0.6 + 1.2 * by, 0)),
        change(text!("sheared", "错切"), |it, by, rng| {
            let lean = 0.12 * signed(by, rng);
            moved(it, move |[x, y]| [x + lean * y, y])
        }),
        change(text!("through a wide lens", "广角镜头"), |it, by, _| {
            moved(it, move |[x, y]| [x, y].map(|at| at * (1.0 + 0.025 * by * (x * x + y * y))))
        }),
        change(text!("askew under a night light", "倾斜且开启夜间模式"), |it, by, rng| {
            slanted(
                &gains(it, [0.9, 0.9 - 0.2 * by, 0.9 - 0.4 * by]),
                5.0 * signed(by, rng),
                [0.0, 0.05 * signed(by, rng)],
            )
        }),
    ]
}

fn signed(by: f32, rng: &mut Rng) -> f32 {
    if rng.bool() { by } else { -by }
}

/// `change` is also given the place, in half heights from the middle.
fn colours(picture: &RgbImage, change: impl Fn(Levels, [f32; 2]) -> Levels) -> RgbImage {
    let [middle, half] = [picture.width(), picture.height()].map(|side| side as f32 / 2.0);
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let place = [(x as f32 - middle) / half, y as f32 / half - 1.0];
        Rgb(change(picture[(x, y)].0.map(|level| f32::from(level) / 255.0), place)
            .map(|it| (255.0 * it + 0.5) as u8))
    })
}

fn levels(picture: &RgbImage, change: impl Fn(f32) -> f32) -> RgbImage {
    colours(picture, |it, _| it.map(&change))
}

fn gains(picture: &RgbImage, gains: Levels) -> RgbImage {
    colours(picture, |it, _| [0, 1, 2].map(|at| it[at] * gains[at]))
}

fn veiled(picture: &RgbImage, veil: Levels, opacity: f32) -> RgbImage {
    colours(picture, |it, _| [0, 1, 2].map(|at| it[at] + opacity * (veil[at] - it[at])))
}

fn saturated([red, green, blue]: Levels, factor: f32) -> Levels {
    let grey = 0.213 * red + 0.715 * green + 0.072 * blue;
    [red, green, blue].map(|level| grey + factor * (level - grey))
}

/// `matrix` applied to amounts of light, and not to levels.
fn in_light(levels: Levels, matrix: [Levels; 3]) -> Levels {
    let light = levels.map(|level| level.powf(2.2));
    matrix.map(|row| (0..3).map(|at| row[at] * light[at]).sum::<f32>().max(0.0).powf(2.2f32.recip()))
}

/// Moves what an eye that `sees` so would lose of red into green and blue, as a phone's colour correction does.
fn corrected(picture: &RgbImage, by: f32, sees: [Levels; 3]) -> RgbImage {
    let lost = |row: usize, col: usize| f32::from(row == col) - sees[row][col];
    let moved = |row: usize, col: usize| if row == 0 { 0.0 } else { 0.7 * lost(0, col) + lost(row, col) };
    let matrix = [0, 1, 2].map(|row| [0, 1, 2].map(|col| f32::from(row == col) + by * moved(row, col)));
    colours(picture, |it, _| in_light(it, matrix))
}

fn slanted(picture: &RgbImage, degrees: f32, [across, down]: [f32; 2]) -> RgbImage {
    let (sin, cos) = degrees.to_radians().sin_cos();
    moved(picture, move |[x, y]| {
        [cos * x + sin * y, cos * y - sin * x].map(|at| at / (1.0 + across * x + down * y))
    })
}

/// The picture on a dark table. `source` gives the place, in half heights from the middle, that a place shows.
fn moved(picture: &RgbImage, source: impl Fn([f32; 2]) -> [f32; 2] + Send + Sync) -> RgbImage {
    let mut table =
        RgbImage::from_pixel(picture.width() * 9 / 8, picture.height() * 4 / 3, Rgb([40, 36, 34]));
    let [x, y] =
        [table.width() - picture.width(), table.height() - picture.height()].map(|it| i64::from(it / 2));
    image::imageops::replace(&mut table, picture, x, y);
    let (middle, half) =
        ([table.width(), table.height()].map(|it| it as f32 / 2.0), picture.height() as f32 / 2.0);
    let mapping = |x: f32, y: f32| {
        let [x, y] = source([(x - middle[0]) / half, (y - middle[1]) / half]);
        (middle[0] + x * half, middle[1] + y * half)
    };
    warp_with(&table, mapping, Interpolation::Bicubic, Border::Replicate)
}
