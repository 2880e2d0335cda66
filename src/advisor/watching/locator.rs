//! Where the board is in a frame and which way up, given where it was.

use std::sync::Arc;

use image::RgbImage;

use crate::game::Square;
use crate::vision::{
    FindError, Found, Framing, Lattice, MarkFit, Orientation, Reader, Reading, Rect, Side, Upright, bounds,
    missing_side,
};

/// In cells. Two searches of one board differ by less, and the matcher's own sliding covers it.
const SAME_PLACE: f32 = 0.04;
/// In cells. A grid found in a part of a board is fitted to fewer cells, and so less exactly.
const SAME_CELL: f32 = 0.15;
/// Cells whose sides differ by less than this share are those of the same screen.
const SAME_PITCH: f32 = 0.04;
/// In cells. The finder itself notices a row of which more than this is on the screen.
const AT_EDGE: f32 = 0.3;

#[derive(Default)]
pub struct Locator {
    /// What set the last frame with a board straight and upright, and how often that has changed.
    framing: Framing,
    pub reframings: usize,
    /// The latest frame as it came.
    source: Arc<RgbImage>,
    /// The game in progress as it was last seen, upright.
    game: Option<(Found, Reading)>,
    /// How the player's mark stood to the last frame that was searched.
    pub mark_fit: Option<MarkFit>,
}

impl Locator {
    /// Notes where the game in progress is and what it shows, or that there is none.
    pub fn expect(&mut self, game: Option<(Found, Reading)>) {
        self.game = game;
    }

    pub fn framing(&self) -> Framing {
        self.framing
    }

    /// `frame` straightened and turned as the last one with a board had to be.
    pub fn upright(&mut self, frame: &Arc<RgbImage>) -> Arc<RgbImage> {
        self.source = frame.clone();
        self.framing.shared(frame)
    }

    /// The board in a frame that [`Locator::upright`] gave. If that was not upright after all, the
    /// frame is turned, and the board is where it is then.
    pub fn find(&mut self, reader: &Reader, frame: &mut Arc<RgbImage>) -> Result<Found, FindError> {
        let _span = tracing::debug_span!("find").entered();
        let mut found = match self.find_by_mark(reader, frame) {
            // Tiles that fall in from above look like a row that goes on.
            Err(FindError::CutOff(Side::Top)) if let Some(whole) = self.still_in_place(reader, frame) => {
                return Ok(whole);
            }
            found if self.mark_fit.is_some() => found?,
            found => self.straighten(reader, frame, found)?,
        };
        let turn = Some(reader.orientation(frame, &found)).filter(|&turn| turn != Orientation::UPRIGHT);
        if let Some(turn) = turn.or_else(|| self.turn_to_the_game(reader, frame, &found)) {
            let upright = Upright { picture: RgbImage::clone(frame), found, framing: self.framing };
            found = self.reframe(reader.turn(upright, turn), frame);
            // A mark is made on the upright frame.
            if self.mark_fit.is_some() {
                found = self.find_by_mark(reader, frame)?;
            }
        }
        self.whole(reader, frame, found)
    }

    /// A frame that has been straightened is never straightened twice: that starts from the frame as it came.
    fn straighten(
        &mut self,
        reader: &Reader,
        frame: &mut Arc<RgbImage>,
        found: Result<Found, FindError>,
    ) -> Result<Found, FindError> {
        let straight = match reader.straighten(frame, &found)? {
            None if found.is_ok() || !self.framing.straightens() => return found,
            Some(straight) if self.framing.is_as_it_came() => straight,
            _ => reader.find_straight(RgbImage::clone(&self.source))?,
        };
        Ok(self.reframe(straight, frame))
    }

    fn reframe(&mut self, Upright { picture, found, framing }: Upright, frame: &mut Arc<RgbImage>) -> Found {
        tracing::info!(?framing, "the frames have turned");
        (*frame, self.framing, self.reframings) = (Arc::new(picture), framing, self.reframings + 1);
        found
    }

    fn find_by_mark(&mut self, reader: &Reader, frame: &RgbImage) -> Result<Found, FindError> {
        let (found, fit) = reader.layout().mark.map(|mark| reader.find_marked(frame, mark)).unzip();
        self.mark_fit = fit;
        found.unwrap_or_else(|| reader.find(frame))
    }

