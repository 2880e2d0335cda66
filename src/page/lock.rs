//! Letting a second launch find the page of the advisor that is already running.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A launch waits 5 s in all for one just before it to publish its address, which allows for a cold start.
const ADDRESS_TRIES: u32 = 50;
const ADDRESS_RETRY: Duration = Duration::from_millis(100);

/// The right to serve the page. The system frees it however the program ends.
pub struct PageLock {
    _lock: File,
    /// A file of its own, because Windows lets nobody read a locked one.
    address_file: PathBuf,
    /// Outlives the run, so that the next one is where a tab that was left open looks for it.
    port_file: PathBuf,
}

impl PageLock {
    /// The lock, or else the address of the page whose advisor has it.
    pub fn take(folder: &Path) -> io::Result<Result<PageLock, String>> {
        fs::create_dir_all(folder)?;
        let lock = File::options().create(true).append(true).read(true).open(folder.join("page.lock"))?;
        let address_file = folder.join("page.address");
        for _ in 0..ADDRESS_TRIES {
            match lock.try_lock() {
                Ok(()) => {
                    // Left by an advisor that was killed, if it is there at all.
                    let _ = fs::remove_file(&address_file);
                    return Ok(Ok(PageLock {
                        _lock: lock,
                        address_file,
                        port_file: folder.join("page.port"),
                    }));
                }
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => match fs::read_to_string(&address_file) {
                    Ok(address) if address.starts_with("http://127.0.0.1:") && address.ends_with('/') => {
                        return Ok(Err(address));
                    }
                    _ => std::thread::sleep(ADDRESS_RETRY),
                },
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }

    /// The port that the last run served its page on.
    pub fn last_port(&self) -> Option<u16> {
        fs::read_to_string(&self.port_file).ok()?.trim().parse().ok()
    }

    pub fn publish(&self, address: &str, port: u16) -> io::Result<()> {
        let mut options = File::options();
        // The address holds the token.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create_new(true).open(&self.address_file)?.write_all(address.as_bytes())?;
        fs::write(&self.port_file, port.to_string())
    }
}

impl Drop for PageLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.address_file);
    }
}
