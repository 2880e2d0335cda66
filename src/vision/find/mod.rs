//! Finding a board in a picture.
