//! Reaching the display, and saying what is missing if that fails.

use anyhow::Result;
use winit::event_loop::EventLoop;

/// winit loads libraries as it starts. Without some it panics, and without the rest it gives no name.
#[cfg(target_os = "linux")]
pub fn connect() -> Result<EventLoop<()>> {
    use anyhow::{anyhow, ensure};
    use x11_dl::{xcursor::Xcursor, xinput2::XInput2, xlib::Xlib, xlib_xcb::Xlib_xcb};

    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_x11 = !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET");
    ensure!(!is_x11 || is_set("DISPLAY"), "there is no display to open a window on");
    let libraries = [
        ("libxkbcommon.so.0", xkbcommon_dl::xkbcommon_option().is_none()),
        ("libxkbcommon-x11.so.0", is_x11 && xkbcommon_dl::x11::xkbcommon_x11_option().is_none()),
        ("libX11.so.6", is_x11 && Xlib::open().is_err()),
        ("libX11-xcb.so.1", is_x11 && Xlib_xcb::open().is_err()),
        ("libXcursor.so.1", is_x11 && Xcursor::open().is_err()),
        ("libXi.so.6", is_x11 && XInput2::open().is_err()),
    ];
    let missing = Vec::from_iter(libraries.iter().filter(|it| it.1).map(|it| it.0));
    ensure!(missing.is_empty(), "cannot open a window without {}", missing.join(", "));
    EventLoop::new().map_err(|cause| match is_x11 {
        true => anyhow!("there is no display to open a window on: nothing answers at $DISPLAY"),
        false => anyhow!("cannot reach the Wayland display: {cause}"),
    })
}

#[cfg(not(target_os = "linux"))]
pub fn connect() -> Result<EventLoop<()>> {
    EventLoop::new().map_err(|cause| anyhow::anyhow!("cannot reach the display: {cause}"))
}
