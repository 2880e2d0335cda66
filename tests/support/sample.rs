//! Screenshots with the grids that must be read from them.

use std::path::{Path, PathBuf};

use image::RgbImage;
use serde_json::Value;

use crate::support::{Running, project};

pub struct Sample {
    pub file: PathBuf,
    /// As the JSON has it.
    pub grid: Value,
}

impl Sample {
    /// A screenshot that has its board file beside it.
    pub fn labelled(file: &Path) -> Sample {
        let labels = std::fs::read_to_string(file.with_extension("yaml")).unwrap();
        let rows = labels.lines().skip_while(|line| !line.starts_with("grid:")).skip(1);
        let plain = |row: &str| {
            row.split_whitespace().map(|token| token.split('+').next().unwrap()).collect::<Vec<_>>().join(" ")
        };
        Sample { file: file.to_owned(), grid: rows.map(plain).collect() }
    }

    /// Two different boards that the built-in templates read.
    pub fn pair() -> [Sample; 2] {
        ["01", "02"].map(|name| Sample::labelled(&project(&format!("fixtures/screens/animals/{name}.png"))))
    }

    pub fn picture(&self) -> RgbImage {
        image::open(&self.file).unwrap().into_rgb8()
    }
}

impl Running {
    /// The next hint, which must be for this board.
    #[track_caller]
    pub fn hints_at(&self, sample: &Sample) {
        let hint = self.next_event("hint");
        assert_eq!(hint["grid"], sample.grid);
        assert!(
            hint["move"]
                .as_str()
                .is_some_and(|words| words.starts_with("swap r") || words.starts_with("drag r"))
        );
    }

    /// Waits to be told of a wait whose reason holds `words`.
    pub fn waits_because(&self, words: &str) {
        self.next_where(|line| line["reason"].as_str().is_some_and(|reason| reason.contains(words)));
    }
}
