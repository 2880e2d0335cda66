//! What a screen does to the game's colours: a tint, dimming, a gamma, a vivid or colour-blind mode, a fade.
//!
//! There is one filter for the whole board. Were each cell allowed its own, a green card would pass for a
//! white one in green light.

use std::array;

use super::Rect;
use super::colour::Colour;
use super::linear::solve;
use super::tuning::filter::*;

/// The amounts that describe a filter, in the order of [`USUAL_AMOUNTS`].
const AMOUNTS: usize = USUAL_AMOUNTS.len();

/// The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filter {
    /// In multiples of what is usual, so that the sum of their squares says how odd the filter is.
    amounts: [f32; AMOUNTS],
    /// The area that the fade goes across.
    area: Option<Rect>,
    /// For each tier, whether its cards cannot be told by their colour under this filter.
    pub doubted: [bool; 5],
}

/// A colour of the game, and how the screen shows it.
#[derive(Clone, Copy, Debug)]
pub struct Swatch {
    pub own: Colour,
    pub seen: Colour,
    pub at: (f32, f32),
    /// By how many levels the two may differ with no filter to blame.
    pub noise: f32,
}

impl Filter {
    pub fn across(self, area: Rect) -> Filter {
        Filter { area: self.area.or(Some(area)), ..self }
    }

    pub fn changes_nothing(&self) -> bool {
        self.amounts == [0.0; AMOUNTS]
    }

    pub fn doubts_tiers(&self) -> bool {
        self.doubted.contains(&true)
    }

    /// 0 for no filter, and about 1 for each usual thing that it does.
    pub fn oddness(&self) -> f32 {
        self.amounts.iter().map(|amount| amount * amount).sum()
    }

    /// How far each of `swatches` is from what this filter would show, squared, in multiples of its noise.
    pub fn misses<'a>(&'a self, swatches: &'a [Swatch]) -> impl Iterator<Item = f32> + 'a {
        self.errors(swatches).map(Colour::energy)
    }

    /// What a fit minimises. It grows ever more slowly with a miss, since some swatches lie under covers.
    pub fn cost(&self, swatches: &[Swatch]) -> f32 {
        self.oddness() + self.misses(swatches).map(f32::ln_1p).sum::<f32>()
    }

    /// The filter near this one that costs least, after so many steps of Gauss–Newton.
    pub fn fitted(mut self, swatches: &[Swatch], steps: usize) -> Filter {
        const NUDGE: f32 = 0.02;
        const SETTLED: f32 = 0.08;
        for _ in 0..steps {
            let errors: Vec<Colour> = self.errors(swatches).collect();
            let slopes: [Vec<Colour>; AMOUNTS] = array::from_fn(|index| {
                let mut nudged = self;
                nudged.amounts[index] += NUDGE;
                let slope = |(after, &before): (Colour, &Colour)| {
                    (before - after) / (NUDGE * (1.0 + before.energy()).sqrt())
                };
                nudged.errors(swatches).zip(&errors).map(slope).collect()
            });
            let weighed: Vec<Colour> = errors.iter().map(|&it| it / (1.0 + it.energy()).sqrt()).collect();
            let dot =
                |a: &[Colour], b: &[Colour]| a.iter().zip(b).map(|(&a, &b)| a * b).sum::<Colour>().total();
            let mut matrix = [[0.0; AMOUNTS]; AMOUNTS];
            for (row, col) in (0..AMOUNTS).flat_map(|row| (0..=row).map(move |col| (row, col))) {
                let term = dot(&slopes[row], &slopes[col]) + f32::from(row == col);
                (matrix[row][col], matrix[col][row]) = (term, term);
            }
            let step: [f32; AMOUNTS] =
                solve(matrix, array::from_fn(|row| dot(&slopes[row], &weighed) - self.amounts[row]));
            let length = step.iter().fold(0.0, |most: f32, it| most.max(it.abs()));
            self.amounts.iter_mut().zip(step).for_each(|(amount, step)| *amount += step / length.max(1.0));
            if length < SETTLED {
                break;
            }
        }
        self
    }

    /// Gives the game's own colours to `samples` of `rect`, in rows of so many, and says what was taken out of them.
    pub fn undo(&self, samples: &mut [Colour], rect: Rect, across: usize) -> Option<Light> {
        let light = (!self.changes_nothing()).then(|| self.at(rect.centre()))?;
        let (middle, rows) = (self.fade(rect.centre()), samples.len() / across);
        for (index, colour) in samples.iter_mut().enumerate() {
            let [x, y] = [(index % across, across), (index / across, rows)]
                .map(|(at, all)| (at as f32 + 0.5) / all as f32);
            let fade = self.fade((rect.x + x * rect.w, rect.y + y * rect.h)) / middle;
            *colour = light.unmixed(light.uncurved(*colour, fade));
        }
        Some(light)
    }

