//! Progress on standard error, and Ctrl-C.

use std::{
    io::{IsTerminal, stderr},
    sync::atomic::{AtomicBool, Ordering},
};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use tsugi_api::{Interrupted, Progress, Unit};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A bar on a terminal, and one line for each stage in a log. Once it exists, Ctrl-C stops the job at its next step.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Bar {
        // This fails only where a handler is set already, which then stays.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(2);
            }
        });
        Bar(ProgressBar::no_length().with_style(style("")))
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are well formed")
}

impl Progress for Bar {
    fn stage(&self, name: &str, total: Option<u64>, unit: Unit) {
        if !stderr().is_terminal() {
            eprintln!("{name}");
        }
        self.0.reset();
        self.0.set_length(total.unwrap_or(0));
        self.0.set_message(name.to_owned());
        self.0.set_style(style(match (total, unit) {
            (Some(_), Unit::Bytes) => "{msg:24} {wide_bar} {bytes}/{total_bytes}, {eta} left",
            (Some(_), Unit::Items) => "{msg:24} {wide_bar} {percent}%, {eta} left",
            (None, Unit::Bytes) => "{msg:24} {bytes}, {bytes_per_sec}",
            (None, Unit::Items) => "{msg:24} {human_pos}",
        }));
    }

    fn advance(&self, done: u64) -> Result<()> {
        self.0.inc(done);
        if INTERRUPTED.load(Ordering::Relaxed) { Err(Interrupted.into()) } else { Ok(()) }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
