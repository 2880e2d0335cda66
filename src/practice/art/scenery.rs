//! The landscape behind the board. It is busy on purpose: the reader must cope with the real one.

use fastrand::Rng;
use tiny_skia::Pixmap;

use crate::draw::{Colour, Pen, Shape, blank};

/// The landscape is this many units tall, and as wide as the picture's shape makes it.
const HEIGHT: f32 = 100.0;
/// A strip wider than this many units shows the top of a larger landscape, to bound the work.
const MAX_WIDTH: f32 = 600.0;

#[derive(Clone, Copy, Debug)]
pub struct Scenery {
    zenith: Colour,
    horizon: Colour,
    land: Colour,
    blossom: Colour,
    /// Firs, or else round trees.
    firs: bool,
    /// Whether it is blotched all over, so that no two cells have the same ground.
    uneven: bool,
    seed: u64,
}

impl Scenery {
    /// A fir wood at dusk.
    pub const DUSK: Scenery = Scenery {
        zenith: Colour::hex(0x1B1F4E),
        horizon: Colour::hex(0xC9647A),
        land: Colour::hex(0x1F6B5C),
        blossom: Colour::hex(0xFFB3C7),
        firs: true,
        uneven: false,
        seed: 3,
    };

    /// An orchard in any colours but those of [`Scenery::DUSK`].
    pub fn from_rng(rng: &mut Rng) -> Scenery {
        let sky = 300.0 + rng.f32() * 240.0;
        let land = 220.0 + rng.f32() * 240.0;
        Scenery {
            zenith: Colour::hsl(sky, 0.5, 0.2),
            horizon: Colour::hsl(sky + 40.0, 0.55, 0.5),
            land: Colour::hsl(land, 0.42, 0.3),
            blossom: Colour::hsl(land + 150.0, 0.9, 0.75),
            firs: false,
            uneven: false,
            seed: rng.u64(..),
        }
    }

    pub fn uneven(self) -> Scenery {
        Scenery { uneven: true, ..self }
    }

    pub fn paint(&self, width: u32, height: u32) -> Pixmap {
        let mut pixmap = blank(width, height);
        let scale = (pixmap.height() as f32 / HEIGHT).max(pixmap.width() as f32 / MAX_WIDTH);
        let width = pixmap.width() as f32 / scale;
        let mut pixels = Pen::on(&mut pixmap);
        let mut painter = Painter { scenery: self, pen: pixels.at((0.0, 0.0), scale), width, layer: 0 };
        painter.sky();
        painter.mountains(52.0, self.horizon.towards(self.zenith, 0.45));
        painter.mountains(61.0, self.horizon.towards(self.zenith, 0.68));
        painter.wooded_hill(70.0, 0.6, self.land.towards(self.zenith, 0.5));
        painter.wooded_hill(80.0, 0.9, self.land.towards(self.zenith, 0.22));
        painter.wooded_hill(91.0, 0.0, self.land);
        painter.meadow();
        if self.uneven {
            painter.blotches();
        }
        pixmap
    }
}

struct Painter<'a> {
    scenery: &'a Scenery,
    pen: Pen<'a>,
    width: f32,
    layer: u64,
}

