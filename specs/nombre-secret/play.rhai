// Plays whole games against a known secret.
