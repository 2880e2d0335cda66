//! A private X server with a window manager, and windows on it that show pictures.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, CreateGCAux,
    CreateWindowAux, EventMask, ImageFormat, MapState, PropMode, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::support::{PATIENCE, Scratch};

/// Waits until `look` gives something.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(seen) = look() {
            return seen;
        }
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A program that is asked to end when this is dropped, so that it can clear up after itself.
pub struct Service(pub Child);

impl Service {
    pub fn start(command: &mut Command) -> Service {
        let started = command.stdin(Stdio::null()).stderr(Stdio::null()).spawn();
        Service(
            started.unwrap_or_else(|cause| panic!("this test needs {:?}: {cause}", command.get_program())),
        )
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        Command::new("sh").args(["-c", "kill $0", &self.0.id().to_string()]).status().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    pub x: RustConnection,
    pub root: Window,
    name: String,
    /// Ended before the server.
    clients: Vec<Service>,
    _server: Service,
}

impl Desktop {
    /// Xvfb at 1920×1200, with openbox.
    pub fn start() -> Desktop {
        Desktop::sized("1920x1200")
    }

    pub fn sized(size: &str) -> Desktop {
        let screen = format!("{size}x24");
        let arguments = ["-displayfd", "1", "-screen", "0", &screen, "-nolisten", "tcp", "-noreset"];
        let mut server = Service::start(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let name = format!(":{}", number.trim().parse::<u32>().expect("Xvfb tells its display's number"));
        let (x, screen) = x11rb::connect(Some(&name)).unwrap();
        let root = x.setup().roots[screen].root;
        let mut desktop = Desktop { x, root, name, clients: Vec::new(), _server: server };
        // A window that is mapped while openbox starts can be overlooked. It runs this once it is ready.
        let mut openbox = desktop.tool("openbox");
        let mut openbox =
            Service::start(openbox.args(["--sm-disable", "--startup", "echo ready"]).stdout(Stdio::piped()));
        let said = BufReader::new(openbox.0.stdout.as_mut().unwrap()).lines();
        assert!(said.map_while(Result::ok).any(|line| line == "ready"), "openbox did not start");
        desktop.clients.push(openbox);
        desktop
    }

    pub fn with_compositor(mut self) -> Desktop {
        self.clients.push(Service::start(&mut self.tool("xcompmgr")));
        let selection = self.atom("_NET_WM_CM_S0");
        let owner = || self.x.get_selection_owner(selection).unwrap().reply().unwrap().owner;
        eventually("xcompmgr starts", || (owner() != x11rb::NONE).then_some(()));
        self
    }

    pub fn tool(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.name).env_remove("WAYLAND_DISPLAY");
        command
    }

    /// As [`Scratch::command`], on this desktop.
    pub fn command(&self, scratch: &Scratch, args: &[&str]) -> Command {
        let mut command = scratch.command(args);
        command.env("DISPLAY", &self.name).env("WINIT_X11_SCALE_FACTOR", "1").env_remove("XDG_SESSION_TYPE");
        command
    }

    /// Runs xdotool with these words, and gives what it printed.
    pub fn xdotool(&self, words: &str) -> String {
        let output =
            self.tool("xdotool").args(words.split_whitespace()).output().expect("this test needs xdotool");
        assert!(output.status.success(), "xdotool {words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn atom(&self, name: &str) -> u32 {
        self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    /// The window with exactly this title, if it is showing.
    pub fn visible(&self, title: &str) -> Option<Window> {
        let mut windows = vec![self.root];
        while let Some(window) = windows.pop() {
            let name =
                self.x.get_property(false, window, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 256).unwrap().reply();
            let about = self.x.get_window_attributes(window).unwrap().reply();
            if about.is_ok_and(|about| about.map_state == MapState::VIEWABLE) {
                if name.is_ok_and(|name| name.value == title.as_bytes()) {
                    return Some(window);
                }
                windows.extend(
                    self.x.query_tree(window).unwrap().reply().into_iter().flat_map(|tree| tree.children),
                );
            }
        }
        None
    }

    /// Waits for the window with exactly this title.
    pub fn window(&self, title: &str) -> Window {
        eventually(&format!("the window {title:?} shows"), || self.visible(title))
    }

    /// The inside of a window on the desktop: x, y, width and height.
    pub fn area(&self, window: Window) -> [i32; 4] {
        let size = self.x.get_geometry(window).unwrap().reply().unwrap();
        let corner = self.x.translate_coordinates(window, self.root, 0, 0).unwrap().reply().unwrap();
        [corner.dst_x.into(), corner.dst_y.into(), size.width.into(), size.height.into()]
    }

    /// Opens a window that shows `picture`, and waits for it.
    pub fn open(&self, title: &str, picture: &RgbImage) -> Window {
        let (x, window) = (&self.x, self.x.generate_id().unwrap());
        let (width, height) = (picture.width() as u16, picture.height() as u16);
        let traits = CreateWindowAux::new();
        x.create_window(24, window, self.root, 0, 0, width, height, 0, WindowClass::INPUT_OUTPUT, 0, &traits)
            .unwrap();
        for name in [AtomEnum::WM_NAME.into(), self.atom("_NET_WM_NAME")] {
            x.change_property8(PropMode::REPLACE, window, name, self.atom("UTF8_STRING"), title.as_bytes())
                .unwrap();
        }
        self.paint(window, picture);
        x.map_window(window).unwrap();
        self.window(title)
    }

    /// Changes what a window from [`Desktop::open`] shows.
    pub fn paint(&self, window: Window, picture: &RgbImage) {
        let x = &self.x;
        let (pixmap, pen) = (x.generate_id().unwrap(), x.generate_id().unwrap());
        let (width, height) = (picture.width() as u16, picture.height() as u16);
        let bytes: Vec<u8> = picture.pixels().flat_map(|&Rgb([r, g, b])| [b, g, r, 0]).collect();
        x.create_pixmap(24, pixmap, window, width, height).unwrap();
        x.create_gc(pen, pixmap, &CreateGCAux::new()).unwrap();
        x.put_image(ImageFormat::Z_PIXMAP, pixmap, pen, width, height, 0, 0, 0, 24, &bytes).unwrap();
        x.change_window_attributes(window, &ChangeWindowAttributesAux::new().background_pixmap(pixmap))
            .unwrap();
        x.clear_area(false, window, 0, 0, 0, 0).unwrap().check().unwrap();
    }

    pub fn close(&self, window: Window) {
        self.x.destroy_window(window).unwrap().check().unwrap();
    }

    /// What a click on a window's close button does.
    pub fn ask_to_close(&self, window: Window) {
        let request = [self.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0];
        let event = ClientMessageEvent::new(32, window, self.atom("WM_PROTOCOLS"), request);
        self.x.send_event(false, window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }

    /// What a person would see in an area of the desktop.
    pub fn photograph(&self, [x, y, width, height]: [i32; 4]) -> RgbImage {
        let asked = self.x.get_image(
            ImageFormat::Z_PIXMAP,
            self.root,
            x as i16,
            y as i16,
            width as u16,
            height as u16,
            !0,
        );
        let pixels = asked.unwrap().reply().unwrap().data;
        let pixels = pixels.as_chunks::<4>().0.iter().flat_map(|&[b, g, r, _]| [r, g, b]).collect();
        RgbImage::from_raw(width as u32, height as u32, pixels).unwrap()
    }
}
