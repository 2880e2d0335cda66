//! Telling slow work on another thread that nobody waits for it any more.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that its clones share. It also counts as set once the flag that it was made from is.
#[derive(Clone, Default)]
pub struct Cancel {
    own: Arc<AtomicBool>,
    parent: Option<Box<Cancel>>,
}

impl Cancel {
    pub fn child(&self) -> Cancel {
        Cancel { own: Arc::default(), parent: Some(Box::new(self.clone())) }
    }

    pub fn set(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.own.load(Ordering::Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.is_set())
    }
}
