//! What a board is worth: the points that it should yet earn, up to a constant for each number of
//! steps left. So values compare only among boards with the same steps left.

mod context;
mod evaluator;
mod features;
pub(super) mod fit;
mod material;
mod model;
mod net;

pub(super) use evaluator::Evaluator;
pub(crate) use evaluator::ValueLevel;
pub(super) use material::BonusPlay;
pub(crate) use model::Model;
