//! A board that lies askew or in perspective, as in a photo, and straightening it.
//!
//! The sides of the cards lie on two families of lines. Each family is told by the slope and the convergence at
//! which its edges pile up most sharply.

use image::{Rgb, RgbImage};
use imageproc::geometric_transformations::{Border, Interpolation, Projection, warp};

use super::Rect;
use super::resample::resample;
use super::tuning::slant::*;

/// What straightens a picture.
#[derive(Clone, Copy, Debug)]
pub struct Slant(Projection);

/// A place on an edge: along its line and across it, from -1 to 1, and how much of an edge it is.
type Edge = [f32; 3];

impl Slant {
    /// Of the lines in `area`. `None` unless they are plainly not straight.
    pub fn of(picture: &RgbImage, area: Rect) -> Option<Slant> {
        let half = area.w.max(area.h) / 2.0;
        let [width, height] = [area.w, area.h].map(|side| (side / half * REACH) as usize);
        (width.min(height) >= 8).then_some(())?;
        let samples = resample(picture, area, width, height);
        let mut edges: [Vec<Edge>; 2] = Default::default();
        for (x, y) in (1..height - 1).flat_map(|y| (1..width - 1).map(move |x| (x, y))) {
            let at = y * width + x;
            let steps = [width, 1].map(|stride| (samples[at + stride] - samples[at - stride]).energy());
            // Edges that all lay on whole pixels would pile up best at no slope, whatever their own.
            let jitter = (at as f32 * 0.618_034).fract();
            let place =
                [(x, width), (y, height)].map(|(at, side)| (at as f32 + jitter - side as f32 / 2.0) / REACH);
            for axis in (0..2).filter(|&axis| steps[axis] > 4.0 * steps[1 - axis] + FAINT * FAINT) {
                edges[axis].push([
                    place[axis],
                    place[1 - axis],
                    steps[axis] / (steps[axis] + 9.0 * FAINT * FAINT),
                ]);
            }
        }
        let [([a, b], rows), ([d, e], columns)] = edges.map(|edges| sharpest(&edges));
        let ((x, y), skew) = (area.centre(), 1.0 - a * d);
        let straight = Projection::from_matrix([
            1.0,
            -d,
            0.0,
            -a,
            1.0,
            0.0,
            (b - a * e) / skew,
            (e - d * b) / skew,
            1.0,
        ])?;
        let into_area = Projection::translate(-x, -y).and_then(Projection::scale(half.recip(), half.recip()));
        let slant = Slant(into_area.and_then(straight).and_then(into_area.invert()));
        (rows * columns >= SHARPER && slant.moves(area) >= STRAIGHT).then_some(slant)
    }

    /// How far it moves a corner of `area`, as a share of the longer side.
    pub fn moves(self, area: Rect) -> f32 {
        let moved = |(x, y): (f32, f32)| {
            let (u, v) = self.0 * (x, y);
            (u - x).hypot(v - y)
        };
        corners(area).map(moved).into_iter().fold(0.0, f32::max) / area.w.max(area.h)
    }

    pub fn then(self, next: Slant) -> Slant {
        Slant(self.0.and_then(next.0))
    }

    pub fn straightened(self, picture: &RgbImage) -> RgbImage {
        warp(picture, self.0, Interpolation::Bilinear, Border::Constant(Rgb([0; 3])))
    }

    /// The bounds, in the picture as it came, of what is at `rect` in the straightened one.
    pub fn source(self, rect: Rect) -> Rect {
        let corners =
            corners(rect).map(|corner| self.0.invert() * corner).map(|(x, y)| Rect { x, y, w: 0.0, h: 0.0 });
        corners.into_iter().fold(corners[0], Rect::union)
    }
}

fn corners(rect: Rect) -> [(f32, f32); 4] {
    [(rect.x, rect.y), (rect.right(), rect.y), (rect.x, rect.bottom()), (rect.right(), rect.bottom())]
}

/// The slope and the convergence of the lines that most `edges` lie on, and how many times sharper they pile up
/// along those than along level ones.
fn sharpest(edges: &[Edge]) -> ([f32; 2], f32) {
    let sharpness = |[slope, convergence]: [f32; 2], every: usize| {
        let mut piles = [0.0; 4 * REACH as usize];
        for &[along, across, weight] in edges.iter().step_by(every) {
            let line = ((across - slope * along) / (1.0 + convergence * along) + 2.0) * REACH;
            let pile = (line as usize).min(piles.len() - 2);
            piles[pile] += weight * (1.0 - line.fract());
            piles[pile + 1] += weight * line.fract();
        }
        piles.windows(3).map(|near| (near[2] - near[0]).powi(2)).sum::<f32>()
    };
    let around = |centre: [f32; 2], counts: [i8; 2], scale: f32, every: usize| {
        let steps = |part: usize| {
            (-counts[part]..=counts[part])
                .map(move |step| centre[part] + f32::from(step) * scale * TRIED[part].0)
        };
        let tried = steps(0).flat_map(|slope| steps(1).map(move |convergence| [slope, convergence]));
        tried
            .map(|it| (sharpness(it, every), it))
            .fold((0.0, centre), |best, it| if it.0 > best.0 { it } else { best })
    };
    let rough = around([0.0; 2], TRIED.map(|it| it.1), 1.0, edges.len() / ROUGH_EDGES + 1);
    let (most, best) =
        [0.5, 0.25, 0.125].into_iter().fold(rough, |(_, best), scale| around(best, [1, 2], scale, 1));
    (best, most / sharpness([0.0; 2], 1).max(1.0))
}
