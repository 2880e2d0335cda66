//! The fitted weights, and the file that holds them: little-endian 32-bit floats, net after net.

use std::sync::LazyLock;

use super::net::Net;

#[derive(Clone)]
pub(crate) struct Model {
    /// Values one family's counts, for the first cut among a beam's children.
    pub(super) quick: Net,
    /// Values a board whose drops are known.
    pub(super) known: Net,
    /// Values a board whose drops are not.
    pub(super) hidden: Net,
    /// Projects the final score of such a board.
    pub(super) projection: Net,
}

static BUILTIN: LazyLock<Model> =
    LazyLock::new(|| Model::from_bytes(include_bytes!("weights.bin")).expect("the weights fit the nets"));

impl Model {
    pub(super) const ZERO: Model =
        Model { quick: Net::ZERO, known: Net::ZERO, hidden: Net::ZERO, projection: Net::ZERO };

    pub fn builtin() -> &'static Model {
        &BUILTIN
    }

    fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let nets = [&mut self.quick, &mut self.known, &mut self.hidden, &mut self.projection];
        nets.into_iter().flat_map(Net::numbers_mut).flatten()
    }

    /// `None` unless `bytes` hold exactly one model.
    pub fn from_bytes(bytes: &[u8]) -> Option<Model> {
        let mut model = Model::ZERO;
        let (words, rest) = bytes.as_chunks();
        let mut words = words.iter();
        for number in model.numbers_mut() {
            *number = f32::from_le_bytes(*words.next()?);
        }
        (words.next().is_none() && rest.is_empty()).then_some(model)
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.numbers_mut().flat_map(|number| number.to_le_bytes()).collect()
    }
}
