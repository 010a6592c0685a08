//! What Prometheus reads. No label holds anything that a client chose.

use std::time::Duration;

use axum::http::StatusCode;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub(crate) const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels<const N: usize> = [(&'static str, String); N];

pub(crate) struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    segments: Family<Labels<2>, Counter>,
    waiting: Family<Labels<1>, Gauge>,
    seconds: Histogram,
    batches: Histogram,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("mtqe"),
            requests: Family::default(),
            segments: Family::default(),
            waiting: Family::default(),
            seconds: Histogram::new(exponential_buckets(0.001, 2.0, 19)),
            batches: Histogram::new(exponential_buckets(1.0, 2.0, 15)),
        };
        let registry = &mut metrics.registry;
        registry.register("requests", "Requests answered", metrics.requests.clone());
        let help = "Segments, by verdict or else by status";
        registry.register("segments", help, metrics.segments.clone());
        let help = "Requests in a queue";
        registry.register("waiting_requests", help, metrics.waiting.clone());
        let help = "From a request's arrival to its scores";
        registry.register("score_duration_seconds", help, metrics.seconds.clone());
        let help = "Segments that are scored together";
        registry.register("batch_segments", help, metrics.batches.clone());
        metrics
    }

    /// `path` is one of the server's own.
    pub(crate) fn request(&self, path: &str, status: StatusCode) {
        let labels = [("path", path.into()), ("status", status.as_str().into())];
        self.requests.get_or_create(&labels).inc();
    }

    pub(crate) fn segment(&self, model: &str, outcome: &str) {
        let labels = [("model", model.into()), ("outcome", outcome.into())];
        self.segments.get_or_create(&labels).inc();
    }

    pub(crate) fn waiting(&self, queue: &str) -> Gauge {
        self.waiting.get_or_create_owned(&[("queue", queue.into())])
    }

    pub(crate) fn scored(&self, took: Duration) {
        self.seconds.observe(took.as_secs_f64());
    }

    pub(crate) fn batch(&self, segments: usize) {
        self.batches.observe(segments as f64);
    }

    pub(crate) fn to_text(&self) -> String {
        let mut text = String::new();
        // Writing into a string does not fail.
        let _ = encode(&mut text, &self.registry);
        text
    }
}
