//! The finder on changed copies of the screenshots, which stand in for screens never seen.

use fastrand::Rng;
use image::imageops::{flip_horizontal, flip_vertical, replace, rotate90};
use image::{Rgb, RgbImage};
use rayon::prelude::*;

use super::finding::{FOUND, find, find_or_refuse, is_right};
use super::{Report, Screen, Wear, crop, decoys};
use crate::bench::Progress;
use crate::bench::{Figure, Table};
use crate::game::{Board, Cell, Size, Square};
use crate::lang::{Text, text};
use crate::vision::{FindError, Rect, bounds, cut};

#[derive(Clone, Copy, Debug)]
enum Change {
    None,
    Mirrored,
    Transposed,
    Stretched,
    Cropped,
    /// To some of its rows and columns, which makes a smaller board.
    CutDown,
    Padded,
    Cluttered,
    UnderPortraits,
    InAFrame,
    BesideAnotherGrid,
}

impl Change {
    const ALL: [Change; 11] = [
        Change::None,
        Change::Mirrored,
        Change::Transposed,
        Change::Stretched,
        Change::Cropped,
        Change::CutDown,
        Change::Padded,
        Change::Cluttered,
        Change::UnderPortraits,
        Change::InAFrame,
        Change::BesideAnotherGrid,
    ];

    fn name(self) -> Text {
        match self {
            Change::None => text!("worn only", "仅劣化"),
            Change::Mirrored => text!("mirrored", "镜像"),
            Change::Transposed => text!("rows for columns", "行列互换"),
            Change::Stretched => text!("stretched by up to 12%", "拉伸至多 12%"),
            Change::Cropped => text!("cropped, up to the board's sides", "裁剪，最多到沙盘边缘"),
            Change::CutDown => text!("cut down to a smaller board", "裁成更小的沙盘"),
            Change::Padded => text!("padded", "加边"),
            Change::Cluttered => text!("pasted into clutter", "贴入杂乱背景"),
            Change::UnderPortraits => text!("under a row of portraits", "上方有一排头像"),
            Change::InAFrame => text!("in a carved frame", "带雕花边框"),
            Change::BesideAnotherGrid => text!("beside another grid", "旁边有另一个网格"),
        }
    }

    fn apply(self, screen: &Screen, clutter: &[RgbImage], rng: &mut Rng) -> Screen {
        let (Rect { x, y, w, h }, whole) = (screen.rect, bounds(&screen.picture));
        // Only the labels' size is looked at from here on.
        let blank = |size| Board::from_fn(size, |_| Cell::Unknown);
        let mut size = screen.labels.size();
        let (picture, rect) = match self {
            Change::None => (screen.picture.clone(), [x, y, w, h]),
            Change::Mirrored if rng.bool() => (flip_vertical(&screen.picture), [x, whole.h - y - h, w, h]),
            Change::Mirrored => (flip_horizontal(&screen.picture), [whole.w - x - w, y, w, h]),
            Change::Transposed => {
                size = Size::new(size.cols(), size.rows()).unwrap_or(size);
                (flip_horizontal(&rotate90(&screen.picture)), [y, x, h, w])
            }
            Change::Stretched => {
                let width = (whole.w * (0.88 + 0.24 * rng.f32())).round();
                let by = width / whole.w;
                (cut(&screen.picture, whole, width as u32, whole.h as u32), [x * by, y, w * by, h])
            }
            Change::Cropped => {
                let mut margin = |room: f32| (room * (2.0 * rng.f32() - 1.0)).max(0.0).round();
                let [left, top, right, bottom] = [x, y, whole.w - x - w, whole.h - y - h].map(&mut margin);
                let kept = [x - left, y - top, left + w + right, top + h + bottom];
                (crop(&screen.picture, kept.into()), [left, top, w, h])
            }
            Change::CutDown => {
                let part = Size::new(rng.usize(3..=size.rows()), rng.usize(3..=size.cols())).unwrap_or(size);
                let corner = Square::new((size.rows() - part.rows()) / 2, (size.cols() - part.cols()) / 2);
                let first = screen.lattice().cell(corner);
                let kept = Rect { w: first.w * part.cols() as f32, h: first.h * part.rows() as f32, ..first };
                size = part;
                (crop(&screen.picture, kept), [0.0, 0.0, kept.w, kept.h])
            }
            Change::UnderPortraits => {
                let (picture, rect) = decoys::under_portraits(screen, clutter, rng);
                (picture, rect.into())
            }
            Change::InAFrame => {
                let (picture, rect) = decoys::in_a_frame(screen, rng);
                (picture, rect.into())
            }
            Change::BesideAnotherGrid => (decoys::with_second_grid(screen, rng), [x, y, w, h]),
            Change::Padded | Change::Cluttered => {
                let [wider, taller] = [(); 2].map(|()| rng.u32(..=1000));
                let colour = Rgb([(); 3].map(|()| rng.u8(..)));
                let mut desk = RgbImage::from_pixel(whole.w as u32 + wider, whole.h as u32 + taller, colour);
                for _ in 0..if matches!(self, Change::Cluttered) { 25 } else { 0 } {
                    let [left, top] = [desk.width(), desk.height()].map(|side| rng.i64(-200..side.into()));
                    rng.choice(clutter).into_iter().for_each(|piece| replace(&mut desk, piece, left, top));
                }
                let (left, top) = (rng.u32(..=wider), rng.u32(..=taller));
                replace(&mut desk, &screen.picture, left.into(), top.into());
                (desk, [x + left as f32, y + top as f32, w, h])
            }
        };
        Screen { path: screen.path.clone(), picture, rect: rect.into(), labels: blank(size), steps: None }
    }
}

