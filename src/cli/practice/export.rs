//! `zhaohe practice --export-art`: the files of `templates/` and `fixtures/screens/`.

use std::path::Path;

use image::RgbImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use serde_json::json;

use crate::cli::Failure;
use crate::files::{BoardFile, Existing, write_whole};
use crate::practice::stock::{self, Screen};

pub fn write(folder: &Path, existing: Existing) -> Result<(), Failure> {
    let mut files = Vec::new();
    for (cell, picture) in stock::templates() {
        files.push((folder.join(format!("templates/{cell}.png")), smallest_png(&picture)));
    }
    for screen in stock::screens() {
        let path = folder.join("fixtures/screens").join(screen.name);
        files.push((path.with_extension("png"), smallest_png(&screen.picture)));
        files.push((path.with_extension("json"), format!("{:#}\n", facts(&screen)).into_bytes()));
        let board_file = BoardFile::seen(screen.board, Some(screen.steps), screen.preview);
        files.push((path.with_extension("yaml"), board_file.to_string().into_bytes()));
    }
    files.iter().try_for_each(|(path, _)| existing.check(path))?;
    Ok(files.iter().try_for_each(|(path, bytes)| write_whole(path, bytes, existing))?)
}

fn facts(screen: &Screen) -> serde_json::Value {
    let spaced = |row: &Vec<u32>| row.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    json!({
        "source": "zhaohe practice --export-art",
        "licence": env!("CARGO_PKG_LICENSE"),
        "labelled_by": "the renderer that drew it",
        "rows": screen.board.size().rows(),
        "cols": screen.board.size().cols(),
        "board": screen.board_rect.map(|pixels| pixels as i32),
        "labels": screen.board.rows(),
        "badges": screen.board.bonus_rows().iter().map(spaced).collect::<Vec<_>>(),
    })
}

/// These are committed and built into the binary, so size matters more than time.
fn smallest_png(picture: &RgbImage) -> Vec<u8> {
    let encoded = |filter| {
        let mut bytes = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, filter);
        picture.write_with_encoder(encoder).expect("a picture with pixels can be encoded in memory");
        bytes
    };
    std::cmp::min_by_key(encoded(FilterType::NoFilter), encoded(FilterType::Adaptive), Vec::len)
}
