//! The templates of our own art, inside the executable.

use std::sync::LazyLock;

use super::template::Template;

/// Each template's name and bytes: every tier of the given families, and the stone.
macro_rules! pictures {
    (@one $($part:literal)+) => {
        (concat!($($part),+), include_bytes!(concat!("../../../templates/", $($part),+, ".png")))
    };
    ($($family:literal)+) => {
        &[
            $(
                pictures!(@one $family 1),
                pictures!(@one $family 2),
                pictures!(@one $family 3),
                pictures!(@one $family 4),
                pictures!(@one $family 5),
            )+
            pictures!(@one "XX"),
        ]
    };
}

const PICTURES: &[(&str, &[u8])] = pictures!("A" "B" "C" "D" "E" "F" "G" "H");

pub fn entries() -> &'static [Template] {
    static ENTRIES: LazyLock<Vec<Template>> = LazyLock::new(|| {
        let entry = |&(name, bytes): &(&str, &[u8])| {
            let cell = name.parse().expect("built-in templates are named for cells");
            let picture =
                image::load_from_memory(bytes).expect("built-in templates are whole pictures").into_rgb8();
            Template::whole(format!("{name}.png").into(), cell, picture, true)
        };
        PICTURES.iter().map(entry).collect()
    });
    &ENTRIES
}
