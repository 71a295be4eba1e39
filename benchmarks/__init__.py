"""Measure Perceptext beside its peers: `python -m benchmarks DATA_FOLDER [SUITE...]`.

A suite is any module at the top of this package. To add one, write a module whose `run(bench)`
yields `Table`s, `Target`s and chart `Panel`s. Nothing else needs to change:

    from functools import partial

    from benchmarks.harness.tables import Table, Target
    from benchmarks.harness.worker import timed

    def run(bench):
        path = bench.file("messages/sms-spam/test.csv")    # decompressed, if it was not already
        results = bench.compare({"ours": partial(ours, path), "peer": partial(peer, path)})
        rows = [[name, result["seconds"], result["peak_mb"]] for name, result in results.items()]
        yield Table("Counting", {"System": "", "Seconds": ".3f", "Peak MB": ".0f"}, rows)
        speed_up = results["peer"]["seconds"] / results["ours"]["seconds"]
        yield Target("Counting, times the peer's speed", speed_up, at_least=2)

    def peer(path):                                        # runs in a fresh process, on one core
        import some_peer                                   # if it is missing, a note says so
        count, seconds = timed(some_peer.count, path.read_text())
        return {"seconds": seconds, "count": count}

Every figure of a skipped measurement is NaN, which passes through arithmetic and prints as a dash.
Time a whole process with `timed(command, [...])`; its peak memory is then the one reported.
Measurements import their suite again, so import heavy libraries inside functions.
"""
