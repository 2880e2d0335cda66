mod follow;
pub mod trial;
