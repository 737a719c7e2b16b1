"""Facts about where a change lands: in sensitive code, or in what checks the project."""
