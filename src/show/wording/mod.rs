//! What the other modules' types and errors are called, in both languages; a file for each module.
//!
//! An error names the cause and the mend. Whoever reports it adds the file.

mod advisor;
mod capture;
mod files;
mod game;
mod picture;
mod practice;
mod solver;
mod survey;
mod vision;
mod windowing;
