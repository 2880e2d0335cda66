//! The running processes that have to do with Android.

use std::path::{Path, PathBuf};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    pub pid: u32,
    /// In lower case, and without `.exe`.
    pub name: String,
    pub program: Option<PathBuf>,
    /// Empty for a process that runs as administrator when we do not.
    pub arguments: Vec<String>,
}

impl Process {
    /// The value of an option, written as the next argument or joined to it by `=` or `:`.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.arguments.iter().enumerate().find_map(|(index, argument)| match argument.strip_prefix(name)? {
            "" => self.arguments.get(index + 1).map(String::as_str),
            joined => joined.strip_prefix(['=', ':']),
        })
    }

    /// The folders above its program, nearest first.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.program.iter().flat_map(|program| program.ancestors().skip(1))
    }
}

pub fn plain_name(file_name: &str) -> String {
    let name = file_name.to_ascii_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name).to_owned()
}

/// The processes whose plain names are `wanted`, in the order of their ids.
pub fn list(wanted: impl Fn(&str) -> bool) -> Vec<Process> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    // Names are cheap. Paths and arguments are asked only of the few processes that need it.
    let names = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, names);
    let named =
        |(&pid, process): (&Pid, &sysinfo::Process)| Some((pid, plain_name(process.name().to_str()?)));
    let mut found: Vec<_> =
        system.processes().iter().filter_map(named).filter(|(_, name)| wanted(name)).collect();
    found.sort();
    let details = names.with_exe(UpdateKind::Always).with_cmd(UpdateKind::Always);
    let describe = |(pid, name): (Pid, String)| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
        let process = system.process(pid)?;
        let arguments =
            process.cmd().iter().skip(1).map(|argument| argument.to_string_lossy().into()).collect();
        Some(Process { pid: pid.as_u32(), name, program: process.exe().map(Path::to_owned), arguments })
    };
    found.into_iter().filter_map(describe).collect()
}
