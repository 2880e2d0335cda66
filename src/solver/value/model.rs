//! The fitted weights, and the file that holds them: little-endian 32-bit floats, net after net.

use std::sync::LazyLock;

use super::net::{Net, Runner};

#[derive(Clone)]
pub(crate) struct Model {
    /// Values a board whose drops are known.
    pub(super) known: Runner,
    /// Values a board whose drops are not.
    pub(super) hidden: Runner,
    /// Projects the final score of such a board.
    pub(super) projection: Runner,
}

static BUILTIN: LazyLock<Model> = LazyLock::new(|| {
    Model::from_bytes(include_bytes!("weights.bin")).expect("the built-in weights fit the nets")
});

impl Model {
    pub(super) fn blank() -> Model {
        Model::of([(); 3].map(|()| Net::blank()))
    }

    fn of(nets: [Net; 3]) -> Model {
        let [known, hidden, projection] = nets.map(Runner::new);
        Model { known, hidden, projection }
    }

    pub fn builtin() -> &'static Model {
        &BUILTIN
    }

    /// `None` unless `bytes` hold exactly one model.
    pub fn from_bytes(bytes: &[u8]) -> Option<Model> {
        let mut nets = [(); 3].map(|()| Net::blank());
        let (words, rest) = bytes.as_chunks();
        let mut words = words.iter();
        for number in nets.iter_mut().flat_map(Net::numbers_mut).flatten() {
            *number = f32::from_le_bytes(*words.next()?);
        }
        (words.next().is_none() && rest.is_empty()).then(|| Model::of(nets))
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut nets = [self.known.net, self.hidden.net, self.projection.net];
        nets.iter_mut().flat_map(Net::numbers_mut).flatten().flat_map(|number| number.to_le_bytes()).collect()
    }
}
