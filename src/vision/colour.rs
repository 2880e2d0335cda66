//! A colour to do arithmetic on.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Sub};

/// Red, green and blue from 0 to 255. A fourth lane, always 0, lets one vector instruction do all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(16))]
pub struct Colour([f32; 4]);

impl Colour {
    pub const BLACK: Colour = Colour::grey(0.0);

    #[inline(always)]
    pub const fn new(red: f32, green: f32, blue: f32) -> Colour {
        Colour([red, green, blue, 0.0])
    }

    #[inline(always)]
    pub const fn grey(level: f32) -> Colour {
        Colour::new(level, level, level)
    }

    #[inline(always)]
    pub fn channels(self) -> [f32; 3] {
        [self.0[0], self.0[1], self.0[2]]
    }

    /// Combines the two channel by channel. `combine(0, 0)` must be 0.
    #[inline(always)]
    pub fn zip(self, other: Colour, combine: impl Fn(f32, f32) -> f32) -> Colour {
        let (a, b) = (self.0, other.0);
        Colour([combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2]), combine(a[3], b[3])])
    }

    #[inline(always)]
    pub fn total(self) -> f32 {
        self.0[0] + self.0[1] + self.0[2]
    }

    #[inline(always)]
    pub fn dot(self, other: Colour) -> f32 {
        (self * other).total()
    }

    /// The squared length.
    #[inline(always)]
    pub fn energy(self) -> f32 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn towards(self, other: Colour, share: f32) -> Colour {
        self + (other - self) * share
    }

    /// The nearest colour that a screen can show.
    #[inline(always)]
    pub fn clipped(self) -> Colour {
        self.zip(self, |level, _| level.clamp(0.0, 255.0))
    }

    /// Whether the two are at most this many levels apart.
    #[inline(always)]
    pub fn is_near(self, other: Colour, within: f32) -> bool {
        (self - other).energy() <= within * within
    }

    /// The colour that most of `colours` are `within` so many levels of, and the share that are.
    pub fn commonest(colours: &[Colour], within: f32) -> (Colour, f32) {
        let near =
            |centre: Colour| colours.iter().copied().filter(move |colour| colour.is_near(centre, within));
        let tried = colours.iter().step_by(colours.len() / 48 + 1).copied();
        let centre = tried.max_by_key(|&centre| near(centre).count()).unwrap_or_default();
        let count = near(centre).count().max(1) as f32;
        (near(centre).sum::<Colour>() / count, count / colours.len().max(1) as f32)
    }

    /// The brightest channel.
    pub fn value(self) -> f32 {
        self.0[0].max(self.0[1]).max(self.0[2])
    }

    /// How far from grey: the brightest channel less the darkest.
    pub fn chroma(self) -> f32 {
        self.value() - self.0[0].min(self.0[1]).min(self.0[2])
    }

    /// What is left when the grey is taken out.
    #[inline(always)]
    pub fn tint(self) -> Colour {
        self - Colour::grey(self.total() / 3.0)
    }

    /// In degrees: red 0, green 120, blue 240.
    pub fn hue(self) -> f32 {
        let [red, green, blue] = self.channels();
        (3f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0)
    }
}

impl From<[f32; 3]> for Colour {
    #[inline(always)]
    fn from([red, green, blue]: [f32; 3]) -> Colour {
        Colour::new(red, green, blue)
    }
}

impl Add for Colour {
    type Output = Colour;
    #[inline(always)]
    fn add(self, other: Colour) -> Colour {
        self.zip(other, |a, b| a + b)
    }
}

impl AddAssign for Colour {
    #[inline(always)]
    fn add_assign(&mut self, other: Colour) {
        *self = *self + other;
    }
}

impl Sub for Colour {
    type Output = Colour;
    #[inline(always)]
    fn sub(self, other: Colour) -> Colour {
        self.zip(other, |a, b| a - b)
    }
}

impl Mul for Colour {
    type Output = Colour;
    #[inline(always)]
    fn mul(self, other: Colour) -> Colour {
        self.zip(other, |a, b| a * b)
    }
}

impl Mul<f32> for Colour {
    type Output = Colour;
    #[inline(always)]
    fn mul(self, factor: f32) -> Colour {
        self * Colour([factor; 4])
    }
}

impl Div<f32> for Colour {
    type Output = Colour;
    #[inline(always)]
    fn div(self, divisor: f32) -> Colour {
        self.mul(divisor.recip())
    }
}

impl Sum for Colour {
    #[inline(always)]
    fn sum<I: Iterator<Item = Colour>>(colours: I) -> Colour {
        colours.fold(Colour::BLACK, Add::add)
    }
}

/// The value that `share` of `values` lie below.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share) as usize, f32::total_cmp).1
}
