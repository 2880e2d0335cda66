//! What it costs an explanation to suppose that the screen misled, or that the game did something odd.
//!
//! A move that fits all that was seen costs nothing, however many unseen drops it takes.

pub type Cost = u32;

pub struct Costs {
    /// Explanations within this of the best have a say. It is below every other cost here, so one that
    /// needs nothing odd outvotes one that does.
    pub margin: Cost,
    /// A cell is another kind than it shows: through a cover, ...
    pub covered: Cost,
    /// ... with nothing on it, where its picture has not been seen to move as a tile does, ...
    pub unproved: Cost,
    /// ... and where it has.
    pub proved: Cost,
    /// The counter or the preview is late or misread.
    pub panel: Cost,
    /// A tier has more kinds than there are families.
    pub extra_kind: Cost,
    /// A family's monsters were exchanged for others.
    pub line_up: Cost,
    /// Other drops fell than the known ones.
    pub odd_drops: Cost,
    /// A board went by unseen, though the counter does not say so.
    pub missed_rest: Cost,
    /// A skill changed some cells. Two misread cells are likelier, and three are not.
    pub skill: Cost,
    /// A skill raised one tile. That is about as likely as a bare cell being misread.
    pub small_skill: Cost,
    /// A skill drew drops that the board does not show. It takes the preview to believe that.
    pub unseen_drops: Cost,
    /// Another landing rule or stones' rule. A skill hardly ever mimics
    /// those to the cell, so one move is enough.
    pub other_rule: Cost,
    /// The stored tiles are linked wrongly. One covered cell is too little to show that.
    pub other_names: Cost,
    /// Another fill order, or no cycle. One odd refill can be anything, so it takes two.
    pub other_drops: Cost,
}

pub const COSTS: Costs = Costs {
    margin: 3,
    covered: 5,
    unproved: 7,
    proved: 12,
    panel: 6,
    extra_kind: 4,
    line_up: 4,
    odd_drops: 10,
    missed_rest: 8,
    skill: 15,
    small_skill: 8,
    unseen_drops: 4,
    other_rule: 4,
    other_names: 5,
    other_drops: 15,
};
