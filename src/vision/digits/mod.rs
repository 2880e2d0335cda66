//! Reading numbers: the steps counter and the `+N` badges.

use std::path::Path;

use image::RgbImage;

use super::Rect;
use crate::files::{FileError, PictureError};

#[derive(Clone, Debug, Default)]
pub struct Digits {}

impl Digits {
    pub fn load(_templates: &Path) -> Result<Digits, PictureError> {
        Ok(Digits {})
    }

    pub fn save(&self, _templates: &Path) -> Result<(), FileError> {
        Ok(())
    }

    pub fn read_counter(&self, _image: &RgbImage, _area: Rect) -> Option<u32> {
        None
    }

    pub fn read_badge(&self, _image: &RgbImage, _cell: Rect) -> Option<u32> {
        None
    }

    pub fn learn(&mut self, _image: &RgbImage, _area: Rect, _value: u32) -> bool {
        false
    }
}
