"""ReFrame's view of this machine."""

PARTITION = {
    "name": "default",
    "scheduler": "local",
    "launcher": "mpirun",
    "environs": ["builtin"],
    "max_jobs": 2,
    "processor": {"num_cpus": 2},
}

site_configuration = {
    "systems": [{"name": "here", "hostnames": [".*"], "partitions": [PARTITION]}],
}
