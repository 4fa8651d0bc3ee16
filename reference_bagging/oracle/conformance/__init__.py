"""Testing an implementation through the protocol: requests, peers, vectors and their runner."""
