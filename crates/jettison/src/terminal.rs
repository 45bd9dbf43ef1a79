//! Messages and progress on standard error: coloured and live on a terminal, plain in a pipe.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use anstream::stderr;
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

/// Says why the command failed.
pub fn error(message: impl Display) {
    labelled("error", AnsiColor::Red.on_default().bold(), message);
}

/// Says something that the user may not expect.
pub fn note(message: impl Display) {
    labelled("note", AnsiColor::Cyan.on_default().bold(), message);
}

fn labelled(label: &str, style: Style, message: impl Display) {
    // With standard error gone, there is nowhere left to complain.
    let _ = writeln!(stderr(), "jettison: {style}{label}:{style:#} {message}");
}

/// A bar for work of so many steps. It draws only on a terminal, and leaves nothing behind.
pub fn progress(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("[{bar:24}] {pos}/{len} {elapsed} {wide_msg}");
    let style = style.expect("the template is valid").progress_chars("=> ");
    let bar = ProgressBar::new(steps).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(500));
    bar
}
