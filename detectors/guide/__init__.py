"""What helps the reviewer beside the findings: where to read, and control over the noise."""
