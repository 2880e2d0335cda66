//! What is done to a picture to have its board straight and upright.

use std::sync::Arc;

use image::RgbImage;

use super::slant::Slant;
use super::{Orientation, Rect};

/// The picture is straightened first, and then turned. The default does neither.
#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    pub(super) slant: Option<Slant>,
    pub orientation: Orientation,
}

impl Framing {
    pub fn is_as_it_came(self) -> bool {
        !self.straightens() && self.orientation == Orientation::UPRIGHT
    }

    pub fn straightens(self) -> bool {
        self.slant.is_some()
    }

    pub fn turned(self, turn: Orientation) -> Framing {
        Framing { orientation: self.orientation.then(turn), ..self }
    }

    pub fn picture(self, picture: RgbImage) -> RgbImage {
        self.orientation.picture(self.slant.map(|slant| slant.straightened(&picture)).unwrap_or(picture))
    }

    /// As [`Framing::picture`], with no copy made of one that stays as it is.
    pub fn shared(self, picture: &Arc<RgbImage>) -> Arc<RgbImage> {
        if self.is_as_it_came() { picture.clone() } else { Arc::new(self.picture(RgbImage::clone(picture))) }
    }

    /// Where `rect` lies in the picture as it came. `whole` is the bounds of the framed one.
    pub fn source(self, rect: Rect, whole: Rect) -> Rect {
        let rect = self.orientation.inverse().rect(rect, whole);
        self.slant.map_or(rect, |slant| slant.source(rect))
    }
}
