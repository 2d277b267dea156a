//! Counts of calls and denials, for Prometheus. No label is one that a guest or a client chooses.

use std::borrow::Cow;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type ByBinding = [(&'static str, String); 1];
type ByOutcome = [(&'static str, Cow<'static, str>); 2];

pub struct Metrics {
    pub running: Gauge,
    calls: Family<ByOutcome, Counter>,
    denials: Family<ByBinding, Counter>,
    durations: Family<ByBinding, Histogram, fn() -> Histogram>,
}

impl Default for Metrics {
    fn default() -> Self {
        // From 25 µs to 26 s.
        let histogram = || Histogram::new(exponential_buckets(25e-6, 4.0, 11));
        let durations = Family::new_with_constructor(histogram as fn() -> Histogram);
        Self {
            running: Gauge::default(),
            calls: Family::default(),
            denials: Family::default(),
            durations,
        }
    }
}

impl Metrics {
    pub fn count(
        &self,
        binding: String,
        outcome: &'static str,
        duration: Duration,
        denials: usize,
    ) {
        let labels = [("binding", binding)];
        self.durations.get_or_create(&labels).observe(duration.as_secs_f64());
        if denials > 0 {
            self.denials.get_or_create(&labels).inc_by(denials as u64);
        }
        let [(label, binding)] = labels;
        self.calls.get_or_create(&[(label, binding.into()), ("outcome", outcome.into())]).inc();
    }

    /// Waits a little longer, so that the last answer is on its way.
    #[cfg(feature = "cli")]
    pub async fn until_idle(&self) {
        while self.running.get() > 0 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }

    pub fn register(&self, registry: &mut Registry) {
        registry.register(
            "calls_running",
            "Calls that are running or waiting",
            self.running.clone(),
        );
        registry.register("calls", "Calls that have ended", self.calls.clone());
        registry.register(
            "denials",
            "What bindings tried and were not granted",
            self.denials.clone(),
        );
        let help = "How long calls took, with their wait for a turn";
        registry.register("call_duration_seconds", help, self.durations.clone());
    }
}
