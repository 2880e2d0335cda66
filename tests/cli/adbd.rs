//! A stand-in device that speaks adb's wire protocol (`protocol.txt` in adb's source) on a local port.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

const VERSION: u32 = 0x0100_0001;
const LARGEST_PAYLOAD: usize = 256 << 10;

#[derive(Default)]
pub struct State {
    /// What each command prints. Any other prints nothing.
    pub outputs: HashMap<String, Vec<u8>>,
    /// What a screenshot takes, and whether several must take turns, as on a full cable.
    pub delay: Duration,
    pub takes_turns: bool,
    pub screenshots: usize,
    under_way: usize,
    pub most_at_once: usize,
    /// For each screenshot, how many were under way once it was asked for.
    pub at_once: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Device {
    pub state: Arc<Mutex<State>>,
    turn: Arc<Mutex<()>>,
}

/// One stream's end of the connection.
struct Stream {
    socket: Arc<Mutex<TcpStream>>,
    ours: u32,
    theirs: u32,
}

impl Stream {
    fn send(&self, command: &[u8; 4], payload: &[u8]) -> io::Result<()> {
        let command = u32::from_le_bytes(*command);
        let sum = payload.iter().map(|&byte| u32::from(byte)).sum();
        let header =
            [command, self.ours, self.theirs, payload.len() as u32, sum, !command].map(u32::to_le_bytes);
        self.socket.lock().unwrap().write_all(&[header.as_flattened(), payload].concat())
    }
}

impl Device {
    pub fn listen(port: u16) -> Device {
        let (listener, device) = (TcpListener::bind(("127.0.0.1", port)).unwrap(), Device::default());
        let serving = device.clone();
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let device = serving.clone();
                thread::spawn(move || device.serve(socket));
            }
        });
        device
    }

    pub fn prints(&self, command: &str, output: impl Into<Vec<u8>>) {
        self.state.lock().unwrap().outputs.insert(command.into(), output.into());
    }

    fn serve(&self, mut incoming: TcpStream) -> io::Result<()> {
        incoming.set_nodelay(true)?;
        let socket = Arc::new(Mutex::new(incoming.try_clone()?));
        let mut acknowledge: HashMap<u32, Sender<()>> = HashMap::new();
        loop {
            let mut header = [[0; 4]; 6];
            incoming.read_exact(header.as_flattened_mut())?;
            let [_, theirs, ours, length, ..] = header.map(u32::from_le_bytes);
            let mut payload = vec![0; length as usize];
            incoming.read_exact(&mut payload)?;
            match &header[0] {
                b"CNXN" => Stream { socket: socket.clone(), ours: VERSION, theirs: LARGEST_PAYLOAD as u32 }
                    .send(b"CNXN", b"device::ro.product.model=Stand In;")?,
                b"OPEN" => {
                    let (sender, acknowledged) = mpsc::channel();
                    acknowledge.insert(theirs, sender);
                    let (device, stream) =
                        (self.clone(), Stream { socket: socket.clone(), ours: theirs, theirs });
                    let service = String::from_utf8_lossy(&payload).replace(['\'', '\0'], "");
                    thread::spawn(move || {
                        device.run(service.split_once(':').unwrap().1, &stream, &acknowledged)
                    });
                }
                b"OKAY" => drop(acknowledge.get(&ours).map(|sender| sender.send(()))),
                b"CLSE" => drop(acknowledge.remove(&ours)),
                _ => {}
            }
        }
    }

    fn run(&self, command: &str, stream: &Stream, acknowledged: &Receiver<()>) -> io::Result<()> {
        stream.send(b"OKAY", &[])?;
        let mut state = self.state.lock().unwrap();
        let output = state.outputs.get(command).cloned().unwrap_or_default();
        if command.starts_with("screencap") {
            state.under_way += 1;
            state.most_at_once = state.most_at_once.max(state.under_way);
            let under_way = state.under_way;
            state.at_once.push(under_way);
            let (delay, takes_turns) = (state.delay, state.takes_turns);
            drop(state);
            let turn = takes_turns.then(|| self.turn.lock());
            thread::sleep(delay);
            drop(turn);
            state = self.state.lock().unwrap();
            state.under_way -= 1;
            state.screenshots += 1;
        }
        drop(state);
        for chunk in output.chunks(LARGEST_PAYLOAD) {
            stream.send(b"WRTE", chunk)?;
            acknowledged.recv().map_err(io::Error::other)?;
        }
        stream.send(b"CLSE", &[])
    }
}
