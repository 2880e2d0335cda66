//! Playing many moves side by side, wave by wave.
//!
//! One move alone spends most of its time on branches that cannot be predicted: whether another
//! wave follows, and how far tiles fall. Here a wave's merges are one loop without branches over all
//! the boards, which the compiler turns into vector instructions. The boards that go on are then
//! gathered, and the few merges that the loop cannot do are left to [`Engine::merge`].

use super::cpu::Pext;
use super::runs::Runs;
use super::state::PLANES;
use super::{Action, Bits, Engine, Queue, State};
use crate::game::{Fill, Landing, MAX_WAVES, Scoring};

/// Enough boards that late waves still fill a vector, and few enough to stay in the fastest cache.
const LANES: usize = 192;
/// The boards in the widest vector.
const VECTOR: usize = 8;
/// The most cells that the loop can empty in one column.
const DEEPEST: usize = 4;

/// Moves that are being played, and the states that they have led to.
pub(in crate::solver) struct Batch<'a, B: Bits> {
    engine: &'a Engine<B>,
    queue: &'a Queue,
    lanes: Box<Lanes<B>>,
    /// The moves that are yet to be played, one in each of the first lanes.
    waiting: Vec<Action>,
    /// The boards that they are played on, each with the end of its moves.
    boards: Vec<(State<B>, usize)>,
    /// Each column's highest slot, then its second highest, and so on.
    highest: [B; DEEPEST],
    /// The first `played` are in use. The rest are kept, since blanking them anew takes time.
    results: Vec<State<B>>,
    played: usize,
    waves: u64,
}

/// A bit for each lane.
type LaneBits = [u64; LANES / 64];

/// What a wave's merges leave to be done in each lane.
#[derive(Clone, Copy, Default)]
struct Sorting {
    at_rest: LaneBits,
    /// The loop could not merge these, or not tell how far their tiles fall.
    irregular: LaneBits,
}

/// The boards in play, field by field.
#[repr(C, align(64))]
struct Lanes<B> {
    planes: [[B; LANES + VECTOR]; PLANES],
    scores: [u64; LANES + VECTOR],
    /// The dragged cell or the two swapped ones, before the first wave. After a wave's merges, the
    /// cells that they emptied, or the spare bits too if they are left to be made.
    cells: [B; LANES + VECTOR],
    /// The cells that the fall will leave blank. With none, the fall has to find them itself.
    vacant: [B; LANES + VECTOR],
    next_drops: [u32; LANES + VECTOR],
    /// Where each board belongs in the results.
    places: [u32; LANES + VECTOR],
}

impl<'a, B: Bits> Batch<'a, B> {
    pub fn new(engine: &'a Engine<B>, queue: &'a Queue) -> Self {
        let lanes = Box::new(Lanes {
            planes: [[B::NONE; LANES + VECTOR]; PLANES],
            scores: [0; LANES + VECTOR],
            cells: [B::NONE; LANES + VECTOR],
            vacant: [B::NONE; LANES + VECTOR],
            next_drops: [0; LANES + VECTOR],
            places: [0; LANES + VECTOR],
        });
        let highest = std::array::from_fn(|depth| engine.slots_from_top(depth));
        Batch {
            engine,
            queue,
            lanes,
            waiting: Vec::new(),
            boards: Vec::new(),
            highest,
            results: Vec::new(),
            played: 0,
            waves: 0,
        }
    }

    /// Forgets all moves.
    pub fn clear(&mut self) {
        self.played = 0;
        self.waiting.clear();
        self.boards.clear();
    }

    /// About how many waves it has ever played, which tells the work done better than moves do.
    pub fn waves(&self) -> u64 {
        self.waves
    }

    /// Plays each of `actions`, which are legal, on `state`, now or later.
    pub fn add(&mut self, state: &State<B>, mut actions: &[Action]) {
        if B::WEIGHTED || state.has_runs {
            self.play_waiting();
            self.results.truncate(self.played);
            self.waves += u64::from(self.engine.play_each(state, actions, self.queue, &mut self.results)) / 2;
            self.played = self.results.len();
            return;
        }
        while !actions.is_empty() {
            let first = self.waiting.len();
            let (now, later) = actions.split_at(actions.len().min(LANES - first));
            self.boards.push((*state, first + now.len()));
            self.waiting.extend_from_slice(now);
            actions = later;
            if self.waiting.len() == LANES {
                self.play_waiting();
            }
        }
    }

    /// The state after each move that was added, in their order.
    pub fn results(&mut self) -> &[State<B>] {
        self.play_waiting();
        &self.results[..self.played]
    }

