//! A practice table as a source, so that the real loop can be run with no display.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::capture::{CaptureError, Frame, Source};
use crate::practice::Table;

/// How much of an animation passes between two frames. Several fall in each of its phases.
const FRAME_TIME: Duration = Duration::from_millis(110);

/// Clones share one table: one is given to the advisor, and a player moves on another.
#[derive(Clone)]
pub struct TableSource(Arc<Mutex<Shared>>);

struct Shared {
    table: Table,
    changed: bool,
}

impl TableSource {
    pub fn new(table: Table) -> TableSource {
        TableSource(Arc::new(Mutex::new(Shared { table, changed: true })))
    }

    pub fn with<T>(&self, act: impl FnOnce(&mut Table) -> T) -> T {
        let mut shared = self.shared();
        shared.changed = true;
        act(&mut shared.table)
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for TableSource {
    fn grab(&mut self) -> Result<Option<Frame>, CaptureError> {
        let mut shared = self.shared();
        if !std::mem::take(&mut shared.changed) && shared.table.at_rest() {
            return Ok(None);
        }
        shared.table.advance(FRAME_TIME);
        Ok(Some(Frame { image: shared.table.frame().into(), placement: None }))
    }

    fn pace(&self) -> Duration {
        Duration::from_millis(4)
    }

    fn is_live(&self) -> bool {
        true
    }
}