/// Makes each change `each` times to every screenshot, wears the result, and looks for its board.
pub fn altered(screens: &[Screen], each: usize, seed: u64, progress: Progress, report: &mut Report) {
    let columns = [
        ("change", text!("change", "改动")),
        ("pictures", text!("pictures", "图片")),
        ("right", text!("right", "正确")),
    ];
    let title = text!(
        "Finding in changed copies, at 40–150% scale, in other light, as JPEG 60–95",
        "在改动过的副本中寻找沙盘（缩放 40–150%、不同光线、JPEG 60–95）"
    );
    let mut table = Table::new("find-altered", title, columns);
    let mut row = |name: Text, pictures: usize, right: usize| {
        table.push([Figure::Label(name), Figure::Count(pictures as u64), Figure::Count(right as u64)])
    };
    let clutter: Vec<RgbImage> = screens.iter().flat_map(around_the_board).collect();
    let (mut rng, mut all_right) = (Rng::with_seed(seed), 0);
    for (done, change) in Change::ALL.into_iter().enumerate() {
        let trials: Vec<_> =
            screens.iter().cycle().take(each * screens.len()).map(|screen| (screen, rng.fork())).collect();
        let is_found = |(screen, mut rng): (&Screen, Rng)| {
            let wear = Wear::random(&mut rng, 0.4, 1.5);
            let screen = wear.on(change.apply(screen, &clutter, &mut rng));
            let found = find(&screen.picture);
            if !is_right(&screen, found) {
                tracing::debug!(?change, ?wear, expected = ?screen.lattice(), ?found, "{}", screen.name());
            }
            usize::from(is_right(&screen, found))
        };
        let right = trials.into_par_iter().map(is_found).sum();
        row(change.name(), each * screens.len(), right);
        all_right += right;
        progress(done + 1, Change::ALL.len());
    }
    let mut refused = |spoil: fn(&Screen, &mut Rng) -> RgbImage, is_its_reason: fn(&FindError) -> bool| {
        let trials: Vec<_> =
            screens.iter().cycle().take(each * screens.len()).map(|it| (it, rng.fork())).collect();
        let is_refused = |(screen, mut rng): (&Screen, Rng)| {
            let picture = spoil(screen, &mut rng);
            let (picture, _) = Wear::random(&mut rng, 0.5, 1.2).apply(&picture, bounds(&picture));
            let found = find_or_refuse(&picture);
            let is_refused = found.as_ref().is_err_and(is_its_reason);
            if !is_refused {
                tracing::debug!(?found, size = ?picture.dimensions(), "{} was not refused", screen.name());
            }
            usize::from(is_refused)
        };
        trials.into_par_iter().map(is_refused).sum::<usize>()
    };
    let cut_off = refused(decoys::cut_through, |error| matches!(error, FindError::CutOff(_)));
    let too_large = refused(decoys::enlarged, |error| matches!(error, FindError::TooLarge(_)));
    row(text!("cut through a row, and refused", "截断一行，应被拒绝"), each * screens.len(), cut_off);
    row(text!("too large, and refused", "沙盘过大，应被拒绝"), each * screens.len(), too_large);
    let invented = clutter.par_iter().filter(|picture| find(picture).is_some()).count();
    row(text!("the board cut away", "裁掉沙盘"), clutter.len(), clutter.len() - invented);
    report.add(table);
    let all = Change::ALL.len() * each * screens.len();
    report.at_least(FOUND, text!("boards found in changed copies", "在副本中找到的沙盘"), all_right, all);
    let name = text!("cut or oversized boards refused", "被拒绝的残缺或过大沙盘");
    report.at_least(FOUND, name, cut_off + too_large, 2 * each * screens.len());
    report.at_most(0.0, text!("boards found where there is none", "无中生有的沙盘"), invented, clutter.len());
}

/// A worn copy of each screenshot under each change, and pictures in which no board may be found.
pub fn copies(screens: &[Screen], rng: &mut Rng) -> (Vec<Screen>, Vec<RgbImage>) {
    let mut boardless: Vec<RgbImage> = screens.iter().flat_map(around_the_board).collect();
    let pairs = Change::ALL.into_iter().flat_map(|change| screens.iter().map(move |screen| (change, screen)));
    let trials: Vec<_> = pairs.map(|pair| (pair, rng.fork())).collect();
    let copy = |((change, screen), mut rng): ((Change, &Screen), Rng)| {
        Wear::random(&mut rng, 0.4, 0.9).on(change.apply(screen, &boardless, &mut rng))
    };
    let copies = trials.into_par_iter().map(copy).collect();
    boardless.extend(screens.iter().flat_map(|it| [decoys::cut_through(it, rng), decoys::enlarged(it, rng)]));
    (copies, boardless)
}

/// What lies left of, above, right of and below the board.
fn around_the_board(screen: &Screen) -> impl Iterator<Item = RgbImage> {
    let (Rect { x, y, w, h }, whole) = (screen.rect, bounds(&screen.picture));
    let sides = [
        [0.0, 0.0, x, whole.h],
        [0.0, 0.0, whole.w, y],
        [x + w, 0.0, whole.w - x - w, whole.h],
        [0.0, y + h, whole.w, whole.h - y - h],
    ];
    let roomy = sides.into_iter().map(Rect::from).filter(|side| side.w.min(side.h) >= 48.0);
    roomy.map(|side| crop(&screen.picture, side))
}