    fn still_in_place(&self, reader: &Reader, frame: &RgbImage) -> Option<Found> {
        let (whole, last) =
            self.game.as_ref().filter(|(whole, _)| bounds(frame).contains(whole.lattice.rect))?;
        let board = reader.read(frame, whole).board;
        let unchanged = last.board.tiles().filter(|&(square, _)| board[square] == last.board[square]).count();
        (2 * unchanged > board.size().area()).then(|| whole.clone())
    }

    /// Symmetric tiles read as well in a mirror, but then the board is the last one's mirror image.
    fn turn_to_the_game(&self, reader: &Reader, frame: &RgbImage, found: &Found) -> Option<Orientation> {
        let (_, last) = self.game.as_ref()?;
        let board = reader.read(frame, found).board;
        let turn = Orientation::all().find(|turn| turn.board(&board).same_cells(&last.board))?;
        (turn != Orientation::UPRIGHT).then_some(turn)
    }

    /// What a dialog or the screen's edge leaves of the game is a smaller grid, and must not pass for
    /// the board. Only a counter that has gone up says that it is a new game's.
    fn whole(&self, reader: &Reader, frame: &RgbImage, found: Found) -> Result<Found, FindError> {
        let Some((whole, last)) =
            self.game.as_ref().filter(|(whole, _)| could_be_part(&found.lattice, &whole.lattice))
        else {
            return Ok(found);
        };
        let reading = reader.read(frame, &found);
        let is_in_place = is_part_of(&found.lattice, &whole.lattice);
        let steps = if is_in_place { reader.read(frame, whole).steps } else { reading.steps };
        if last.steps.is_some() && steps > last.steps {
            return Ok(found);
        }
        let at_edge =
            side_at_edge(&found.lattice, &whole.lattice, bounds(frame)).filter(|_| reading.shows_a_board());
        match at_edge {
            None if is_in_place => Ok(whole.clone()),
            _ => at_edge
                .or_else(|| missing_side(&reading.board, &last.board))
                .map_or(Ok(found), |side| Err(FindError::CutOff(side))),
        }
    }
}

pub fn same_place(a: &Lattice, b: &Lattice) -> bool {
    a.size == b.size && a.rect.is_near(b.rect, SAME_PLACE * pitch(a))
}

fn pitch(lattice: &Lattice) -> f32 {
    lattice.cell(Square::new(0, 0)).w
}

/// Whether `part` has fewer cells, of the same size.
fn could_be_part(part: &Lattice, whole: &Lattice) -> bool {
    let fits = part.size.rows() <= whole.size.rows() && part.size.cols() <= whole.size.cols();
    fits && part.size != whole.size && (pitch(part) / pitch(whole) - 1.0).abs() <= SAME_PITCH
}

/// Whether the corner cells of `part` are cells of `whole`.
fn is_part_of(part: &Lattice, whole: &Lattice) -> bool {
    let is_cell =
        |rect: Rect| whole.size.squares().any(|square| whole.cell(square).is_near(rect, SAME_CELL * rect.w));
    let corners = [part.size.squares().next(), part.size.squares().next_back()];
    corners.into_iter().flatten().all(|corner| is_cell(part.cell(corner)))
}

/// The side at which `part` meets the frame's edge, on an axis along which it has fewer cells than `whole`.
fn side_at_edge(part: &Lattice, whole: &Lattice, frame: Rect) -> Option<Side> {
    let (lacks_rows, lacks_cols) =
        (part.size.rows() < whole.size.rows(), part.size.cols() < whole.size.cols());
    let sides = [
        (Side::Bottom, lacks_rows, frame.h - part.rect.bottom()),
        (Side::Top, lacks_rows, part.rect.y),
        (Side::Right, lacks_cols, frame.w - part.rect.right()),
        (Side::Left, lacks_cols, part.rect.x),
    ];
    sides.into_iter().find(|&(_, lacks, room)| lacks && room <= AT_EDGE * pitch(part)).map(|(side, ..)| side)
}