    /// What it does at one place.
    pub fn at(&self, place: (f32, f32)) -> Light {
        let mut light = self.unfaded();
        light.gain = light.gain * self.fade(place);
        // Plain inversion would blow up the noise in whatever colour the filter has all but wiped out.
        let rows = light.mix.map(Colour::channels);
        let normal = array::from_fn(|a| {
            array::from_fn(|b| {
                light.mix[a].dot(light.mix[b]) + FAINTEST.powi(2) * (f32::from(a == b) - 1.0 / 3.0)
            })
        });
        light.unmix = array::from_fn(|channel| solve(normal, rows.map(|row| row[channel])).into());
        light
    }

    fn errors<'a>(&'a self, swatches: &'a [Swatch]) -> impl Iterator<Item = Colour> + 'a {
        let light = self.unfaded();
        swatches.iter().map(move |swatch| {
            let shown = light.faded_on(swatch.own, self.fade(swatch.at));
            // A level at the top of the scale may stand for any above it.
            swatch.seen.zip(shown, |seen, shown| seen - if seen > CLIPPED { shown.min(255.0) } else { shown })
                / swatch.noise
        })
    }

    fn amount(&self, index: usize) -> f32 {
        self.amounts[index] * USUAL_AMOUNTS[index]
    }

    fn unfaded(&self) -> Light {
        let [bright, warm, green, gamma, lift, red_lift, blue_lift, vivid, a, b, c, d, e, f] =
            array::from_fn(|index| self.amount(index));
        // What each channel adds to the three. Each of those sums to 1, so that grey stays grey.
        let mix = [[1.0 - a - b, c, e], [a, 1.0 - c - d, f], [b, d, 1.0 - e - f]].map(Colour::from);
        Light {
            mix,
            unmix: mix,
            saturation: 1.0 + vivid,
            gamma: gamma.exp(),
            gain: [0.0, green - GREEN_IN_WARMTH * warm, -warm].map(|log| (bright + log).exp()).into(),
            lift: Colour::new(lift + red_lift, lift, lift + blue_lift),
        }
    }

    fn fade(&self, (x, y): (f32, f32)) -> f32 {
        let Some(area) = self.area else { return 1.0 };
        let [x, y] = [(x - area.x) / area.w, (y - area.y) / area.h].map(|it| 2.0 * it.clamp(0.0, 1.0) - 1.0);
        let terms = [x, y, x * x, y * y].into_iter().zip(AMOUNTS - 4..);
        (1.0 + terms.map(|(term, index)| term * self.amount(index)).sum::<f32>()).max(0.1)
    }
}

/// A filter at one place on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    mix: [Colour; 3],
    unmix: [Colour; 3],
    saturation: f32,
    gamma: f32,
    gain: Colour,
    lift: Colour,
}

impl Light {
    /// Gives each of `colours` what would be left of it, had it been shown and the filter then undone.
    pub fn wear(&self, colours: &mut [Colour]) {
        let [floor, ceiling] = [0.0, 255.0].map(|level| self.uncurved(Colour::grey(level), 1.0));
        for colour in colours {
            *colour = self.unmixed(self.mixed(*colour).zip(floor, f32::max).zip(ceiling, f32::min));
        }
    }

    fn mixed(&self, own: Colour) -> Colour {
        saturated(in_light(self.mix, own), self.saturation)
    }

    fn unmixed(&self, shown: Colour) -> Colour {
        in_light(self.unmix, saturated(shown, self.saturation / (self.saturation.powi(2) + FAINTEST.powi(2))))
    }

    fn faded_on(&self, own: Colour, fade: f32) -> Colour {
        curved(self.mixed(own), self.gamma) * self.gain * fade + self.lift
    }

    fn uncurved(&self, seen: Colour, fade: f32) -> Colour {
        curved(
            (seen - self.lift).zip(self.gain, |level, gain| level.max(0.0) / (gain * fade).max(0.01)),
            self.gamma.recip(),
        )
    }
}

/// Channels mix as amounts of light, which go with the square of a level.
#[inline(always)]
fn in_light(mix: [Colour; 3], colour: Colour) -> Colour {
    let [red, green, blue] = (colour * colour).channels();
    let light = mix[0] * red + mix[1] * green + mix[2] * blue;
    light.zip(light, |amount, _| amount.max(0.0).sqrt())
}

#[inline(always)]
fn saturated(colour: Colour, factor: f32) -> Colour {
    Colour::grey(colour.dot(LUMA.into())).towards(colour, factor).clipped()
}

fn curved(colour: Colour, gamma: f32) -> Colour {
    if gamma == 1.0 {
        colour
    } else {
        colour.channels().map(|level| 255.0 * (level / 255.0).powf(gamma)).into()
    }
}
