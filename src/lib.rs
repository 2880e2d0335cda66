//! A screen-reading advisor for the merge-3 game 《召唤与合成》 and its sequel.
//!
//! The product is the `zhaohe` command. The library offers its rules engine, [`game`], and
//! [`run`], which is the whole command.

pub mod game;

mod advisor;
mod bench;
mod capture;
mod cli;
mod config;
mod daemon;
mod draw;
mod files;
mod follow;
mod lang;
mod page;
mod practice;
mod show;
mod solver;
mod store;
mod vision;

pub use cli::run;
