//! `/health` and `/metrics`, over HTTP.

use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::get;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tokio_util::sync::CancellationToken;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct Metrics {
    pub rooms: Gauge,
    pub players: Gauge,
    pub tick_seconds: Histogram,
    pub overruns: Counter,
    pub dropped_clients: Counter,
    pub failed_rooms: Counter,
}

/// Counts one in a gauge for as long as it lives.
pub struct Counted(Gauge);

impl Counted {
    pub fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub fn new() -> Self {
        Self {
            rooms: Gauge::default(),
            players: Gauge::default(),
            tick_seconds: Histogram::new(exponential_buckets(4e-6, 2.0, 14)),
            overruns: Counter::default(),
            dropped_clients: Counter::default(),
            failed_rooms: Counter::default(),
        }
    }

    pub fn routes(&self, stopping: CancellationToken) -> Router {
        let mut all = Registry::with_prefix("millpond");
        all.register("rooms", "Rooms that this server owns", self.rooms.clone());
        all.register("players", "Seated clients", self.players.clone());
        all.register("tick_seconds", "Time of one room's tick", self.tick_seconds.clone());
        all.register("overruns", "Ticks that ended after the next was due", self.overruns.clone());
        all.register(
            "dropped_clients",
            "Clients refused or dropped for cause",
            self.dropped_clients.clone(),
        );
        all.register(
            "failed_rooms",
            "Rooms given up, as for a lost lock or a full disk",
            self.failed_rooms.clone(),
        );
        let all = Arc::new(all);
        let metrics = async move || {
            let mut text = String::new();
            encode(&mut text, &all).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
            Ok::<_, StatusCode>(([(header::CONTENT_TYPE, OPEN_METRICS)], text))
        };
        // It runs on the rooms' threads, so a server that is stuck does not answer.
        let health = async move || match stopping.is_cancelled() {
            false => (StatusCode::OK, "serving\n"),
            true => (StatusCode::SERVICE_UNAVAILABLE, "handing its rooms over\n"),
        };
        Router::new().route("/health", get(health)).route("/metrics", get(metrics))
    }
}
