from distributed import Client, LocalCluster

from ..estimators.test_workers import results


def test_a_dask_cluster_gives_the_same_bits():
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        assert results(executor=client.get_executor()) == results()
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 1
