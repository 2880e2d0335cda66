//! The likeliest explanations of a log: kept as a beam, extended at each rest, and begun again from the first
//! board when something that was assumed no longer fits.

mod beam;
mod causes;
mod change;
mod explanation;
mod missed;
mod path;
mod revise;
mod scout;

pub use beam::{Beam, Inputs};
pub use explanation::{Cause, Explanation, Step};
