//! One client's connection. Its own task has the socket, so a tick never waits for that.

use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::task::TaskTracker;

use crate::metrics::{Counted, Metrics};
use crate::protocol::{Answer, HungUp, Input, MOST_MESSAGES_A_SECOND, Reader, Writer};

/// For the last messages to a client that is leaving.
const TIME_TO_PART: Duration = Duration::from_secs(1);

/// A client that has shown a token for this seat.
pub struct Arrival {
    pub seat: usize,
    pub reader: Reader,
    pub writer: Writer,
}

impl Arrival {
    pub async fn turn_away(mut self, answer: Answer) {
        _ = timeout(TIME_TO_PART, self.writer.send(&answer)).await;
    }
}

pub struct Player {
    input: watch::Receiver<Input>,
    outbox: mpsc::Sender<Answer>,
    /// How many ticks it may be behind.
    patience: u64,
    has_missed: bool,
    _counted: Counted,
}

impl Player {
    /// `who` is for the log. It starts with `input`, so that a swimmer swims on through a hand-over.
    pub fn new(
        who: String,
        arrival: Arrival,
        input: Input,
        patience: u64,
        metrics: &Metrics,
        tasks: &TaskTracker,
    ) -> Self {
        let ((heard, input), (outbox, to_say)) =
            (watch::channel(input), mpsc::channel(patience as usize));
        let dropped = metrics.dropped_clients.clone();
        tasks.spawn(async move {
            let Arrival { reader, writer, .. } = arrival;
            let parted = async { (heard.closed().await, sleep(TIME_TO_PART).await) };
            let outcome = tokio::select! {
                end = listen(reader, &heard) => end,
                () = speak(writer, to_say) => Ok(()),
                _ = parted => Ok(()),
            };
            if let Err(reason) = outcome {
                dropped.inc_by((!reason.is::<HungUp>()).into());
                println!("{who} dropped: {reason:#}");
            }
        });
        Self {
            input,
            outbox,
            patience,
            has_missed: false,
            _counted: Counted::new(&metrics.players),
        }
    }

    pub fn send(&mut self, answer: Answer) {
        self.has_missed |= self.outbox.try_send(answer).is_err();
    }

    pub fn is_gone(&self) -> bool {
        self.outbox.is_closed()
    }

    /// Its latest buttons, unless it is too slow to keep its seat.
    pub fn buttons(&self, tick: u64) -> Option<u8> {
        let input = *self.input.borrow();
        (!self.has_missed && tick.saturating_sub(input.tick) <= self.patience)
            .then_some(input.buttons)
    }
}

async fn listen(mut reader: Reader, heard: &watch::Sender<Input>) -> Result<()> {
    loop {
        let second = Instant::now();
        for count in 1.. {
            heard.send_replace(reader.receive().await?);
            if second.elapsed() >= Duration::from_secs(1) {
                break;
            }
            ensure!(
                count <= MOST_MESSAGES_A_SECOND,
                "it sent over {MOST_MESSAGES_A_SECOND} messages in a second"
            );
        }
    }
}

/// A write that fails is left for the reading side to report.
async fn speak(mut writer: Writer, mut to_say: mpsc::Receiver<Answer>) {
    while let Some(answer) = to_say.recv().await {
        if writer.send(&answer).await.is_err() {
            break;
        }
    }
    // Closing with input unread would reset the connection, and could lose what was last said.
    drop((writer, to_say));
    std::future::pending().await
}
