//! How the whole screen's colours differ from the templates': brightness, or a night light.
//!
//! The light is one for the board. Were each cell allowed its own, a green card would pass for a
//! white one in green light.

use std::ops::RangeInclusive;

use super::grid::{GRID, Grid};
use crate::vision::colour::Colour;

/// A level above this may have been clipped, and says nothing of the light.
const CLIPPED: f32 = 250.0;
/// What a screen's brightness may do to the least changed channel. Darker is a dialog's shade.
const BRIGHTNESS: RangeInclusive<f32> = 0.66..=1.5;
/// The most that a night light, or its absence, does to blue against red.
const WARMTH: RangeInclusive<f32> = 0.45..=2.2;
/// How far green may lie outside red and blue. No screen setting makes things greener or more purple.
const GREEN_CAST: f32 = 0.07;
/// Less contrast than this is a veil over the board.
const LEAST_CONTRAST: f32 = 0.7;
/// The level at which lights are compared.
const MID_TONE: f32 = 160.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    gain: Colour,
    offset: Colour,
}

impl Light {
    pub const UNCHANGED: Light = Light { gain: Colour::grey(1.0), offset: Colour::BLACK };

    #[inline(always)]
    pub fn on(self, colour: Colour) -> Colour {
        (colour * self.gain + self.offset).clipped()
    }

    /// The light that explains most of the cells, if a screen could give it.
    pub fn common_to(cells: &[Pairs]) -> Option<Light> {
        let typical = |light: Light| median(cells.iter().map(|cell| cell.misfit(light)));
        let proposals = cells.iter().map(Pairs::light).filter(|light| light.is_plausible());
        let (misfit, seed) =
            proposals.map(|light| (typical(light), light)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        // One cell knows only its own few colours, so those that agree with it are fitted together.
        let agreeing = cells.iter().filter(|cell| cell.misfit(seed) <= 3.0 * misfit);
        let pooled = agreeing.fold(Pairs::default(), Pairs::with).light();
        pooled.is_plausible().then_some(pooled)
    }

    /// Whether the two differ too little to change how any cell reads.
    pub fn is_near(self, other: Light) -> bool {
        const LEVELS: f32 = 8.0;
        [60.0, 220.0].map(Colour::grey).into_iter().all(|grey| self.on(grey).is_near(other.on(grey), LEVELS))
    }

    fn is_plausible(self) -> bool {
        let [red, green, blue] = (self.gain + self.offset / MID_TONE).channels();
        let brightness = if blue < red { red } else { red.max(blue.min(1.0)) };
        BRIGHTNESS.contains(&brightness)
            && WARMTH.contains(&(blue / red))
            && (red.min(blue) - GREEN_CAST..=red.max(blue) + GREEN_CAST).contains(&green)
            && self.gain.total() >= LEAST_CONTRAST * (red + green + blue)
    }
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}

/// Sums, by channel, over pairs of a taught colour and the colour seen in its place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pairs {
    count: Colour,
    taught: Colour,
    seen: Colour,
    taught_squared: Colour,
    seen_squared: Colour,
    product: Colour,
}

impl Pairs {
    pub fn of(taught: &Grid<Colour>, seen: &Grid<Colour>, weights: &Grid<f32>) -> Pairs {
        let mut sums = Pairs::default();
        // Neighbours are much alike, so every third point tells as much as all.
        for index in (0..GRID * GRID).step_by(3) {
            let (taught, seen) = (taught.as_flattened()[index], seen.as_flattened()[index]);
            let weight = Colour::grey(weights.as_flattened()[index]);
            let count = taught
                .zip(seen, f32::max)
                .zip(weight, |level, weight| if level < CLIPPED { weight } else { 0.0 });
            let (taught, seen) = (taught * count, seen * count);
            let (taught_squared, seen_squared, product) = (taught * taught, seen * seen, taught * seen);
            sums = sums.with(&Pairs { count, taught, seen, taught_squared, seen_squared, product });
        }
        sums
    }

    #[inline(always)]
    fn with(self, other: &Pairs) -> Pairs {
        Pairs {
            count: self.count + other.count,
            taught: self.taught + other.taught,
            seen: self.seen + other.seen,
            taught_squared: self.taught_squared + other.taught_squared,
            seen_squared: self.seen_squared + other.seen_squared,
            product: self.product + other.product,
        }
    }

    /// The sum of products `both`, taken about the means of its factors.
    fn about_means(&self, both: Colour, first: Colour, second: Colour) -> Colour {
        both - (first * second).zip(self.count, |sums, count| sums / count.max(1.0))
    }

    /// How alike the two are in shape, whatever the light: their correlation, up to 1.
    pub fn correlation(&self) -> f32 {
        let taught = self.about_means(self.taught_squared, self.taught, self.taught).total();
        let seen = self.about_means(self.seen_squared, self.seen, self.seen).total();
        self.about_means(self.product, self.taught, self.seen).total() / (taught * seen).max(1.0).sqrt()
    }

    /// The least-squares line of each channel.
    fn light(&self) -> Light {
        let spread = self.about_means(self.taught_squared, self.taught, self.taught);
        let gain = self.about_means(self.product, self.taught, self.seen).zip(spread, |a, b| a / b.max(1.0));
        Light {
            gain,
            offset: (self.seen - gain * self.taught).zip(self.count, |sum, count| sum / count.max(1.0)),
        }
    }

    /// The mean squared error that `light` leaves.
    fn misfit(&self, Light { gain, offset }: Light) -> f32 {
        let squares = self.seen_squared + gain * gain * self.taught_squared + offset * offset * self.count;
        let cross = gain * offset * self.taught - gain * self.product - offset * self.seen;
        (squares + cross * 2.0).total().max(0.0) / self.count.total().max(1.0)
    }
}
