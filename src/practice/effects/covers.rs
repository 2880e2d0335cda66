//! Things that lie over the board, whatever is under them. Lengths are in cells.

use super::cue::Cue;
use super::names::Effect;
use crate::draw::{Colour, Lettering, Pen, Shape};
use crate::practice::layout::spot_of;

pub fn draw(pen: &mut Pen, cue: &Cue) {
    match cue.effect {
        Effect::Ball => ball(pen, cue),
        Effect::Toast => toast(pen, cue),
        Effect::Sparks => sparks(pen, cue),
        Effect::Pointer => pointer(pen, cue),
        Effect::Keys => keys(pen, cue),
        Effect::Popup => popups(pen, cue),
        Effect::Ticker => ticker(pen, cue),
        Effect::Rain => rain(pen, cue),
        Effect::Shade => shade(pen, cue),
        Effect::Watermark => watermark(pen, cue),
        Effect::Dialog => dialog(pen, cue),
        _ => {}
    }
}

/// A phone's floating button, near the board's right side.
fn ball(pen: &mut Pen, cue: &Cue) {
    let mut rng = cue.rng(0);
    let centre = cue.spot(0.86 + 0.1 * rng.f32(), 0.1 + 0.8 * rng.f32());
    pen.fill(&Shape::circle(centre, 0.33), Colour::INK.faded(0.72));
    pen.stroke(&Shape::circle(centre, 0.2), Colour::WHITE.faded(0.85), 0.08);
}

/// A banner across the board after every third move.
fn toast(pen: &mut Pen, cue: &Cue) {
    if cue.moves() % 3 != 1 || cue.early_in_rest(1.0).is_none() {
        return;
    }
    let (x, y) = cue.spot(0.5, 0.2 + 0.6 * cue.rng(cue.moves()).f32());
    let (width, words) = (0.8 * cue.extent().0, format!("CHAIN {}!", cue.moves()));
    pen.fill(&Shape::rounded([x - width / 2.0, y - 0.35, width, 0.7], 0.2), Colour::INK.faded(0.62));
    pen.write(&words, (x, y), Lettering::new(0.36, Colour::GOLD).fitting(&words, 0.9 * width));
}

fn sparks(pen: &mut Pen, cue: &Cue) {
    let mut rng = cue.rng(0);
    for _ in 0..cue.size.area() * 2 / 5 {
        let (across, start, speed) = (rng.f32(), rng.f32(), 0.2 + 0.15 * rng.f32());
        let centre =
            cue.spot(across + 0.02 * cue.wave(0.7, start), (start - speed * cue.now()).rem_euclid(1.0));
        pen.fill(&Shape::star(centre, 4, 0.16, 0.07), Colour::hex(0xFFF6B8).faded(0.85));
    }
}

/// The mouse's arrow, which lies somewhere else after each move.
fn pointer(pen: &mut Pen, cue: &Cue) {
    let mut rng = cue.rng(cue.moves());
    let arrow = Shape::traced("M 0 0 L 0 17 L 4 13 L 7 20 L 10 19 L 7 12 L 12 12 Z");
    pen.at(cue.spot(0.9 * rng.f32(), 0.9 * rng.f32()), 0.022).inked(&arrow, Colour::WHITE, 1.0);
}

/// An emulator's labels for the keys that are mapped onto the screen.
fn keys(pen: &mut Pen, cue: &Cue) {
    let mut rng = cue.rng(0);
    for letter in ["W", "A", "S", "D"] {
        let centre = cue.spot(0.05 + 0.9 * rng.f32(), 0.05 + 0.9 * rng.f32());
        pen.fill(&Shape::circle(centre, 0.22), Colour::INK.faded(0.5));
        pen.stroke(&Shape::circle(centre, 0.22), Colour::WHITE.faded(0.7), 0.025);
        pen.write(letter, centre, Lettering::new(0.22, Colour::WHITE));
    }
}

/// The points of the last move's merges, which rise and fade over the settled cards.
fn popups(pen: &mut Pen, cue: &Cue) {
    let (Some(share), Some(turn)) = (cue.early_in_rest(0.7), cue.clock.turns.last()) else { return };
    let opacity = (2.0 - 2.0 * share).min(1.0);
    let lettering = Lettering::new(0.4, Colour::WHITE.faded(opacity)).outlined(Colour::INK.faded(opacity));
    for merge in turn.waves.iter().flat_map(|wave| &wave.merges).take(3) {
        let (col, row) = spot_of(merge.landing);
        pen.write(&merge.points.to_string(), (col, row - 0.5 * share), lettering);
    }
}

/// Viewers' comments, scrolling from right to left.
fn ticker(pen: &mut Pen, cue: &Cue) {
    let mut rng = cue.rng(0);
    for words in ["666666", "NICE MOVE!", "GO GO GO"] {
        let across = 1.3 - 1.6 * (rng.f32() + 0.22 * cue.now()).fract();
        pen.write(
            words,
            cue.spot(across, rng.f32()),
            Lettering::new(0.28, Colour::WHITE).outlined(Colour::INK),
        );
    }
}

fn rain(pen: &mut Pen, cue: &Cue) {
    let mut rng = cue.rng(0);
    for _ in 0..cue.size.area() {
        let down = (rng.f32() + 1.1 * cue.now()).fract();
        let (x, y) = cue.spot((rng.f32() + 0.15 * down).fract(), down);
        pen.stroke(
            &Shape::line([(x, y - 0.3), (x + 0.09, y + 0.3)]),
            Colour::hex(0xDCEBFF).faded(0.6),
            0.035,
        );
    }
}

/// A cloud's soft shadow, drifting to and fro.
fn shade(pen: &mut Pen, cue: &Cue) {
    let phase = cue.rng(0).f32();
    let centre = cue.spot(0.5 + 0.3 * cue.wave(0.11, phase), 0.5 + 0.3 * cue.wave(0.07, 2.0 * phase));
    for ring in 0..8 {
        pen.fill(&Shape::circle(centre, 0.9 + 0.1 * ring as f32), Colour::INK.faded(0.045));
    }
}

/// A screen recorder's name, which never moves.
fn watermark(pen: &mut Pen, cue: &Cue) {
    let words = "REC 1080P TRIAL";
    let lettering = Lettering::new(0.5, Colour::WHITE.faded(0.45)).fitting(words, 0.9 * cue.extent().0);
    pen.write(words, cue.spot(0.5, 0.1 + 0.8 * cue.rng(0).f32()), lettering);
}

/// An opaque panel over the top or the bottom rows, after every fourth move.
fn dialog(pen: &mut Pen, cue: &Cue) {
    if cue.moves() % 4 != 3 || cue.early_in_rest(1.2).is_none() {
        return;
    }
    let (mut rng, (cols, rows)) = (cue.rng(cue.moves()), cue.extent());
    let height = 0.3 + rng.u8(1..=2) as f32;
    let top = if rng.bool() { -0.8 } else { rows - 0.2 - height };
    pen.inked(&Shape::rounded([-0.8, top, cols + 0.6, height], 0.15), Colour::hex(0x4A3B63), 0.03);
    let words = "DAILY REWARD";
    let lettering = Lettering::new(0.4, Colour::WHITE).fitting(words, cols);
    pen.write(words, (cols / 2.0 - 0.5, top + height / 2.0), lettering);
}
