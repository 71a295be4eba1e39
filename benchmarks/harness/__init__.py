"""What the suites share: fresh processes, corpora, tables and the chart."""
