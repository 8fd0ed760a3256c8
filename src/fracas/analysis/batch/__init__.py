"""Many fights as one job: sweeps and tournaments, on this machine or on a cluster."""