    fn play_waiting(&mut self) {
        let (first, mut playing) = (self.played, self.waiting.len());
        if playing == 0 {
            return;
        }
        self.played += playing;
        self.results.resize(self.results.len().max(self.played), State::default());
        self.fill_lanes(first as u32);
        let mut waves = 0;
        while playing > 0 && waves < MAX_WAVES {
            self.waves += playing as u64;
            let sorting = match waves {
                0 => self.merge::<true>(playing),
                _ => self.merge::<false>(playing),
            };
            playing = self.fall(playing, sorting);
            waves += 1;
        }
        for lane in 0..playing {
            let (mut state, place) = (self.lanes.state(lane), self.lanes.places[lane] as usize);
            // A drag's own fall took a turn above, but does not count against the limit.
            let is_drag = self.waiting[place - first].cells().1.is_none();
            state.has_runs = !is_drag || Runs::find(&state, self.engine.slots, &self.engine.axes).exist();
            if is_drag && state.has_runs {
                self.engine.finish_wave(&mut state, self.engine.columns.caps, self.queue, None);
            }
            self.results[place] = state;
        }
        self.waiting.clear();
        self.boards.clear();
    }

    fn fill_lanes(&mut self, first_place: u32) {
        let (lanes, boards, waiting) = (&mut *self.lanes, &self.boards, &self.waiting);
        self.engine.cpu.run(
            #[inline(always)]
            move |_| {
                let mut start = 0;
                for &(state, end) in boards {
                    // Whole vectors at a time: the next board overwrites what runs past the end.
                    for lane in (start..end.min(LANES)).step_by(VECTOR) {
                        for (lanes, plane) in lanes.planes.iter_mut().zip(state.planes) {
                            lanes[lane..lane + VECTOR].fill(plane);
                        }
                        lanes.scores[lane..lane + VECTOR].fill(state.score);
                        lanes.next_drops[lane..lane + VECTOR].fill(state.next_drop);
                    }
                    start = end;
                }
                for (lane, action) in waiting[..waiting.len().min(LANES)].iter().enumerate() {
                    (lanes.cells[lane], lanes.places[lane]) = (action.cell_bits(), first_place + lane as u32);
                }
            },
        );
    }

    /// Makes the move if this is the `FIRST` wave, and merges the runs.
    fn merge<const FIRST: bool>(&mut self, playing: usize) -> Sorting {
        let (engine, lanes, highest) = (self.engine, &mut *self.lanes, self.highest);
        let (slots, axes, rules) = (engine.slots, engine.axes, &engine.rules);
        let (caps, feet, height) = (engine.columns.caps, engine.columns.feet, engine.size.rows() as u32);
        let points = rules.points.map(u64::from);
        let (uncounted, by_height) = (rules.scoring == Scoring::Excess, rules.landing == Landing::Highest);
        let playing = playing.next_multiple_of(VECTOR).min(LANES);
        engine.cpu.run(
            #[inline(always)]
            move |_| {
                for lane in 0..playing {
                    let (mut state, moved) = (lanes.state(lane), lanes.cells[lane]);
                    if FIRST {
                        state.swap(moved);
                    }
                    let runs = Runs::find(&state, slots, &axes);
                    let (mut matched, crossings) = runs.cells(&axes);
                    let (mut landings, mut is_simple) = (matched & moved, true);
                    if FIRST {
                        matched |= moved & B::all_if(!(moved & moved.minus(B::from(1))).any());
                    } else {
                        let [level, upright, slanting] = runs.nominees(&axes);
                        landings = level | upright | slanting;
                        is_simple = !crossings.any() & (by_height | runs.are_all_of_three(&axes));
                    }

                    // Each round takes one emptied cell from every column that has any.
                    let (mut left, mut vacant) = (matched & !landings, B::NONE);
                    for slots in highest {
                        let borrowed = (left | caps).minus(feet);
                        let columns = borrowed & caps;
                        vacant |= columns.minus(columns >> height) & slots;
                        left &= borrowed;
                    }
                    let is_simple = B::all_if(is_simple);
                    lanes.cells[lane] = matched & !landings | caps & !is_simple;
                    lanes.vacant[lane] = vacant & is_simple & B::all_if(!left.any());

                    let (matched, landings) = (matched & is_simple, landings & is_simple);
                    // The lanes that only fill up the last vector hold leftovers, which may not add up.
                    let mut score = state.score.wrapping_add(state.points_of(matched, &points));
                    if uncounted {
                        score = score.wrapping_sub(2 * state.points_of(landings, &points));
                    }
                    lanes.scores[lane] = score;
                    state.raise(landings);
                    for plane in if FIRST { 0 } else { 3 }..PLANES {
                        lanes.planes[plane][lane] = state.planes[plane];
                    }
                }
                let (mut sorting, words) = (Sorting::default(), playing.div_ceil(64));
                for word in 0..words {
                    let (mut at_rest, mut falling) = (0, 0);
                    for index in 0..64 {
                        at_rest |= u64::from(!lanes.cells[64 * word + index].any()) << index;
                        falling |= u64::from(lanes.vacant[64 * word + index].any()) << index;
                    }
                    (sorting.at_rest[word], sorting.irregular[word]) = (at_rest, !at_rest & !falling);
                }
                sorting
            },
        )
    }

