//! Reading the steps counter and the badges.
