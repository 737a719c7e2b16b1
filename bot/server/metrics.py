"""Prometheus metrics. No label names a repository or an owner, so they are safe to expose."""

from prometheus_client import Counter, Gauge, Histogram, Info, start_http_server

from bot import __version__
from bot.errors import InputError

WEBHOOKS = Counter("hunkwise_webhooks", "Deliveries received.", ["event", "outcome"])
ACKNOWLEDGE_SECONDS = Histogram(
    "hunkwise_acknowledge_seconds",
    "Time taken to answer a delivery.",
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10),
)
SCANS = Counter("hunkwise_scans", "Check runs completed.", ["conclusion"])
SCAN_SECONDS = Histogram(
    "hunkwise_scan_seconds",
    "Time taken to read, scan and publish a change.",
    buckets=(0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300),
)
GITHUB_REQUESTS = Counter("hunkwise_github_requests", "Requests made to GitHub.", ["status"])
JOBS_QUEUED = Gauge("hunkwise_jobs_queued", "Jobs waiting for a worker.")
REDELIVERIES = Counter("hunkwise_redeliveries", "Failed deliveries asked for again.")
SUGGESTIONS = Counter("hunkwise_suggestions", "One-click suggestions posted.")
Info("hunkwise_build", "The running version.").info({"version": __version__})


def expose(host: str, port: int) -> None:
    """Serve the metrics on a port of their own, which is a worker's only way to be scraped."""
    try:
        start_http_server(port, host)
    except OSError as error:
        raise InputError(
            f"HUNKWISE_METRICS_PORT: cannot listen on {host}:{port}: {error.strerror}"
        ) from error
