//! Colours, and mixing them.

/// An sRGB colour with straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour([u8; 4]);

impl Colour {
    pub const WHITE: Colour = Colour::hex(0xFFFFFF);
    /// The near black of outlines.
    pub const INK: Colour = Colour::hex(0x221A2E);
    pub const GOLD: Colour = Colour::hex(0xFFD255);

    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Colour {
        let [_, r, g, b] = rgb.to_be_bytes();
        Colour([r, g, b, u8::MAX])
    }

    /// From a hue in degrees, and a saturation and a lightness from 0 to 1.
    pub fn hsl(hue: f32, saturation: f32, lightness: f32) -> Colour {
        let reach = saturation * lightness.min(1.0 - lightness);
        let channel = |offset: f32| {
            let sector = (offset + hue / 30.0).rem_euclid(12.0);
            byte(lightness - reach * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0))
        };
        Colour([channel(0.0), channel(8.0), channel(4.0), u8::MAX])
    }

    /// The colour `share` of the way to `other`.
    pub fn towards(self, other: Colour, share: f32) -> Colour {
        let mix = |from: u8, to: u8| (f32::from(from) * (1.0 - share) + f32::from(to) * share).round() as u8;
        Colour(std::array::from_fn(|channel| mix(self.0[channel], other.0[channel])))
    }

    pub fn darker(self, share: f32) -> Colour {
        self.towards(Colour::INK, share)
    }

    pub fn lighter(self, share: f32) -> Colour {
        self.towards(Colour::WHITE, share)
    }

    /// The same colour with an opacity from 0 to 1.
    pub fn faded(self, opacity: f32) -> Colour {
        let [r, g, b, _] = self.0;
        Colour([r, g, b, byte(opacity)])
    }
}

fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

impl From<Colour> for tiny_skia::Color {
    fn from(Colour([r, g, b, a]): Colour) -> tiny_skia::Color {
        tiny_skia::Color::from_rgba8(r, g, b, a)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hues_go_round_the_usual_wheel() {
        for (hue, rgb) in [(0.0, 0xFF0000), (60.0, 0xFFFF00), (480.0, 0x00FF00), (-120.0, 0x0000FF)] {
            assert_eq!(Colour::hsl(hue, 1.0, 0.5), Colour::hex(rgb));
        }
    }
}
