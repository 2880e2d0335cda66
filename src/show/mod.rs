//! What a person sees outside the page: the terminal, pictures and the overlay.

pub mod advice;
pub mod gif;
pub mod marks;
pub mod overlay;
pub mod phone_page;
pub mod picture;
pub mod plan;
pub mod portraits;
pub mod reading;
pub mod review;
pub mod sheet;
pub mod terminal;
pub mod windowing;
