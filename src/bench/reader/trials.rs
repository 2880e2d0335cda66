//! What is measured.

use crate::lang::Text;
use crate::vision::Reader;

/// How many worn copies are read, and the seed that makes them.
#[derive(Clone, Copy)]
pub struct Trials {
    pub count: usize,
    pub seed: u64,
}

/// A reader, and the name of what it knows.
pub type Named = (Text, Reader);
