//! Every counter from 0 to 999 in installed bold fonts. `ZHAOHE_TEST_FONTS` names a folder of others.

use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;
use image::RgbImage;
use tiny_skia::{Color, FillRule, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};
use walkdir::WalkDir;

use super::AREA;
use crate::bench::screens::Wear;
use crate::draw;
use crate::vision::digits::Digits;

const INSTALLED: &str = "/usr/share/fonts";
/// The families that are tried there, so that the result does not depend on what else is installed.
const FAMILIES: [&str; 4] = ["DejaVu", "Liberation", "NotoSansCJK", "NotoSerifCJK"];
/// The colours of plate, digits and outline.
const COLOURS: [[[u8; 3]; 3]; 5] = [
    [[252, 225, 110], [238, 108, 150], [60, 20, 20]],
    [[30, 40, 70], [255, 255, 255], [0, 0, 0]],
    [[240, 240, 240], [20, 20, 20], [250, 200, 0]],
    [[90, 150, 220], [255, 255, 255], [0, 0, 0]],
    [[60, 130, 60], [255, 220, 60], [70, 30, 0]],
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Plain,
    Outlined,
    /// Set so close that digits touch.
    Tight,
}

fn bold_fonts() -> Vec<PathBuf> {
    let chosen = env::var_os("ZHAOHE_TEST_FONTS");
    let is_wanted = |font: &PathBuf| {
        let name = font.file_name().unwrap_or_default().to_string_lossy();
        let is_bold = ["Bold.ttf", "Bold.otf", "Bold.ttc"].iter().any(|ending| name.ends_with(ending));
        is_bold && (chosen.is_some() || FAMILIES.iter().any(|family| name.starts_with(family)))
    };
    let files = WalkDir::new(chosen.clone().unwrap_or(INSTALLED.into())).sort_by_file_name();
    files.into_iter().map(|file| file.unwrap().into_path()).filter(is_wanted).collect()
}

/// Collects glyphs into one path, each `left` further along.
struct Typesetter {
    path: PathBuilder,
    left: f32,
}

impl OutlineBuilder for Typesetter {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, -y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, -y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, -y1, self.left + x, -y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, -y1, self.left + x2, -y2, self.left + x, -y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

fn typeset(face: &Face, value: u32, style: Style, rng: &mut Rng) -> RgbImage {
    let em = f32::from(face.units_per_em());
    let mut setter = Typesetter { path: PathBuilder::new(), left: 0.0 };
    for glyph in value.to_string().chars().map(|digit| face.glyph_index(digit).unwrap()) {
        face.outline_glyph(glyph, &mut setter).unwrap();
        let squeeze = if style == Style::Tight { 0.06 * em } else { 0.0 };
        setter.left += f32::from(face.glyph_hor_advance(glyph).unwrap()) - squeeze;
    }
    let path = setter.path.finish().unwrap();
    let (bounds, (x, y)) = (path.bounds(), AREA.centre());
    let scale = (32.0 + 10.0 * rng.f32()) / bounds.height();
    let centred =
        Transform::from_translate(-bounds.x() - bounds.width() / 2.0, -bounds.y() - bounds.height() / 2.0);
    let path = path.transform(centred.post_scale(scale, scale).post_translate(x, y)).unwrap();

    let [plate, ink, outline] =
        COLOURS[rng.usize(..COLOURS.len())].map(|[r, g, b]| Color::from_rgba8(r, g, b, 255));
    let paint = |colour| Paint { shader: tiny_skia::Shader::SolidColor(colour), ..Paint::default() };
    let mut canvas = Pixmap::new(200, 90).unwrap();
    canvas.fill(plate);
    if style == Style::Outlined {
        let stroke = Stroke { width: 5.0, line_join: LineJoin::Round, ..Stroke::default() };
        canvas.stroke_path(&path, &paint(outline), &stroke, Transform::identity(), None);
    }
    canvas.fill_path(&path, &paint(ink), FillRule::Winding, Transform::identity(), None);
    draw::flatten(&canvas)
}

#[test]
#[ignore = "needs the DejaVu, Liberation and Noto CJK fonts"]
fn counters_in_bold_fonts_are_read_or_null_and_never_wrong() {
    let fonts = bold_fonts();
    assert!(fonts.len() >= 4, "too few bold fonts: {fonts:?}");
    let mut rng = Rng::with_seed(1);
    let (mut least, mut wrong) = (1000, Vec::new());
    for font in fonts {
        let (bytes, name) = (fs::read(&font).unwrap(), font.file_name().unwrap().display().to_string());
        let face = Face::parse(&bytes, 0).unwrap();

        let mut right = 0;
        for value in 0..1000 {
            let style = [Style::Plain, Style::Plain, Style::Outlined, Style::Tight][rng.usize(..4)];
            let wear = Wear::random(&mut rng, 0.4, 1.5);
            let (picture, area) = wear.apply(&typeset(&face, value, style, &mut rng), AREA);
            match Digits::default().read_counter(&picture, area) {
                Some(read) if read == value => right += 1,
                Some(read) => wrong.push(format!("{name}: {value} as {read}, {style:?}, {wear:?}")),
                None => {}
            }
        }
        println!("{name}: {right} of 1000 read");
        least = least.min(right);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(least >= 950);
}