    /// Hands in the boards that are at rest, and lets the others fall into the first lanes. Returns
    /// how many those are.
    fn fall(&mut self, playing: usize, sorting: Sorting) -> usize {
        let (engine, queue, lanes, results) =
            (self.engine, self.queue, &mut *self.lanes, &mut self.results[..]);
        let falls_at_once =
            engine.rules.fill == Fill::Columns && (DEEPEST * engine.size.cols()) as u32 <= Queue::WINDOW;
        engine.cpu.run_scalar(
            #[inline(always)]
            |pext| {
                each_lane(
                    sorting.at_rest,
                    playing,
                    #[inline(always)]
                    |lane| results[lanes.places[lane] as usize] = lanes.state(lane),
                );
                let going_on = sorting.at_rest.map(|at_rest| !at_rest);
                let by_themselves =
                    if pext.is_some() && falls_at_once { sorting.irregular } else { going_on };
                each_lane(
                    by_themselves,
                    playing,
                    #[inline(always)]
                    |lane| {
                        let mut state = lanes.state(lane);
                        engine.finish_wave(&mut state, lanes.cells[lane], queue, pext);
                        lanes.put(lane, &state, lanes.places[lane]);
                        (lanes.cells[lane], lanes.vacant[lane]) = (B::NONE, B::NONE);
                    },
                );
            },
        );
        let slots = engine.slots;
        engine.cpu.run_scalar(
            #[inline(always)]
            move |pext| {
                let mut kept = 0;
                each_lane(
                    sorting.at_rest.map(|at_rest| !at_rest),
                    playing,
                    #[inline(always)]
                    |lane| {
                        let (place, vacant) = (lanes.next_drops[lane], lanes.vacant[lane]);
                        let (from, to, drops) =
                            (slots & !lanes.cells[lane], slots & !vacant, queue.window(place));
                        for (plane, drops) in lanes.planes.iter_mut().zip(drops) {
                            plane[kept] = pext.map_or(plane[lane], |pext| {
                                plane[lane].extract(from, pext).deposit(to, pext)
                                    | B::from(drops).deposit(vacant, pext)
                            });
                        }
                        lanes.next_drops[kept] = queue.advance(place, vacant.count());
                        (lanes.scores[kept], lanes.places[kept]) = (lanes.scores[lane], lanes.places[lane]);
                        kept += 1;
                    },
                );
                kept
            },
        )
    }
}

/// Calls `visit` for each of the first `playing` lanes that has a bit in `bits`, in order.
#[inline(always)]
fn each_lane(bits: LaneBits, playing: usize, mut visit: impl FnMut(usize)) {
    for (word, bits) in bits.into_iter().enumerate().take(playing.div_ceil(64)) {
        for bit in (bits & u64::MAX >> (64 * (word + 1)).saturating_sub(playing)).cells() {
            visit(64 * word + bit as usize % 64);
        }
    }
}

impl<B: Bits> Engine<B> {
    /// The fall, after the merges too if `emptied` has the spare bits.
    #[inline(always)]
    fn finish_wave(&self, state: &mut State<B>, mut emptied: B, queue: &Queue, pext: Option<Pext>) {
        if (emptied & self.columns.caps).any() {
            let runs = Runs::find(state, self.slots, &self.axes);
            emptied = self.merge(state, runs, B::NONE, &mut |_, _| {});
        }
        self.fall(state, emptied, queue, pext);
    }
}

impl<B: Bits> Lanes<B> {
    #[inline(always)]
    fn state(&self, lane: usize) -> State<B> {
        let mut state =
            State { score: self.scores[lane], next_drop: self.next_drops[lane], ..State::default() };
        for plane in 0..PLANES {
            state.planes[plane] = self.planes[plane][lane];
        }
        state
    }

    #[inline(always)]
    fn put(&mut self, lane: usize, state: &State<B>, place: u32) {
        (self.scores[lane], self.next_drops[lane], self.places[lane]) = (state.score, state.next_drop, place);
        for plane in 0..PLANES {
            self.planes[plane][lane] = state.planes[plane];
        }
    }
}
