//! Holding back Ctrl-C and its kin for the moment in which a temporary file exists.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

use signal_hook::{consts, flag, low_level};

struct Gate {
    /// While it is, a signal ends the process as usual.
    is_open: Arc<AtomicBool>,
    /// The last signal to come, or 0.
    caught: Arc<AtomicUsize>,
}

impl Gate {
    fn install() -> io::Result<Self> {
        let gate = Self { is_open: Arc::new(true.into()), caught: Arc::default() };
        let signals = consts::TERM_SIGNALS.iter().copied();
        #[cfg(unix)]
        let signals = signals.chain([consts::SIGHUP]);
        for signal in signals {
            flag::register_usize(signal, gate.caught.clone(), signal as usize)?;
            flag::register_conditional_default(signal, gate.is_open.clone())?;
        }
        // Once this is caught, passing `ulimit -f` is an error from the write, like a full disk.
        #[cfg(unix)]
        flag::register(consts::SIGXFSZ, Arc::default())?;
        Ok(gate)
    }
}

/// Runs `work` to its end. A signal that comes meanwhile ends the process straight afterwards.
///
/// Handlers are installed on the first call and no sooner, so that `nohup` holds for a long run.
pub fn uninterrupted(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    static GATE: Mutex<Option<Gate>> = Mutex::new(None);
    let mut slot = GATE.lock().unwrap_or_else(PoisonError::into_inner);
    let gate = slot.take().map_or_else(Gate::install, Ok)?;
    let gate = slot.insert(gate);
    gate.is_open.store(false, SeqCst);
    let outcome = work();
    gate.is_open.store(true, SeqCst);
    match gate.caught.load(SeqCst) {
        0 => outcome,
        signal => low_level::emulate_default_handler(signal as i32).and(outcome),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;

    /// It runs itself again, as the process that gets the signal.
    #[test]
    fn a_signal_waits_for_the_work_and_then_ends_the_process() {
        if let Ok(signal) = std::env::var("MILLPOND_TEST_SIGNAL") {
            let raise = || low_level::raise(signal.parse().unwrap());
            let is_during = std::env::var("MILLPOND_TEST_WHEN").unwrap() == "during";
            let work = || {
                is_during.then(raise).transpose()?;
                println!("work done");
                Ok(())
            };
            uninterrupted(work).unwrap();
            (!is_during).then(raise).transpose().unwrap();
            return;
        }
        for signal in [consts::SIGINT, consts::SIGTERM, consts::SIGHUP] {
            for when in ["during", "after"] {
                let mut again = Command::new(std::env::current_exe().unwrap());
                again.args(["a_signal_waits", "--nocapture"]).env("MILLPOND_TEST_WHEN", when);
                let output =
                    again.env("MILLPOND_TEST_SIGNAL", signal.to_string()).output().unwrap();
                assert_eq!(output.status.signal(), Some(signal), "{when}");
                assert!(String::from_utf8_lossy(&output.stdout).contains("work done"), "{when}");
            }
        }
    }
}