impl Painter<'_> {
    /// Places about `spacing` apart across the picture, each with random numbers of its own. A wider
    /// picture only adds places, so the landscape holds still while a window is resized.
    fn scatter(&mut self, spacing: f32) -> Vec<(f32, Rng)> {
        self.layer += 1;
        let mut rng = Rng::with_seed(self.scenery.seed.wrapping_add(self.layer << 32));
        let slots = -1..=(self.width / spacing) as i32 + 1;
        slots.map(|slot| ((slot as f32 + rng.f32()) * spacing, rng.fork())).collect()
    }

    fn sky(&mut self) {
        let Scenery { zenith, horizon, .. } = *self.scenery;
        let all = Shape::rounded([-1.0, -1.0, self.width + 2.0, HEIGHT + 2.0], 0.0);
        self.pen.blend(&all, (0.0, zenith), (58.0, horizon));
        for (x, mut rng) in self.scatter(1.6) {
            let (centre, size) = ((x, rng.f32() * 42.0), 0.25 + rng.f32().powi(4) * 0.8);
            self.pen
                .fill(&Shape::star(centre, 4, size, size * 0.4), Colour::WHITE.faded(0.4 + 0.5 * rng.f32()));
        }
        let moon = (self.width * 0.64, 11.0);
        for (radius, opacity) in [(9.0, 0.05), (6.8, 0.08), (4.8, 1.0)] {
            self.pen.fill(&Shape::circle(moon, radius), Colour::hex(0xFFF2CF).faded(opacity));
        }
        for (x, mut rng) in self.scatter(19.0) {
            let (y, length) = (14.0 + rng.f32() * 28.0, 12.0 + rng.f32() * 12.0);
            let upper = Shape::rounded([x + length * 0.2, y - 1.8, length * 0.5, 3.4], 2.0);
            let cloud = Shape::rounded([x, y, length, 2.8], 2.0).and(&upper);
            self.pen.fill(&cloud, horizon.lighter(0.4).faded(0.22));
        }
    }

    fn mountains(&mut self, foot: f32, colour: Colour) {
        for (x, mut rng) in self.scatter(15.0) {
            let top = foot - 4.0 - rng.f32() * 12.0;
            let spread = (HEIGHT - top) * 1.2;
            self.pen.fill(&Shape::polygon([(x - spread, HEIGHT), (x, top), (x + spread, HEIGHT)]), colour);
            let lit =
                [(x, top), (x - 1.5, top + 6.0), (x + 2.5, top + 11.0), (x, HEIGHT), (x + spread, HEIGHT)];
            self.pen.fill(&Shape::polygon(lit), colour.lighter(0.06));
        }
    }

    /// A hill around the height `level`, with trees of size `trees`; 0 for none.
    fn wooded_hill(&mut self, level: f32, trees: f32, colour: Colour) {
        let phase = level + (self.scenery.seed % 64) as f32;
        let ridge = |x: f32| level + 2.6 * (x / 17.0 + phase).sin() + 1.1 * (x / 7.0 - phase).sin();
        let outline = (-1..=self.width as i32 + 2).map(|x| (x as f32, ridge(x as f32)));
        let base = [(self.width + 2.0, HEIGHT + 1.0), (-1.0, HEIGHT + 1.0)];
        self.pen.fill(&Shape::polygon(outline.chain(base)), colour);
        if trees == 0.0 {
            return;
        }
        for (x, mut rng) in self.scatter(8.0 * trees) {
            let leaves = colour.darker(0.1 + 0.25 * rng.f32());
            let mut pen = self.pen.at((x, ridge(x) + 1.0 + 3.0 * rng.f32()), trees * (0.7 + 0.6 * rng.f32()));
            pen.stroke(&Shape::traced("M 0 0 L 0 -5"), leaves.darker(0.4), 1.0);
            let crown = if self.scenery.firs {
                Shape::traced("M 0 -15 L 2.6 -10 L 1.5 -10 L 3.6 -6 L 2.3 -6 L 4.6 -2 L 0 -2").paired()
            } else {
                Shape::traced("O 0 -9.5 3.6 3.6 O -2.4 -6 3 3 O 2.4 -6 3 3")
            };
            pen.fill(&crown, leaves);
        }
    }

    fn blotches(&mut self) {
        let Scenery { zenith, horizon, land, blossom, .. } = *self.scenery;
        for (x, mut rng) in self.scatter(0.6) {
            let blotch = Shape::oval((x, HEIGHT * rng.f32()), 2.0 + 7.0 * rng.f32(), 1.5 + 4.0 * rng.f32());
            let colour = [zenith, horizon, land, land.lighter(0.3), blossom][rng.usize(..5)];
            self.pen.fill(&blotch, colour.darker(0.4 * rng.f32()).faded(0.7));
        }
    }

    fn meadow(&mut self) {
        let Scenery { land, blossom, .. } = *self.scenery;
        for (x, mut rng) in self.scatter(2.2) {
            let mut pen = self.pen.at((x, 94.0 + 6.5 * rng.f32()), 0.6 + 0.6 * rng.f32());
            pen.stroke(&Shape::traced("M -1 -1.6 L 0 0 L 0 -2.4 M 0 0 L 1 -1.6"), land.lighter(0.14), 0.35);
            if rng.u8(..3) == 0 {
                pen.stroke(&Shape::star((0.0, -2.8), 5, 0.8, 0.3), blossom, 0.5);
                pen.fill(&Shape::circle((0.0, -2.8), 0.35), Colour::GOLD);
            }
        }
        for (x, mut rng) in self.scatter(7.0) {
            let firefly = (x, 58.0 + 34.0 * rng.f32());
            self.pen.fill(&Shape::circle(firefly, 1.0), Colour::GOLD.faded(0.16));
            self.pen.fill(&Shape::circle(firefly, 0.32), Colour::GOLD.lighter(0.4));
        }
    }
}
