//! The layer on macOS: a clear, borderless window that ignores the mouse and is not shared with captures.

use objc2::rc::Retained;
use objc2::{AnyThread, MainThreadMarker, MainThreadOnly};
use objc2_app_kit::{
    NSBackingStoreType, NSColor, NSImage, NSImageScaling, NSImageView, NSScreen, NSStatusWindowLevel,
    NSWindow, NSWindowCollectionBehavior, NSWindowSharingType, NSWindowStyleMask,
};
use objc2_foundation::{NSData, NSPoint, NSRect, NSSize, NSString};
use tiny_skia::Pixmap;

use crate::capture::{OWN_WINDOW_TITLE, Placement};

pub struct Layer {
    window: Retained<NSWindow>,
    view: Retained<NSImageView>,
}

impl Layer {
    pub fn new() -> Option<Layer> {
        let main = MainThreadMarker::new()?;
        // A borderless window cannot become the key window, so it never takes the focus.
        // SAFETY: a window that released itself on closing would be released twice; this one is told not to.
        let window = unsafe {
            let window = NSWindow::initWithContentRect_styleMask_backing_defer(
                NSWindow::alloc(main),
                NSRect::ZERO,
                NSWindowStyleMask::Borderless,
                NSBackingStoreType::Buffered,
                false,
            );
            window.setReleasedWhenClosed(false);
            window
        };
        window.setTitle(&NSString::from_str(OWN_WINDOW_TITLE));
        window.setOpaque(false);
        window.setBackgroundColor(Some(&NSColor::clearColor()));
        window.setHasShadow(false);
        window.setIgnoresMouseEvents(true);
        window.setLevel(NSStatusWindowLevel);
        window.setSharingType(NSWindowSharingType::None);
        window.setCollectionBehavior(
            NSWindowCollectionBehavior::CanJoinAllSpaces
                | NSWindowCollectionBehavior::FullScreenAuxiliary
                | NSWindowCollectionBehavior::IgnoresCycle,
        );
        let view = NSImageView::new(main);
        view.setImageScaling(NSImageScaling::ScaleAxesIndependently);
        window.setContentView(Some(&view));
        Some(Layer { window, view })
    }

    pub fn show(&mut self, marks: &Pixmap, Placement { area, .. }: Placement) -> Option<()> {
        let picture = NSImage::initWithData(NSImage::alloc(), &NSData::with_bytes(&png(marks)?))?;
        // Captures count down from the main screen's top; windows count up from its bottom.
        let main_height = NSScreen::screens(self.window.mtm()).firstObject()?.frame().size.height;
        let size = NSSize::new(area.width.into(), area.height.into());
        let corner = NSPoint::new(area.x.into(), main_height - f64::from(area.y) - size.height);
        self.view.setImage(Some(&picture));
        self.window.setFrame_display(NSRect::new(corner, size), true);
        self.window.orderFrontRegardless();
        Some(())
    }

    pub fn hide(&mut self) {
        self.window.orderOut(None);
    }

    /// The window's level already keeps it above those of applications.
    pub fn keep_on_top(&mut self) {}
}

impl Drop for Layer {
    fn drop(&mut self) {
        self.window.close();
    }
}

/// The one way to hand AppKit a picture that needs no raw pointer. A nearly empty one packs quickly.
fn png(marks: &Pixmap) -> Option<Vec<u8>> {
    let picture =
        image::RgbaImage::from_raw(marks.width(), marks.height(), marks.clone().take_demultiplied())?;
    let mut bytes = Vec::new();
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut bytes)).ok()?;
    Some(bytes)
}
